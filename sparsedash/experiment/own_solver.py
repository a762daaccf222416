"""Makes a solver of a plain function of (A, y, noise variance)."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np

from sparsedash.experiment.settings import methods
from sparsedash.method import Style
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.problem import Problem

_MARKERS = ("triangle-up", "star", "hexagon", "cross")


def _as_solver(function: Callable[..., Any], name: str, marker: str, model: str) -> Solver:
    def compute(problem: Problem) -> Solution:
        A, estimates = problem.matrix.A, []
        for snapshots, noise_var in zip(problem.Y, problem.noise_var[:, 0].tolist(), strict=True):
            for y in np.atleast_2d(snapshots):
                estimates.append(np.ravel(function(A.copy(), y.copy(), noise_var)))
                if len(estimates[-1]) != A.shape[1]:
                    raise ValueError(f"{name} must return {A.shape[1]} numbers, but returned {len(estimates[-1])}")
        solution = Solution.direct(np.reshape(estimates, (len(problem.Y), -1)) + 0.0)
        return replace(solution, x=solution.x.reshape(problem.blank().shape))

    return Solver(
        key=name,
        label=name,
        summary="Your own function.",
        supplied_by_user=True,
        model=model,
        style=Style("green", marker=marker),
        compute=compute,
        seconds=_seconds,
        declines=lambda point: None if point.get("target", "x") == "x" else "it estimates only x",
        # Nothing can tell whether the function, or what it calls, has changed since the last run.
        private=True,
    )


def as_solvers(functions: Iterable[Callable[..., Any]], model: str = "sparse") -> tuple[Solver, ...]:
    """Each is called once per trial, with copies, and is told nothing else. NaN in an answer is a failed run."""
    solvers: dict[str, Solver] = {}
    for function, marker in zip(functions, cycle(_MARKERS), strict=False):
        name = re.sub(r"[^\w-]", "", getattr(function, "__name__", "own")).lower()
        while name in solvers or name in methods():
            name = f"own-{name}"
        solvers[name] = _as_solver(function, name, marker, model)
    return tuple(solvers.values())


def _seconds(point: Any) -> float:
    return float(1e-3 + 1e-7 * point["N"] * point["M"])
