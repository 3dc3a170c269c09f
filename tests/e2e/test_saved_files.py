"""Files as people save them, through `solve` and through a job."""

import json

import pytest

from harness import REPO
from studies import columns, uniform, write_job

# In each, one job takes 1.5 on the first machine and the other 1000 on the second. Neither can run
# elsewhere. With each are its settings, and how many cells are blank.
SAVED = {
    "excel": ("\ufeffRun times;;\r\n\r\njob;a;b;\r\nx;1,5;;\r\n;;;\r\ny;NA;1e3;\r\n", {}, 2),
    "tabs": ('tâche\t"機械 1"\t"a, b"\n"é"\t1.5\tInf\nж\t-\t1000\n', {}, 1),
    "pandas": (",job,a,b\n0,x,1.5,inf\n1,y,inf,1000.0\n", {}, 0),
    "log": ("time,machine,job\n1.5,a,x\n1000,b,y\n", {}, 2),
    "transposed": ("machine,x,y\na,1.5,inf\nb,inf,1000\n", {"transpose": True}, 0),
    "numbers as names": ("job,101,205\nx,1.5,inf\ny,inf,1000\n", {"header": "yes"}, 0),
    "thousands": ('job,a,b\nx,1.500,inf\ny,inf,"1,000"\n', {"decimal": "point"}, 0),
}


def flags(settings):
    return [f"--{key}" + ("" if value is True else f"={value}") for key, value in settings.items()]


@pytest.mark.parametrize("form", SAVED)
def test_solve_reads_it_and_says_what_it_read(lpcp, form):
    text, settings, blanks = SAVED[form]
    (lpcp.folder / "m.csv").write_bytes(text.encode())
    done = lpcp("solve", "m.csv", *flags(settings), "--json")
    answer = json.loads(done.stdout)
    assert (answer["jobs"], answer["machines"], answer["loads"]) == (2, 2, [1.5, 1000])
    assert (f'{blanks}, read as "cannot run here"' in done.stderr) == (blanks > 0)
    if settings:
        assert f"--{next(iter(settings))}" in lpcp("solve", "m.csv", status=2).stderr


def test_a_job_reads_them_all(lpcp):
    sweeps = []
    for number, (text, settings, _) in enumerate(SAVED.values()):
        (lpcp.folder / f"{number}.csv").write_bytes(text.encode())
        sweeps.append({"name": f"s{number}", "files": f"{number}.csv", **settings})
    lpcp("run", write_job(lpcp.folder, *sweeps))
    stored = columns(lpcp.folder / "job.h5")
    for sweep in sweeps:
        for name, value in {"jobs": 2, "machines": 2, "lower_bound": 1000}.items():
            assert stored[f"{sweep['name']}/{name}"].tolist() == [value]


def test_a_job_in_another_encoding_is_refused_with_its_line(lpcp):
    job = json.dumps({"description": "été", "sweeps": [uniform()]}, ensure_ascii=False, indent=1)
    (lpcp.folder / "job.json").write_bytes(job.encode("latin-1"))
    assert "job.json:2: not UTF-8" in lpcp("run", "job.json", status=2).stderr


@pytest.mark.parametrize("content, message", [
    (b"", "lpcp: w: it is empty\n"),
    (b"\xff\xfe<\0a\0>\0\0\xd8a\0", "lpcp: w:1: not valid XML: "),
])
def test_an_unreadable_workflow_gets_one_plain_line(lpcp, content, message):
    (lpcp.folder / "w").write_bytes(content)
    refusal = lpcp("plan", "w", "--cluster", REPO / "inputs/small-cluster.json", status=2).stderr
    assert refusal.startswith(message) and refusal.count("\n") == 1
