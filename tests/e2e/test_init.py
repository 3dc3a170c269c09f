"""`lpcp init`, and the commands that it suggests."""

import pytest

from building import shell
from studies import columns


@pytest.mark.parametrize("names, results", [([], "study.h5"), (["it's $1.json"], "it's $1.h5")])
def test_the_next_steps_work_as_printed(lpcp, tmp_path, names, results):
    steps = [line for line in lpcp("init", *names).stdout.splitlines() if line.startswith("    ")]
    assert steps[0].startswith("    mpirun -n 2 ")
    shell("\n".join(steps).replace("mpirun -n 2 ", "", 1), tmp_path)
    assert columns(tmp_path / results)["random/lpcp/status"].tolist() == [0] * (2 * 3 * 500)
    assert "min-min" in (tmp_path / "report.html").read_text()


def test_a_file_is_replaced_only_on_request(lpcp, tmp_path):
    job = tmp_path / "study.json"
    job.write_text("mine")
    refused = lpcp("init", status=2)
    assert "study.json: the file exists" in refused.stderr and refused.stdout == ""
    assert job.read_text() == "mine"
    lpcp("init", "--overwrite")
    assert '"sweeps"' in job.read_text()


def test_a_missing_folder_is_named(lpcp):
    assert "absent/job.json: cannot write" in lpcp("init", "absent/job.json", status=2).stderr
