"""Components, and what keeps an ordinary user to approved programs."""

import pytest

from consoles import Console, uses
from flows import script, write_sites

PRINTS_WORDS = 'for word; do echo "[$word]"; done >out'


def test_a_change_waits_for_approval_and_past_jobs_keep_their_version(console, user, developer):
    def output(client):
        return client.result(client.run(uses("greet")), "a/out")

    developer.add_component("greet", "echo one >out", outputs=["out"])
    developer("POST", "components", status=409, name="GREET", definition=developer.definition(""))
    for client in user, console.admin:
        assert "no approved component" in client.refused("POST", "jobs",
                                                         workflow={"tasks": [uses("greet")]})
    console.admin("PUT", "components/greet/approval", version=1)
    first = user.run(uses("greet"))

    changed = developer("PUT", "components/greet",
                        definition=developer.definition("echo two >out", outputs=["out"]))
    assert (changed["status"], changed["version"]) == ("changed", 2)
    assert (output(developer), output(user)) == ("two\n", "one\n")
    assert user("GET", "components/greet")["version"] == 1
    assert b"echo two" in console.admin("GET", "components/greet/files/run.sh")
    console.admin("PUT", "components/greet/approval", status=409, version=1)
    console.admin("PUT", "components/greet/approval", version=2)
    assert output(user) == "two\n"

    developer("DELETE", "components/greet")
    assert not list((console.state / "components").rglob("run.sh"))
    drawn = user("GET", f"jobs/{first['id']}/workflow")
    assert drawn["versions"] == {"a": 1}
    assert drawn["workflow"]["tasks"] == [{"id": "a", "component": "greet"}]
    assert user.result(user.wait(user("POST", f"jobs/{first['id']}/rerun")), "a/out") == "one\n"
    assert developer.add_component("greet", "true")["version"] == 3


def test_a_failed_job_is_rerun_with_the_program_that_it_had(console, user):
    marker = console.state / "marker"
    console.publish("once", f"test -e {marker} && echo old >out", outputs=["out"])
    failed = user.run(uses("once"))
    assert failed["state"] == "FAILED"
    console.admin("PUT", "components/once", definition=console.admin.definition("echo new >out"))
    console.admin("PUT", "components/once/approval", version=2)
    marker.touch()
    assert user.result(user.wait(user("POST", f"jobs/{failed['id']}/rerun")), "a/out") == "old\n"


@pytest.mark.parametrize("path", ["components/harmful", "components/harmful/approval"])
def test_an_administrator_can_stop_a_component_from_being_rerun(console, user, path):
    console.publish("harmful", "true")
    job = user.run(uses("harmful"))
    console.admin("DELETE", path)
    user("POST", f"jobs/{job['id']}/rerun", status=403)


def test_a_small_drawing_cannot_ask_for_much_memory(console, user):
    console.publish("words", "true", arguments=[{"name": "text"}])
    for tasks, cause in [([uses("words", text="${p}" * 2000)], "limit of 1 MB"),
                         ([uses("words", str(n), text="${p}" * 10) for n in range(999)], "200 MB")]:
        assert cause in user.refused("POST", "preview",
                                     workflow={"parameters": {"p": "x" * 50000}, "tasks": tasks})
    forks = [{"id": str(n), "type": "fork"} for n in range(10001)]
    assert "10,000 tasks" in user.refused("POST", "check", status=413, workflow={"tasks": forks})


def test_a_former_developer_can_no_longer_run_their_programs(console, developer):
    developer.add_component("mine", "true")
    jobs = developer.run(uses("mine")), developer.run(script("a"))
    console.admin("PATCH", "users/developer", role="user")
    developer("POST", "jobs", status=400, workflow={"tasks": [uses("mine")]})
    for job in jobs:
        assert job["state"] == "SUCCEEDED"
        developer("POST", f"jobs/{job['id']}/rerun", status=403)


def test_arguments_reach_the_program_as_declared(console, user):
    console.publish("words", PRINTS_WORDS, outputs=["out"], arguments=[
        {"name": "first"}, {"name": "gap", "optional": True},
        {"name": "limit", "type": "number", "option": "--limit", "default": 10},
        {"name": "unset", "option": "--unset", "optional": True},
        {"name": "on", "type": "flag", "option": "-v"},
        {"name": "off", "type": "flag", "option": "-q"},
        {"name": "mode", "choices": ["fast", "full"]}])
    job = user.run(uses("words", first="a b", on=True, mode="${mode}"), parameters={"mode": "full"})
    assert user.result(job, "a/out").split("\n") == [
        "[a b]", "[]", "[--limit]", "[10]", "[-v]", "[full]", ""]


