"""Jobs whose tasks count their own executions, run while things around them are killed."""

import random
import time
from collections import Counter

from flows import ask, results, script, write_flow
from linking import children_of, kill
from running import wait_until

KILLS = 50

# The output is written in two halves, so a successor would notice one that it got too early.
COUNTED = ('echo "$2/$0" >>"$1"; echo "$0 begins"; cat inputs/*/x >x 2>/dev/null; '
           'printf "%s" "$0" >>x; sleep "$3"; echo . >>x; echo "$0 ends"')
TASKS = {"a": ([], 0.02), "b": (["a"], 0.2), "c": (["a"], 0), "d": (["b", "c"], 0.05)}


class Engine:
    def __init__(self, flow):
        self._flow = flow
        self.process = flow.start("serve", "--listen", "none")

    def crash(self):
        assert self.process.poll() is None, self.process.communicate()[1]
        self.process.kill()
        self.process.wait()
        self.process = self._flow.start("serve", "--listen", "none")
        return True


def survive(flow, sites, victims, seed):
    """`victims` are functions of the engine, each of which kills something if it is there."""
    counts = flow.folder / "executions"
    path = write_flow(flow, *(
        script(name, COUNTED, str(counts), "${job}", pause, after=after, outputs=["x"], retries=2)
        for name, (after, pause) in TASKS.items()), parameters={"job": None})
    chance = random.Random(seed)
    engine = Engine(flow)
    for turn in range(KILLS):
        flow("submit", path, *sites, "--set", f"job={turn + 1}")
        time.sleep(chance.uniform(0, 0.3))
        victim = chance.choice(victims)
        wait_until(lambda: victim(engine), what="something to kill", pause=0.01)
    wait_until(lambda: all(job["ended_at"] for job in ask(flow, "status")), engine.process,
               timeout=120, what="every job to end", pause=0.1)
    assert Counter(counts.read_text().split()) == {
        f"{job + 1}/{name}": 1 for job in range(KILLS) for name in TASKS}
    for number in range(1, KILLS + 1):
        assert results(ask(flow, "status", number)) == {"d/x": "a.\nb.\na.\nc.\nd.\n"}
        assert flow("logs", number, "b").stdout == "b begins\nb ends\n"


def cut_connection(engine):
    """The engine's child is the agent of a site on this machine, and otherwise ssh."""
    children = children_of(engine.process.pid)
    for child in children[:1]:
        kill(child)
    return bool(children)
