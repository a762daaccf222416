"""Tasks whose guessed and measured costs a test chooses."""

import threading
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from sparsedash.compute.costs import _MULTIPLICATION_SECONDS
from sparsedash.experiment.task import Task


@dataclass(frozen=True, eq=False)
class Staged(Task):
    gate: Gate
    name: str
    point: int
    guessed: float
    slower: float

    is_trials, comes_first = True, False

    @property
    def label(self):
        return self.name

    @property
    def work(self):
        return self.guessed / _MULTIPLICATION_SECONDS

    def identity(self):
        return self.point, self.guessed, self.slower

    def run(self, block):
        self.gate.entered.set()
        assert self.gate.open.wait(20)
        self.gate.calls.append(self.name)
        self.gate.now += self.guessed * self.slower * len(block)
        return {"error": np.zeros(len(block))}


class Gate:
    """Records each block, which runs only once the gate is open, and keeps the clock by which blocks are timed."""

    def __init__(self, monkeypatch):
        self.calls, self.open, self.entered, self.now = [], threading.Event(), threading.Event(), 0.0
        monkeypatch.setattr("sparsedash.compute.worker.time", SimpleNamespace(process_time=lambda: self.now))

    def demand(self, name, trials, seconds=0.06, slower=1, points=1):
        return {Staged(self, name, point, seconds, slower): trials for point in range(points)}


def finish(scheduler, demand):
    return scheduler.snapshot(demand, lambda _: False, timeout=20)
