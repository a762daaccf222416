"""A sweep: its points, and the cells that they need. The page, the CLI and Python all build this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sparsedash.bounds import BOUNDS
from sparsedash.experiments.cell import Cell, Demand, merged
from sparsedash.experiments.settings import SWEEPABLE, methods, resolve, scaled
from sparsedash.method import Method
from sparsedash.params import Values, split
from sparsedash.solvers.base import Solver

_MOST_POINTS = 1000
_LENGTHS = (10, 20, 50, 100, 150, 200, 350, 500, 750, 1000)


def usual_values(axis: str, settings: Values) -> list[Any]:
    """The grid of an axis. Past N = 200 the cost climbs steeply, so N goes only as far as needed."""
    N, M, L = settings["N"], settings["M"], settings["L"]
    if axis == "snr":
        return [float(snr) for snr in range(-10, 41, 5)]
    if axis == "b":
        return [float(f"{digit}e{power}") for power in range(-6, 0) for digit in (1, 3)] + [1.0]
    if axis == "N":
        reach = 200 if N <= 200 else 500 if N <= 500 else 1000
        return [length for length in _LENGTHS if length <= reach]
    least, most = (L, N) if axis == "M" else (1, min(M, N))
    tenths = {scaled(most, tenth, 10) for tenth in range(1, 11)} | ({1} if axis == "L" else set())
    return sorted(value for value in tenths if value >= least)


@dataclass(frozen=True, eq=False)
class Sweep:
    settings: Values
    """The point at the cursor."""
    points: tuple[Values, ...]

    @classmethod
    def through(cls, settings: Values, values: Sequence[float] = ()) -> "Sweep":
        """`values` of the swept setting, or its usual grid, and the cursor. Against N, M/N and L/N are kept."""
        axis = settings["sweep"]
        points = []
        for value in sorted({*(values or usual_values(axis, settings)), settings[axis]}):
            sizes = {size: scaled(settings[size], value, settings["N"]) for size in "ML" if axis == "N"}
            points.append({**settings, **sizes, axis: value})
        return cls(settings, tuple(points))

    @classmethod
    def parse(cls, raw: Values) -> "Sweep":
        """From flags or keywords: the setting given as a list is swept."""
        given = {name: value for name, value in raw.items() if value is not None}
        lists = {p.name: split(given[p.name]) for p in SWEEPABLE if p.name in given}
        for name, values in lists.items():
            if not 0 < len(values) <= _MOST_POINTS:
                raise ValueError(f"{name} needs 1 to {_MOST_POINTS} values, not {len(values)}")
        swept = [name for name, values in lists.items() if len(values) > 1]
        if len(swept) > 1:
            raise ValueError(f"only one setting can be swept, but {' and '.join(swept)} are lists")
        given |= {name: values[0] for name, values in lists.items()}
        if not swept:
            settings = resolve(given)
            return cls(settings, (settings,)) if "snr" in given and "sweep" not in given else cls.through(settings)
        axis = swept[0]
        points = [resolve({"sweep": axis} | given | {axis: value}) for value in lists[axis]]
        if points[0]["sweep"] != axis:
            raise ValueError(f"sweep is {points[0]['sweep']}, but the list is given for {axis}")
        return cls(points[-1], tuple({point[axis]: point for point in points}.values()))

    @property
    def axis(self) -> str:
        return str(self.settings["sweep"])

    @cached_property
    def methods(self) -> list[Method]:
        known = methods()
        return [known[key] for key in self.settings["methods"]]

    @cached_property
    def solvers(self) -> list[Solver]:
        return [method for method in self.methods if isinstance(method, Solver)]

    @cached_property
    def cells(self) -> dict[tuple[str, int], Cell]:
        """By method key and point number. Solvers bring the bounds that their MSE, penalty and loss need."""
        implied = [BOUNDS[key] for solver in self.solvers for key in ("bcrb", "genie", solver.bound)]
        return {
            (method.key, number): Cell.at(method, point)
            for method in dict.fromkeys([*self.methods, *implied])
            for number, point in enumerate(self.points)
            if not method.declines(point)
        }

    @cached_property
    def demand(self) -> Demand:
        trials = {cell: self.points[number]["trials"] for (_, number), cell in self.cells.items()}
        return merged({cell: 1 if cell.is_single else count for cell, count in trials.items()})
