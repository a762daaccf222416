"""What a chain reports, whatever its states are."""

from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, abs2

QUIETEST = 1e-9
"""The least noise variance, against the energy that one entry puts in y, at which a chain keeps its digits."""


@dataclass(frozen=True)
class Walk:
    """Averages of g = E[x | y, state] over the states visited, the first included, as (trials, T, N)."""

    halves: tuple[Array, Array]
    """The mean of g over the first half of the walk, and over the second, which is as long."""
    spread: Array
    """The variance of each entry of g along the walk."""
    within: Array
    """The mean of Var(x | y, state). It broadcasts against `spread`, and with it makes the posterior variance."""
    end: Array
    """The last state of each trial, from which another walk can go on."""
    support_probability: Array | None = None
    """(trials, 1, N): the share of states in which an entry is nonzero."""

    @property
    def mean(self) -> Array:
        return (self.halves[0] + self.halves[1]) / 2

    @property
    def total_spread(self) -> Array:
        """Per snapshot, for each trial."""
        return self.spread.sum(axis=2).mean(axis=1)

    @property
    def shortfall(self) -> Array:
        """What the spread gained by the last doubling of the walk. It has about as much again still to gain."""
        return abs2(self.halves[0] - self.halves[1]).sum(axis=2).mean(axis=1) / 4


def averages(g: Array) -> Array:
    """The two halves and the spread of one trial's g, which is (states, T, N)."""
    # About the first state, a g that never moves has no spread at all, not even of rounding.
    moved = g - g[0]
    halves = moved.reshape(2, -1, *g.shape[1:]).mean(axis=1)
    return np.stack([*(g[0] + halves), abs2(moved - halves.mean(axis=0)).mean(axis=0)])
