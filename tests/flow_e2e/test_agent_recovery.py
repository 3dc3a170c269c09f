"""Tasks against killed links, agents and supervisors. Each task counts its own runs."""

import contextlib
import random
import shutil
import time

import pytest

from linking import ENDS, Link, is_alive, kill, parent_of, processes_in, read_pid
from running import content, wait_until


def runs(folder):
    return sorted(content(folder / "runs").decode().split())


def waiting_task(folder):
    return (f"echo a >>{folder}/runs; echo before; until [ -e {folder}/go ]; do sleep 0.01; done; "
            "echo after; echo whole >out")


@pytest.mark.parametrize("ends_unseen", [False, True])
def test_a_new_engine_picks_a_task_up_where_its_log_left_off(tmp_path, ends_unseen):
    with Link(tmp_path) as first:
        first.start("a", waiting_task(tmp_path), outputs=["out"])
        first.wait(lambda: first.log("a"))
        first.process.kill()
        if ends_unseen:
            (tmp_path / "go").touch()
            wait_until((first.site / "attempts/a/outcome").exists)
        with Link(tmp_path) as second:
            second.start("a", waiting_task(tmp_path), outputs=["out"], must_exist=True,
                         log_offset=7)
            second.reaches("a", "RUNNING", *ENDS)
            (tmp_path / "go").touch()
            assert second.output(second.end("a"), "out") == b"whole\n"
            assert second.log("a", offset=7) == "after\n"
    assert runs(tmp_path) == ["a"]


def test_a_site_whose_greeting_is_killed_is_tried_again(tmp_path):
    (tmp_path / "uname").write_text('#!/bin/sh\nrm "$0"; echo Killed >&2; kill -9 $$\n')
    (tmp_path / "uname").chmod(0o755)
    with Link(tmp_path, env={"PATH": f"{tmp_path}:/usr/bin:/bin"}) as link:
        link.start("a", "true")
        link.wait(lambda: link.of("link")[1:], timeout=20)
        assert [event["state"] for event in link.of("link")] == ["DOWN", "UP"]


def test_agents_that_are_alive_together_run_each_key_once(tmp_path):
    keys = [f"k{number}" for number in range(60)]
    with contextlib.ExitStack() as stack:
        links = [stack.enter_context(Link(tmp_path)) for _ in range(3)]
        for link in links:
            link.becomes("UP")
        for key in keys:
            for link in links:
                link.start(key, f"echo {key} >>{tmp_path}/runs")
        assert {link.end(key)["state"] for link in links for key in keys} == {"SUCCEEDED"}
    assert runs(tmp_path) == sorted(keys)


def test_a_key_that_was_killed_released_or_lost_never_begins(tmp_path):
    with Link(tmp_path) as first, Link(tmp_path) as late:
        first.send(kill="killed")
        assert first.end("killed")["state"] == "KILLED"
        first.release("released")
        lost = first.run("lost", f"echo a >>{tmp_path}/runs", must_exist=True)
        assert "no record" in lost["reason"]
        assert [late.run(key, f"echo a >>{tmp_path}/runs")["state"]
                for key in ("killed", "released", "lost")] == ["KILLED", "FAILED", "FAILED"]
    assert runs(tmp_path) == []


def test_a_site_that_loses_its_folder_does_not_run_a_task_again(tmp_path):
    with Link(tmp_path) as link:
        link.start("a", waiting_task(tmp_path))
        link.wait(lambda: link.log("a"))
        shutil.move(link.site, tmp_path / "lost")
        for pid in processes_in(tmp_path / "lost"):
            kill(pid)
        assert link.end("a")["state"] == "FAILED"
    assert runs(tmp_path) == ["a"]


