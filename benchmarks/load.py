"""A class at work, on loopback.

Each visitor follows the page's own protocol. All move their sliders independently, so they share little.
"""

import http.client
import json
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np

from benchmarks.harness import command, running_server
from benchmarks.timing import table


@dataclass
class Log:
    replies: list = field(default_factory=list)
    first: list = field(default_factory=list)
    solvers: list = field(default_factory=list)
    every: list = field(default_factory=list)
    errors: list = field(default_factory=list)


def explore_move(state, rng):
    name = rng.choice(["snr", "N", "M", "L", "b"])
    if name == "N":
        N = rng.randrange(50, 151, 10)
        return state | {
            "N": N,
            "M": round(state["M"] * N / state["N"]),
            "L": max(1, round(state["L"] * N / state["N"])),
        }
    M = rng.randint(3 * state["N"] // 10, 8 * state["N"] // 10)
    values = {
        "snr": rng.randint(-10, 40),
        "M": M,
        "L": rng.randint(1, 10),
        "b": f"{10 ** (rng.randint(-24, 0) / 4):.2g}",
    }
    return state | {name: values[name]}


def lesson_move(state, rng):
    return {"snr": rng.randrange(-10, 41, 5)}


def visit(server, number, until, log, path="", move=explore_move, run=None):
    rng, connection = random.Random(number), http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    state, order = {"N": 100, "M": 50, "L": 5}, 0
    time.sleep(rng.uniform(0, 4))
    while time.monotonic() < until:
        state, order, moved = move(state, rng), order + 1, time.monotonic()
        leaves, progress = until if run else moved + rng.uniform(2, 6), {}
        first = solvers = every = np.inf
        while time.monotonic() < leaves:
            body = {"path": path, "query": urlencode(state), "tab": str(number), "order": order, "run": run} | progress
            asked = time.monotonic()
            try:
                connection.request(
                    "POST",
                    "/live",
                    json.dumps(body),
                    {"Content-Type": "application/json"},
                )
                reply = json.load(connection.getresponse())
            except (OSError, ValueError, http.client.HTTPException) as error:
                reply = {"status": "error", "message": repr(error)}
                connection.close()
            log.replies.append(time.monotonic() - asked)
            if reply["status"] == "error":
                log.errors.append(reply["message"])
                break
            if "pending" in reply:
                first = min(first, time.monotonic() - moved) if "gamp" not in reply["pending"] else first
                solvers = min(solvers, time.monotonic() - moved) if {*reply["pending"]} <= {"bayes-limit"} else solvers
                every = min(every, time.monotonic() - moved) if not reply["pending"] else every
            if not reply["again"]:
                break
            progress = {"seen": reply["progress"], "hurry": reply["hurry"]}
            time.sleep(max(0, min(reply["pause"] / 1000, leaves - time.monotonic())))
        log.first.append(first)
        log.solvers.append(solvers)
        log.every.append(every)
        time.sleep(max(0, leaves - time.monotonic()))


def scenario(title, server, visitors, seconds, heavy=False, **behaviour):
    log, until, memory = Log(), time.monotonic() + seconds, []
    with ThreadPoolExecutor(visitors + 1) as pool:
        runs = [pool.submit(visit, server, number, until, log, **behaviour) for number in range(visitors)]
        if heavy:
            runs.append(
                pool.submit(visit, server, -1, until, Log(errors=log.errors), move=lambda *_: {"N": 1000}, run=True)
            )
        while time.monotonic() < until:
            time.sleep(1)
            memory.append(server.megabytes())
        for each in runs:
            each.result()
    quarters = ", ".join(f"{max(part):.0f}" for part in np.array_split(memory, 4))
    shares = [np.array(log.replies) <= 0.25, *(np.array(waits) <= 2 for waits in (log.first, log.solvers, log.every))]
    errors = "; ".join([str(len(log.errors)), *set(log.errors)])
    return title, len(log.first), errors, *(f"{np.mean(share):.1%}" for share in shares), quarters


def rows():
    with tempfile.TemporaryDirectory() as cache:
        with running_server(cache) as server:
            time.sleep(4)
            yield scenario("30 visitors, and one more running N = 1000", server, 30, 120, heavy=True)
        command("figure", "noise", cache=cache)
        with running_server(cache) as server:
            yield scenario("300 visitors on a warmed lesson", server, 300, 20, path="lessons/noise", move=lesson_move)


def report():
    shares = "Replies within 250 ms", "A simulated curve within 2 s", "Every solver within 2 s", "The limit too"
    table("A class", ("", "Moves", "Errors", *shares, "Peak MB in each quarter"), rows())
