"""A sweep: its points, and the cells that they need. The page, the CLI and Python all build this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sparsedash.bounds.base import Bound
from sparsedash.experiment.cell import Cell, Demand, merged
from sparsedash.experiment.models import SignalModel, model_of
from sparsedash.experiment.settings import SWEEPABLE, methods, resolve, scaled, sizes_at
from sparsedash.method import Method
from sparsedash.params import Values, split
from sparsedash.solvers.base import Solver

_MOST_POINTS = 1000
_GRIDS = {
    "nu": (2.01, 2.05, 2.2, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0),
    "tau": (0.6, 0.8, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0),
    "T": (1, 2, 5, 10, 20, 50, 100),
}
_LENGTHS = (10, 20, 50, 100, 150, 200, 350, 500, 750, 1000)


def usual_values(axis: str, settings: Values) -> list[Any]:
    """The grid of an axis. Past N = 200 the cost climbs steeply, so N goes only as far as needed."""
    N, M, L = settings["N"], settings["M"], settings["L"]
    if axis == "snr":
        return [float(snr) for snr in range(-10, 41, 5)]
    if axis in _GRIDS:
        return list(_GRIDS[axis])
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
    extra: tuple[Solver, ...] = ()
    """Solvers from outside the registry."""
    make_cell: Callable[[Method, Values], Cell] | None = None
    """In place of the model's own cells."""

    @classmethod
    def through(cls, settings: Values, values: Sequence[float] = ()) -> "Sweep":
        """`values` of the swept setting, or its usual grid, and the cursor. Against N, M/N and L/N are kept."""
        axis = settings["sweep"]
        points = []
        for value in sorted({*(values or usual_values(axis, settings)), settings[axis]}):
            sizes = sizes_at(value, settings) if axis == "N" and value != settings["N"] else {}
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

    @property
    def model(self) -> SignalModel:
        return model_of(self.settings)

    @cached_property
    def methods(self) -> list[Method]:
        """Those chosen, without the bounds on something other than what is estimated."""
        chosen = (*self.extra, *(methods()[key] for key in self.settings["methods"]))
        return [m for m in chosen if not isinstance(m, Bound) or m.target == self.settings["target"]]

    @cached_property
    def solvers(self) -> list[Solver]:
        return [method for method in self.methods if isinstance(method, Solver)]

    @cached_property
    def outline(self) -> set[int]:
        """Every other point, and the last. They are computed first, and a curve shows once it has them.

        The cursor is left out, so that moving it never takes a curve away.
        """
        others = [number for number, point in enumerate(self.points) if point != self.settings] or [0]
        return {*others[::2], others[-1]}

    @cached_property
    def cells(self) -> dict[tuple[str, int], Cell]:
        """By method key and point number. Solvers bring the bounds that their MSE, penalty and loss need."""
        cells, known = {}, methods()
        for number, point in enumerate(self.points):
            floor = self.model.floor(point) or ()
            implied = [(self.model.loss_bound(point), self.model.own_bound(s, point), *floor[:1]) for s in self.solvers]
            for method in (*self.methods, *(known[key] for keys in implied for key in keys)):
                if (method.key, number) not in cells and not method.declines(point):
                    cells[method.key, number] = (self.make_cell or self.model.cell.at)(method, point)
        # The scheduler takes the first run of each solver here as what its curve needs in order to show.
        order = list(dict.fromkeys([*(method.key for method in self.methods), *known]))
        early = {*self.outline, self.points.index(self.settings)}
        return dict(sorted(cells.items(), key=lambda item: (item[0][1] not in early, order.index(item[0][0]))))

    @cached_property
    def demand(self) -> Demand:
        trials = {cell: self.points[number]["trials"] for (_, number), cell in self.cells.items()}
        return merged({cell: 1 if cell.is_single else count for cell, count in trials.items()})
