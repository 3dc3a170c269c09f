"""Installed copies, each in a folder of its own."""

import shlex
import shutil

import pytest

from building import MAKE_AS_BUILT, shell
from harness import BUILD, REPO


class Copy:
    """Runs commands with `prefix` on the PATH, and the checkout hidden."""

    def __init__(self, prefix):
        self.prefix = prefix

    def __call__(self, commands, folder):
        hidden = f"mount -t tmpfs none '{BUILD}'; mount -t tmpfs none '{REPO}'\n{commands}"
        return shell(f"export PATH='{self.prefix}/bin':/usr/bin:/bin\n"
                     f"unshare --map-root-user --mount bash -ec {shlex.quote(hidden)}", folder,
                     OMPI_MCA_rmaps_base_oversubscribe="1", TMPDIR=str(folder),
                     LPCP_STATE=str(folder / "state"))


class PrivateDpkg:
    """dpkg with a root of its own. It knows the machine's packages, so it checks dependencies."""

    def __init__(self, root):
        self.root = root
        (root / "var/lib/dpkg/info").mkdir(parents=True)
        for name in "status", "info/format":
            shutil.copy(f"/var/lib/dpkg/{name}", root / "var/lib/dpkg" / name)

    def __call__(self, arguments):
        shell(f"PATH=$PATH:/usr/sbin:/sbin dpkg --root='{self.root}' --log=/dev/null "
              f"--force-not-root --no-triggers {arguments}")


@pytest.fixture(scope="session")
def version():
    return shell(f"'{BUILD}/lpcp' --version").split()[1]


@pytest.fixture(scope="session")
def debs(version):
    return {name: next(BUILD.glob(f"{name}_{version}_*.deb"))
            for name in ("lpcp", "lpcp-flow", "liblpcp0", "liblpcp-dev")}


@pytest.fixture(scope="session")
def packaged(debs, tmp_path_factory):
    dpkg = PrivateDpkg(tmp_path_factory.mktemp("root"))
    dpkg("--install " + shlex.join(map(str, debs.values())))
    yield Copy(dpkg.root / "usr")
    dpkg("--purge " + " ".join(debs))
    assert not (dpkg.root / "usr").exists()


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    shell(f"{MAKE_AS_BUILT} install-program install-flow PREFIX='{prefix}'")
    return prefix


@pytest.fixture(scope="session")
def origin(tmp_path_factory):
    """A repository of the checkout as it stands, committed or not."""
    folder = tmp_path_factory.mktemp("origin")
    git = f"git --git-dir='{folder}' --work-tree=. -c user.name=test -c user.email="
    shell(f"git init -q --bare '{folder}'; {git} add -A; {git} commit -qm test --no-gpg-sign")
    return folder


@pytest.fixture(scope="session")
def cloned(origin, tmp_path_factory):
    """Built by clang against MPICH, where Node.js and libmicrohttpd cannot be used."""
    folder = tmp_path_factory.mktemp("clone")
    (folder / "traps").mkdir()
    for name in "node", "npm":
        (folder / "traps" / name).symlink_to("/bin/false")
    shell(f"""git clone -q 'file://{origin}' lpcp
              PATH=$PWD/traps:$PATH make -C lpcp -j"$(nproc)" all install PREFIX="$PWD/prefix" \\
                  BUILD=build CC=clang MPICC=mpicc.mpich CFLAGS='-O0 -frecord-command-line' \\
                  WERROR=-Werror MICROHTTPD_LIBS=-labsent
              rm -rf lpcp""", folder)
    return Copy(folder / "prefix")