def test_a_value_is_substituted_once_and_no_shell_reads_it(console, user):
    console.publish("words", PRINTS_WORDS + '; cat "$2" >>out', outputs=["out"],
                    arguments=[{"name": "text"}, {"name": "file", "type": "file"}])
    awkward = "${other} $${x} $(touch made) `id`; '\" $"
    user("PUT", "files/${other} $${.txt", b"content")
    job = user.run(uses("words", text="${text}", file="${file}"),
                   parameters={"text": None, "file": {"type": "file"}, "other": "twice"},
                   given={"text": awkward, "file": "${other} $${.txt"})
    assert user.result(job, "a/out") == f"[{awkward}]\n[given/file/${{other}} $${{.txt]\ncontent"


def test_returned_values_and_earlier_outputs_are_passed_on(console, user):
    console.publish("make", 'echo made >out; echo "n=\\${x}" >"$LPCP_RETURN"', outputs=["out"])
    console.publish("use", '{ echo "$1"; cat "$2"; } >out', outputs=["out"],
                    arguments=[{"name": "text"}, {"name": "file", "type": "file"}])
    job = user.run(uses("make"), {"id": "fork", "type": "fork", "after": ["a"]},
                   uses("use", "b", ["fork"], text="${tasks.a.n}", file="inputs:a/out"))
    assert user.result(job, "b/out") == "${x}\nmade\n"
    for after, file, cause in (["a"], "a/other", "has no output"), ([], "a/out", "just before"):
        tasks = [uses("use", "b", after, text="x", file="inputs:" + file), uses("make")]
        assert cause in user.refused("POST", "jobs", workflow={"tasks": tasks})


def test_a_data_argument_sends_the_task_to_the_data(flow):
    (flow.folder / "held").write_text("at east")
    sites = write_sites(flow, {"name": "west"}, {"name": "east", "data": {"logs": "held"}})
    console = Console(flow, *sites).set_up()
    console.publish("read", 'cat "$1" >out', outputs=["out"],
                    arguments=[{"name": "d", "type": "data"}])
    admin, task = console.admin, uses("read", d="logs")
    assert [site["data"] for site in admin("GET", "sites")["sites"]] == [[], ["logs"]]
    preview = admin("POST", "preview", workflow={"tasks": [{**task, "estimate": 30}]})
    assert preview["tasks"][0]["site"] == "east" and preview["delay"] == pytest.approx(30, abs=1)
    assert admin("GET", "jobs")["jobs"] == []
    assert admin.result(admin.run(task), "a/out") == "at east"


def test_each_type_of_component_gives_its_tool_the_right_command(flow):
    tool = flow.folder / "tool"
    tool.write_text('#!/bin/sh\necho "$@" *.jar >out\n')
    tool.chmod(0o755)
    tools = dict.fromkeys(["java", "hadoop", "spark-submit", "pig"], str(tool))
    admin = Console(flow, *write_sites(flow, {"name": "here", "tools": tools})).set_up().admin
    files = [{"name": name, "upload": admin("POST", "uploads", name.encode())["upload"]}
             for name in ("a.jar", "b.jar")]
    for kind, command in {
            "java": "-cp ./a.jar:./b.jar Main 7",
            "mapreduce": "jar ./a.jar Main -libjars ./b.jar 7",
            "spark": "--class Main --jars ./b.jar ./a.jar 7",
            "pig": "-Dpig.additional.jars.uris=./b.jar -param n='7' -file ./a.jar"}.items():
        admin("POST", "components", name=kind, definition={
            "type": kind, "files": files, "program": "a.jar", "libraries": ["b.jar"],
            "arguments": [{"name": "n"}], "outputs": ["out"],
            **({} if kind == "pig" else {"main_class": "Main"})})
        assert admin.result(admin.run(uses(kind, n=7)), "a/out") == command + " a.jar b.jar\n"


def test_an_ordinary_user_cannot_choose_a_program(console, user, developer):
    console.publish("public", "true", arguments=[{"name": "f", "type": "file", "optional": True}])
    user("PUT", "files/own.sh", b"#!/bin/sh\n")
    node = uses("public")
    extras = {"program": "/bin/sh", "type": "command", "arguments": ["x"], "files": ["own.sh"],
              "inputs": ["/etc/passwd"], "environment": {"BASH_ENV": "own.sh"}, "data": ["d"],
              "outputs": ["x"], "delete_first": ["x"], "partition": "p", "cores": 1000000}
    tasks = [script("a"), {"id": "a", "program": "own.sh"},
             {"id": "a", "type": "lpcp", "program": "j"},
             {"id": "a", "type": "workflow", "program": "w.json"},
             {"id": "a", "type": "mapreduce", "properties": {"a": "b"}},
             *({**node, key: value} for key, value in extras.items()),
             *(uses("public", f=path) for path in ["/etc/passwd", "../admin", "../../jobs.db",
                                                   "inputs:../run.sh", "inputs:/etc"])]
    for task in tasks:
        drawing = {"tasks": [task]}
        assert user("POST", "check", workflow=drawing)["faults"][0]["task"] == "a", task
        saved = user("POST", "workflows", workflow=drawing)["id"]
        for route in "jobs", "preview":
            assert user("POST", route, status=None, saved=saved)["error"]["task"] == "a", task
    assert user("GET", "jobs")["jobs"] == []