@pytest.mark.parametrize("agent_too", [False, True])
def test_a_dead_supervisor_is_a_failure_and_leaves_no_process(tmp_path, agent_too):
    daemon = f"cd /; echo \\$\\$ >{tmp_path}/daemon; exec sleep 60"
    with Link(tmp_path) as link:
        link.start("a", f'echo half >out; (setsid env -i /bin/sh -c "{daemon}" >&- 2>&- &); '
                   f"echo $$ >{tmp_path}/task; exec env -i sleep 60", outputs=["out"])
        link.start("other", waiting_task(tmp_path))
        strays = [read_pid(tmp_path / name) for name in ("task", "daemon")]
        link.wait(lambda: link.log("other"))
        if agent_too:
            kill(link.children()[0])
        kill(parent_of(strays[0]))
        report = link.end("a")
        assert (report["state"], report["outputs"]) == ("FAILED", {})
        assert "its supervisor died" in report["reason"]
        assert not any(map(is_alive, strays))
        (tmp_path / "go").touch()
        assert link.end("other")["state"] == "SUCCEEDED"


def test_a_damaged_record_or_agent_is_never_trusted(tmp_path):
    with Link(tmp_path) as link:
        link.run("a", f"echo a >>{tmp_path}/runs")
    for path in (link.site / "attempts/a/outcome", *link.site.glob("agent-*")):
        path.rename(tmp_path / "whole")
        path.write_bytes((tmp_path / "whole").read_bytes()[:20])
        path.chmod(0o700)
    with Link(tmp_path) as link:
        assert "outcome is damaged" in link.run("a", f"echo a >>{tmp_path}/runs")["reason"]
        link.release("a")
    assert runs(tmp_path) == ["a"]


def test_a_folder_that_cannot_be_made_is_refused_with_the_cause(tmp_path):
    (tmp_path / "file").touch()
    with Link(tmp_path, folder=f"{tmp_path}/file/site") as link:
        assert "Not a directory" in link.becomes("REFUSED")["reason"]


@pytest.mark.parametrize("seed", range(2))
def test_random_kills_lose_no_task_and_double_none(tmp_path, seed):
    chance = random.Random(seed)
    orders, reports = {}, {}

    def take_reports(link):
        for event in link.of("report"):
            if event["state"] in ENDS and event["key"] not in reports:
                reports[event["key"]] = event
                link.send(release=event["key"])

    with contextlib.ExitStack() as stack:
        link = stack.enter_context(Link(tmp_path))
        for _ in range(50):
            key = f"k{len(orders)}"
            orders[key] = dict(
                command=f"echo {key} >>{tmp_path}/runs; head -c 9 in >out; "
                        f"sleep {chance.random() / 20}; cat in in >out",
                inputs={"in": link.blob(key.encode() * 100_000)}, outputs=["out"])
            link.start(key, **orders[key])
            time.sleep(chance.random() / 15)
            take_reports(link)
            victim = chance.choice(["link", "agent", "any"])
            if victim == "link":
                link.process.kill()
                link = stack.enter_context(Link(tmp_path))
                for key, order in orders.items():
                    link.send(release=key) if key in reports else link.start(key, **order)
            elif found := link.children() if victim == "agent" else processes_in(link.site):
                kill(chance.choice(found))
        for key in orders.keys() - reports.keys():
            link.end(key)
        take_reports(link)
        for key in orders:
            link.release(key)
        # A key that was released twice has its first answer while the second is still at work.
        wait_until(lambda: not list((link.site / "attempts").iterdir()), timeout=10)
        wait_until(lambda: not processes_in(link.site / "attempts"), timeout=10)
    assert len(runs(tmp_path)) == len(set(runs(tmp_path)))
    succeeded = [key for key in orders if reports[key]["state"] == "SUCCEEDED"]
    assert len(succeeded) >= 25
    for key in orders:
        if key in succeeded:
            assert link.output(reports[key], "out") == key.encode() * 200_000
        else:
            assert any(cause in reports[key]["reason"]
                       for cause in ("supervisor died", "signal 9", "status 137", "no record"))
