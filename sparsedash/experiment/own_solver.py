"""Makes solvers of plain functions of (A, y, noise variance), and gives methods the user's own names."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np

from sparsedash.experiment.own_file import origin_of
from sparsedash.experiment.own_function import OwnFunction
from sparsedash.experiment.settings import methods
from sparsedash.linalg.arrays import Array, as_columns
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Solver

_STYLES = (
    Style("green", marker="triangle-up"),
    Style("pink", marker="star"),
    Style("sky", marker="hexagon"),
    Style("purple", marker="cross"),
)


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnSolver(Solver):
    function: OwnFunction
    """Called directly on a user's own problem, where the estimate need not be an x."""


def as_numbers(answer: Any, name: str) -> Array:
    estimate = np.asarray(answer)
    if estimate.dtype.kind not in "biufc":
        raise ValueError(f"{name} must return an array of numbers, but returned {type(answer).__name__}")
    return estimate


def _as_snapshots(answer: Any, T: int, N: int, name: str) -> Array:
    estimate = as_numbers(answer, name)
    if T == 1 and estimate.size != N:
        raise ValueError(f"{name} must return {N} numbers, but returned {estimate.size}")
    if T > 1 and estimate.shape != (N, T):
        raise ValueError(f"{name} must return an array of {N}×{T}, one column a snapshot, not shape {estimate.shape}")
    return estimate.reshape(N, T).T + 0.0


def _as_solver(function: Callable[..., Any], name: str, style: Style) -> Solver:
    def compute(problem: Problem) -> Solution:
        estimates, seconds = [], []
        for Y, noise_var in zip(problem.Y, problem.noise_var.ravel().tolist(), strict=True):
            arguments, started = (problem.matrix.A.copy(), as_columns(Y), noise_var), time.process_time()
            answer = function(*arguments)
            seconds.append(time.process_time() - started)
            estimates.append(_as_snapshots(answer, problem.T, problem.matrix.N, name))
        return replace(Solution.direct(np.array(estimates)), seconds=np.array(seconds))

    return OwnSolver(
        function=OwnFunction(function, name, leading=3),
        key=name,
        label=name,
        summary="Your own function.",
        supplied_by_user=True,
        origin=origin_of(function),
        style=style,
        compute=compute,
        stand_in="omp",
    )


def as_solvers(functions: Iterable[Callable[..., Any]]) -> tuple[Solver, ...]:
    """Each is called once per trial, with copies, and is told nothing else. NaN in an answer is a failed run."""
    solvers: dict[str, Solver] = {}
    for function, style in zip(functions, cycle(_STYLES), strict=False):
        name = re.sub(r"[^\w-]", "", getattr(function, "__name__", "own")).lower()
        while name in solvers or name in methods():
            name = f"own-{name}"
        solvers[name] = _as_solver(function, name, style)
    return tuple(solvers.values())
