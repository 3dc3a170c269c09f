import pytest

from consoles import Console


@pytest.fixture
def console(flow):
    """A console with an administrator. It must stop cleanly, which shows up any leak."""
    started = Console(flow).set_up()
    yield started
    started.stop()


@pytest.fixture
def user(console):
    return console.add_user("analyst")


@pytest.fixture
def developer(console):
    return console.add_user("developer", "developer")
