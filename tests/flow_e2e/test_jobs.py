"""Jobs from several shells: serve, submit, status, logs, kill, resume, rerun and delete."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from flows import ask, attempts, results, run_tasks, script, states, write_flow
from linking import is_alive, read_pid
from running import wait_until

GATED = 'echo before; echo $$ >>"$1/pid"; until [ -e "$1/go" ]; do sleep 0.01; done; echo after'


def ended_jobs(flow):
    def all_ended():
        jobs = ask(flow, "status")
        return all(job["ended_at"] for job in jobs) and jobs
    return wait_until(all_ended, what="the jobs to end", pause=0.05)


def test_twenty_submitters_lose_nothing(flow, tmp_path):
    path = write_flow(flow, script("note", 'echo "$2" >>"$1"', str(tmp_path / "ran"), "${n}"),
                      parameters={"n": None})
    flow.start("serve", "--listen", "none")
    with ThreadPoolExecutor(20) as shells:
        done = list(shells.map(lambda n: flow("submit", path, "--set", f"n={n}"), range(100)))
    assert not [one.stderr for one in done if "locked" in one.stderr]
    assert sorted(int(one.stdout) for one in done) == list(range(1, 101))
    assert [job["state"] for job in ended_jobs(flow)] == ["SUCCEEDED"] * 100
    assert sorted(map(int, (tmp_path / "ran").read_text().split())) == list(range(100))


def test_a_job_keeps_what_it_was_submitted_with(flow, tmp_path):
    (tmp_path / "say.sh").write_text("#!/bin/sh\ncat helper >x\n")
    (tmp_path / "helper").write_text("first")
    submitted = flow("submit", write_flow(flow, {"id": "say", "program": "say.sh",
                                                 "files": ["helper"], "outputs": ["x"]}))
    assert "no engine" in submitted.stderr
    assert ask(flow, "status", 1)["state"] == "PREPARE"
    (tmp_path / "helper").write_text("second")
    (tmp_path / "say.sh").unlink()
    (tmp_path / "flow.json").unlink()
    assert results(ask(flow, "resume")) == {"say/x": "first"}


def test_logs_come_while_a_task_runs(flow, tmp_path):
    flow("submit", write_flow(flow, script("gated", GATED, str(tmp_path))))
    flow.start("serve", "--listen", "none")
    wait_until(lambda: flow("logs", 1, "gated").stdout == "before\n", pause=0.02)
    assert states(ask(flow, "status", 1)) == {"gated": "RUNNING"}
    follower = flow.start("logs", 1, "gated", "--follow")
    (tmp_path / "go").touch()
    assert follower.communicate(timeout=60)[0].endswith("before\nafter\n")


def test_kill_works_with_no_engine(flow, tmp_path):
    running = flow.start("run", write_flow(
        flow, script("tree", 'setsid sleep 600 & echo $! >"$1"; wait', str(tmp_path / "pid"),
                     retries=3), script("next", after=["tree"])))
    child = read_pid(tmp_path / "pid")
    running.kill()
    job = ask(flow, "kill", 1)
    assert (job["state"], states(job)) == ("KILLED", {"tree": "KILLED", "next": "SKIPPED"})
    assert attempts(job, "tree", "outcome") == ["KILLED"] and not is_alive(child)


def test_an_interrupted_run_is_picked_up(flow, tmp_path):
    running = flow.start("run", write_flow(flow, script("gated", GATED, str(tmp_path)),
                                           script("next", after=["gated"])))
    task = read_pid(tmp_path / "pid")
    running.send_signal(signal.SIGINT)
    assert "resume 1" in running.communicate(timeout=60)[1] and is_alive(task)
    (tmp_path / "go").touch()
    assert ask(flow, "resume", 1)["state"] == "SUCCEEDED"
    assert flow("logs", 1, "gated").stdout == "before\nafter\n"
    assert read_pid(tmp_path / "pid") == task


def test_a_rerun_reuses_what_finished(flow, tmp_path):
    first = run_tasks(
        flow, script("once", 'echo >>"$1/runs"; echo 7 >x', str(tmp_path), outputs=["x"]),
        script("needy", 'cat inputs/once/x "$1/more" >x', str(tmp_path), after=["once"],
               outputs=["x"]), status=1)
    (tmp_path / "more").write_text("8\n")
    second = ask(flow, "rerun", first["id"])
    assert (second["id"], second["rerun_of"], results(second)) == (2, 1, {"needy/x": "7\n8\n"})
    assert attempts(second, "once", "reused") == [True]
    assert (tmp_path / "runs").read_text() == "\n"
    assert ask(flow, "status", 1)["state"] == "FAILED"


def test_deleting_a_job_leaves_its_rerun_whole(flow, tmp_path):
    run_tasks(flow, script("a", "echo said; echo 7 >x", outputs=["x"]))
    flow("rerun", 1)
    flow("delete", 1)
    assert "job 1" in flow("status", 1, status=2).stderr
    assert results(ask(flow, "rerun", 2)) == {"a/x": "7\n"}
    assert flow("logs", 3, "a").stdout == "said\n"
    flow("delete", 2, 3)
    assert not [path for kind in ("blobs", "logs", "results")
                for path in (tmp_path / "state" / kind).rglob("*") if path.is_file()]


def test_a_second_server_is_refused(flow):
    assert "Running the jobs" in flow.start("serve", "--listen", "none").stderr.readline()
    assert "another `serve`" in flow("serve", status=2).stderr
    assert run_tasks(flow, script("a"))["state"] == "SUCCEEDED"


def test_a_store_from_a_later_release_is_left_alone(flow, tmp_path):
    run_tasks(flow, script("a"))
    with closing(sqlite3.connect(tmp_path / "state/jobs.db")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        database.execute("PRAGMA user_version = 999")
    assert "newer lpcp-flow" in flow("status", status=2).stderr
