"""From an estimate on a grid of angles or times to the sources that it found, and how they pair with the true ones."""

import numpy as np
import scipy

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.recovery import Estimate
from sparsedash.solvers.base import Group

_NEAR = 2
"""In columns."""
_ALIKE = 0.5
"""The correlation of two waveforms. Noise keeps it well under 1 even for the two halves of one source."""


def _joined(groups: tuple[Group, ...], x: Array) -> list[Group]:
    """A source between two columns also lights up those nearby: with its own waveform, or faintly."""

    def waveform(group: Group) -> Array:
        return x[list(group.columns)].sum(axis=0)

    def belongs(group: Group, source: Group) -> bool:
        weak, strong = np.linalg.norm(waveform(group)), np.linalg.norm(waveform(source))
        is_alike = abs(np.vdot(waveform(group), waveform(source))) > _ALIKE * weak * strong
        is_near = np.abs(np.subtract.outer(group.columns, source.columns)).min() <= _NEAR
        return bool(is_near and (is_alike or weak < strong / 2))

    joined: list[Group] = []
    for group in sorted(groups, key=lambda each: -np.linalg.norm(waveform(each))):
        if not (hosts := [place for place, source in enumerate(joined) if belongs(group, source)]):
            joined.append(group)
            continue
        # A faint group between two sources holds a little of each, so each column goes to the nearer.
        middles = np.array([np.mean(joined[place].columns) for place in hosts])
        for column in group.columns:
            host = joined[place := hosts[np.abs(middles - column).argmin()]]
            joined[place] = Group(tuple(sorted({*host.columns, column})), host.probability)
    return joined


def sources(estimate: Estimate, places: Array, off_grid: bool = False) -> dict[str, Array]:
    """For each group: its ends and its centre of mass among `places`, its probability and its amplitude."""
    x = estimate.x.reshape(len(places), -1)
    found = []
    for group in _joined(estimate.groups, x) if off_grid else estimate.groups:
        here, rows = places[list(group.columns)], x[list(group.columns)]
        total = rows.sum(axis=0)
        amplitude = total[0] if x.dtype.kind == "f" else np.sqrt(abs2(total).mean())
        # A column counts by its share of this source's waveform, and not by what it holds of a neighbour's.
        centre = np.average(here, weights=np.abs(rows @ total.conj()))
        found.append((here.min(), here.max(), centre, group.probability, amplitude))
    found.sort(key=lambda source: source[2])
    return dict(zip(("low", "high", "centre", "probability", "amplitude"), np.reshape(found, (-1, 5)).T, strict=True))


def pairs(true: Array, low: Array, centre: Array, high: Array, reach: float) -> dict[int, int]:
    """The source that each true one is found as, if any. It must lie within `reach` of that source's group."""
    distance = np.abs(true[:, None] - centre)
    is_near = (low - reach <= true[:, None]) & (true[:, None] <= high + reach)
    chosen = scipy.optimize.linear_sum_assignment(np.where(is_near, distance, 1 + distance.sum()))
    return {int(target): int(source) for target, source in zip(*chosen, strict=True) if is_near[target, source]}
