"""The console's job list under load. docs/performance.md gives the method.

Exits with 1 if any request fails or a target is missed.
"""

import json
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from consoles import Console, uses
from harness import Program

FEW, MANY, CLIENTS, PAGE = 100, 10000, 50, 50
ROUNDS, ROUND_SECONDS, POLL_SECONDS = 7, 3, 0.1


def start_with_jobs(flow, count):
    """Returns a console that has run so many jobs, and a token of their owner."""
    console = Console(flow).set_up()
    console.publish("write", "echo done >out", outputs=["out"])
    admin = console.admin
    for _ in range(count // 100):
        with ThreadPoolExecutor(4) as pool:
            for job in list(pool.map(
                    lambda _: admin("POST", "jobs", workflow={"tasks": [uses("write")]}),
                    range(100))):
                assert admin.wait(job)["state"] == "SUCCEEDED"
    return console, admin("POST", "me/tokens", name="benchmark")["token"]


def fetch(connection, token, path):
    """Returns the seconds that it took, and the JSON or None."""
    start = time.perf_counter()
    try:
        connection.request("GET", path, headers={"Authorization": "Bearer " + token})
        reply = connection.getresponse()
        content = reply.read()
    except OSError:
        connection.close()
        return 0, None
    return time.perf_counter() - start, json.loads(content) if reply.status == 200 else None


def poll(console, token, count, until, tally):
    def one_client(number):
        answers = []
        with closing(console.connect()) as connection:
            time.sleep(POLL_SECONDS * number / CLIENTS)
            while time.monotonic() < until:
                for path in "/api/jobs", f"/api/jobs/{1 + number * count // CLIENTS}":
                    answers.append(fetch(connection, token, path)[1] is not None)
                time.sleep(POLL_SECONDS)
        return answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = sum(pool.map(one_client, range(CLIENTS)), [])
    tally.put((len(answers), answers.count(False)))


def one_round(console, token, count):
    """Returns each page's median time, how many requests were made, and how many failed."""
    pages = {"the newest page": "/api/jobs", "the oldest page": f"/api/jobs?before={PAGE + 1}",
             "everyone's newest page": "/api/jobs?all=1"}
    until, tally = time.monotonic() + ROUND_SECONDS, multiprocessing.SimpleQueue()
    # In a process of their own, so that they do not hold up the one that keeps the time.
    pollers = multiprocessing.Process(target=poll, args=(console, token, count, until, tally))
    pollers.start()
    times, failed = {name: [] for name in pages}, 0
    with closing(console.connect()) as connection:
        while time.monotonic() < until:
            for name, path in pages.items():
                seconds, page = fetch(connection, token, path)
                failed += not page or len(page["jobs"]) != PAGE
                times[name].append(seconds)
            time.sleep(0.01)
    pollers.join()
    assert pollers.exitcode == 0
    polls, failed_polls = tally.get()
    return ({name: median(each) for name, each in times.items()},
            polls + sum(map(len, times.values())), failed + failed_polls)


def main():
    with ExitStack() as stack:
        servers = {}
        for count in FEW, MANY:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            flow = stack.enter_context(Program("lpcp-flow", folder))
            servers[count] = start_with_jobs(flow, count)
            stack.callback(servers[count][0].stop)
        rounds = [[one_round(*servers[count], count) for count in (FEW, MANY)]
                  for _ in range(ROUNDS)]
    made, failed = (sum(each[column] for pair in rounds for each in pair) for column in (1, 2))
    print(f"{made:,} requests from {CLIENTS} polling clients and one timer; {failed} failed")
    met = failed == 0
    for name in rounds[0][0][0]:
        few, many = ([pair[side][0][name] for pair in rounds] for side in (0, 1))
        ratios = [large / small for small, large in zip(few, many)]
        print(f"{name}: {1000 * median(few):.2f} ms at {FEW} jobs, {1000 * median(many):.2f} ms at "
              f"{MANY:,}; ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}), "
              "target 2")
        met &= median(ratios) <= 2
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
