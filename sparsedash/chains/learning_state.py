"""The records that the chain which learns its prior shares with its compiled loop."""

from typing import NamedTuple

from sparsedash.linalg.arrays import Array


class Data(NamedTuple):
    columns: Array
    """Of A, as (N, M)."""
    gram: Array
    """AᴴA, or an empty array if its rows are to be formed as they are needed."""
    energy: Array
    y: Array
    h: Array
    """Aᴴy, as (T, N)."""
    out_of_reach: float
    """The energy that a tall problem's y had outside the span of A, before both were cut down to N rows."""
    rows: int
    """The number of measurements."""
    c: float
    """½ for real data, and 1 for complex."""
    imaginary: Array
    """One entry: i for complex data, and 0 for real. It lets one source draw either kind of noise."""


class Model(NamedTuple):
    to_join: Array
    """For each L, the log prior odds for a given column to join L others."""
    neighbours: Array
    """(N, 2): the columns on either side of each, or −1."""
    most: int
    """Nonzeros."""
    swaps: int
    """How many nonzeros try another column in one sweep, on average."""
    learns_noise: bool
    quietest: float
    """The least σ², which is σ² itself if that is given."""
    narrowest: float
    """The least slab, against σ²."""
    widest: float
    learns_signs: bool
    nonnegative: bool


class Learned(NamedTuple):
    noise_var: float
    slab: float
    """The squared scale of the nonzeros' Student-t."""
    tail: float
    """Its degrees of freedom, ν."""
    positive: float
    """The chance that a nonzero is positive."""
    pull: float
    """What a neighbour in use adds to a column's log odds. It is zero unless sources lie between columns."""


class State(NamedTuple):
    S: Array
    ridge: Array
    """σ² over the variance of each nonzero."""
    learned: Learned


class Tally(NamedTuple):
    """Sums over sweeps. Each spread is a sum of variances and of squared distances from the mean beside it."""

    visits: Array
    mean: Array
    spread: Array
    """Of each entry, over the sweeps that end with it in use."""
    chance: Array
    centre: Array
    scatter: Array
    """Of each entry if it were in use, given the rest, weighted by the chance of that."""
    supports: Array
    """A row for each sweep, padded with −1."""
    log_evidence: Array
    noise_var: Array
