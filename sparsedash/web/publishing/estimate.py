"""How long a build will take, from a short pilot. What the pilot computes is kept, so it costs next to nothing."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sparsedash.compute.costs import Timing
from sparsedash.compute.ledger import Entry
from sparsedash.web.publishing.building import Workers
from sparsedash.web.publishing.grid import Chunk, Grid, task_keys

_CHUNKS_SAMPLED, _TASKS_TIMED, _UNITS_TIMED = 12, 6, 50
"""Chunks sampled per figure, tasks timed per kind of task, and units timed per task."""
_USUAL_SECONDS, _LONGEST_SECONDS = 5, 20
"""The pilot runs past the usual time only while some kind of task has not been timed."""
_STATE_SECONDS, _POINT_SECONDS = 0.03, 1.6e-3
"""To draw all the frames of one state, and for each task that they show."""


@dataclass(frozen=True)
class Estimate:
    seconds: Mapping[Grid, float]
    """The CPU time of one chunk."""
    is_least: bool
    """Whether some task was too slow to time, which makes this a lower bound."""


@dataclass(frozen=True)
class _Piece:
    """A task that a sampled chunk still needs."""

    chunk: Chunk
    entry: Entry
    units: int
    share: float
    """Its weight in the cost of an average chunk of its figure."""

    @property
    def guessed(self) -> float:
        return self.share * self.entry.guess.seconds(max(self.units - self.entry.done, 0))


def _pieces(chunk: Chunk, sampled: int, workers: Workers) -> list[_Piece]:
    """A task that a slider leaves alone, as b leaves GAMP's, is computed once for all the values of that slider."""
    grid, state = chunk.grid, chunk.states[0]
    unmoved = [
        (len(stops), grid.keys_beside(state, name))
        for name, stops in grid.exhibit.sliders.items()
        if name != grid.cursor
    ]
    return [
        _Piece(chunk, entry, units, 1 / sampled / math.prod(n for n, keys in unmoved if entry.task.key in keys))
        for entry, units in workers.scheduler.cache.fetch(chunk.demand()).items()
        if entry.done < units
    ]


def _time(pieces: Sequence[_Piece], workers: Workers) -> dict[str, Timing]:
    """Runs the start of each piece, and returns the timings by kind."""
    demand = {piece.entry.task: min(piece.units, piece.entry.done + _UNITS_TIMED) for piece in pieces}
    workers.request(0, demand)
    started, owners = time.monotonic(), {piece.entry.task.key: piece.chunk for piece in pieces}
    while True:
        snapshot, timings = workers.wait(demand), defaultdict[str, Timing](Timing)
        for entry in snapshot.wants:
            if entry.error:
                raise owners[entry.task.key].failure(entry)
            timings[entry.kind].add(entry.timing.measured, entry.timing.guessed)
        patience = _USUAL_SECONDS if all(timing.guessed for timing in timings.values()) else _LONGEST_SECONDS
        if snapshot.complete or time.monotonic() - started > patience:
            return timings


def estimate(missing: Mapping[Grid, Sequence[Chunk]], workers: Workers) -> Estimate:
    chance, by_kind = random.Random(0), defaultdict[str, list[_Piece]](list)
    for chunks in missing.values():
        for chunk in (sample := chance.sample(chunks, min(len(chunks), _CHUNKS_SAMPLED))):
            for piece in _pieces(chunk, len(sample), workers):
                by_kind[piece.entry.kind].append(piece)
    pilot = []
    for pieces in by_kind.values():
        # The tasks that will take most of the time are the likeliest to be timed.
        weights = [piece.guessed * len(missing[piece.chunk.grid]) for piece in pieces]
        pilot += chance.choices(pieces, weights, k=_TASKS_TIMED)
    timings = _time(pilot, workers)
    seconds = {
        grid: grid.chunk_length * (_STATE_SECONDS + _POINT_SECONDS * len(task_keys(grid.exhibit, grid.start)))
        for grid in missing
    }
    for kind, pieces in by_kind.items():
        pace = timings[kind].measured / timings[kind].guessed if timings[kind].guessed else 1
        for piece in pieces:
            seconds[piece.chunk.grid] += pace * piece.guessed
    return Estimate(seconds, is_least=not all(timing.guessed for timing in timings.values()))