def test_a_template_has_only_public_components(console, developer):
    console.publish("public", "true")
    developer.add_component("private", "true")
    for task in script("a"), uses("private"):
        saved = developer("POST", "workflows", workflow={"tasks": [task]})["id"]
        assert "cannot be a template" in developer.refused("PUT", f"workflows/{saved}/publication")
        assert not developer("GET", f"workflows/{saved}")["published"]
    developer("PUT", f"workflows/{saved}", workflow={"tasks": [uses("public")]}, revision=1)
    developer("PUT", f"workflows/{saved}/publication")
    developer("PUT", f"workflows/{saved}", status=400, workflow={"tasks": [script("a")]},
              revision=2)
    developer("PUT", f"workflows/{saved}", status=409, workflow={"tasks": []}, revision=1)
    assert developer("GET", f"workflows/{saved}")["workflow"] == {"tasks": [uses("public")]}


def test_a_developer_s_own_tasks_take_files_only_from_their_workspace(console, developer):
    console.publish("public", "true")
    developer("PUT", "files/app/own.sh", b"#!/bin/sh\necho own >out\n")
    drawing = {"tasks": [uses("public", "first"),
                         {"id": "a", "program": "own.sh", "outputs": ["out"], "after": ["first"]}]}
    job = developer.wait(developer("POST", "jobs", workflow=drawing, folder="app"))
    assert developer.result(job, "a/out") == "own\n"
    assert developer("GET", f"jobs/{job['id']}/workflow")["folder"] == "app"
    reaching = {"tasks": [script("a", inputs=["../../jobs.db"])]}
    assert developer.refused("POST", "jobs", workflow=reaching).endswith(
        ": ../../jobs.db: there is no such file in the workspace")


def test_every_mistake_is_placed_on_its_node(console, user):
    console.publish("count", "true", arguments=[{"name": "n", "type": "number"}])
    tasks = [uses("count", "empty"), uses("count", "word", n="many"),
             uses("count", "extra", n=1, m=2), uses("gone", "unknown"),
             uses("count", "late", ["fine"], n="${tasks.fine.n}"),
             uses("count", "fine", n="${n}")]
    expected = [("empty", "component_values.n"), ("word", "component_values.n"),
                ("extra", "component_values.m"), ("unknown", "component"),
                ("late", "component_values.n")]

    def faults(*more):
        drawing = {"parameters": {"n": None}, "tasks": [*more, *tasks]}
        return user("POST", "check", workflow=drawing)["faults"]

    assert [(fault["task"], fault["key"]) for fault in faults()] == expected
    found = faults({"id": "choose", "type": "decision"})
    assert [(fault["task"], fault["key"]) for fault in found] == [("choose", "cases"), *expected]
    assert found[0]["message"].startswith("a decision needs")


@pytest.mark.parametrize("content, keys, cause", [
    (b"#!/bin/sh\r\n", {}, "Unix line ends"),
    (b"echo\n", {}, "starts with a line such as #!/bin/sh"),
    (b"#!/bin/sh\n", {"program": "/bin/sh"}, "one of its files"),
    (b"#!/bin/sh\n", {"outputs": ["${x}"]}, "cannot hold ${...}"),
    (b"#!/bin/sh\n", {"outputs": ["../x"]}, "not a path inside"),
    (b"#!/bin/sh\n", {"files": [{"name": "../x"}]}, 'cannot hold "/"'),
    (b"#!/bin/sh\n", {"files": [{"name": "x", "upload": "../jobs.db"}]}, 'upload "x" again'),
    (b"#!/bin/sh\n", {"type": "workflow"}, "type: expected command"),
    (b"#!/bin/sh\n", {"arguments": [{"name": "a"}, {"name": "a"}]}, "declared twice"),
])
def test_a_bad_definition_is_refused_whole(console, content, keys, cause):
    admin = console.admin
    files = [{"name": "x", "upload": admin("POST", "uploads", content)["upload"]}]
    assert cause in admin.refused("POST", "components", name="c",
                                  definition={"program": "x", "files": files, **keys})
    admin("GET", "components/c", status=404)
