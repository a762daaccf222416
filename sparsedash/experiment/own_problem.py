"""A user's own generator of problems: `f(rng, settings...)` returns A, y, the noise variance and the truth."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Annotated, Any, NamedTuple, Self, get_args, get_origin

import numpy as np

from sparsedash.experiment.own_function import Argument, OwnFunction, chosen
from sparsedash.experiment.settings import parameters
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.params import Number, Parameter, Values, quote

SHARED = ("snr", "T", "N", "M", "L", "field", "condition")
"""Built-in settings that a generator may take. They keep their labels and limits."""
TROUBLES = ("failed", "unsettled", "poor_fit")
"""The ways in which a run can go wrong. Only our solvers on a user's problem are checked for a poor fit."""
ROW_NAMES = ("method", "snr_db", "note", *TROUBLES, "collapsed", "told", "trial", "iterations")
"""Columns that rows have on any problem."""
_KEYWORDS = ("A", "y", "truth", "problem", "metrics", "bounds", "workers", "cache", "progress", "seconds")


class Instance(NamedTuple):
    """One trial. A solver is handed the first three."""

    A: Array
    y: Array
    noise_var: float
    truth: Any


@dataclass(frozen=True, eq=False)
class _OwnNumber(Number):
    def parse(self, raw: Any) -> Any:
        """If the default is an int, whole values stay ints, so that they can be used as counts or indices."""
        value = super().parse(raw)
        return int(value) if isinstance(self.default, int) and value.is_integer() else value


@dataclass(frozen=True, eq=False)
class _OwnWord(Parameter):
    def parse(self, raw: Any) -> Any:
        is_switch = isinstance(self.default, bool)
        value = {"true": True, "false": False}.get(raw.lower(), raw) if is_switch and isinstance(raw, str) else raw
        if type(value) is not type(self.default):
            raise ValueError(f"{self.name} must be {'true or false' if is_switch else 'text'}, not {quote(raw)}")
        return value


def _words(argument: Argument) -> list[str]:
    """The label and the unit in `Annotated[float, "Separation", "°"]`."""
    hint = argument.annotation
    if isinstance(hint, str) and "Annotated[" in hint:  # As `from __future__ import annotations` leaves it.
        constants = (node.value for node in ast.walk(ast.parse(hint)) if isinstance(node, ast.Constant))
        return [each for each in constants if isinstance(each, str)]
    return [each for each in get_args(hint)[1:] if isinstance(each, str)] if get_origin(hint) is Annotated else []


def _setting(argument: Argument) -> Parameter | None:
    """The setting for one argument, or None if its default is not a number, text or a boolean."""
    name, default, known = argument.name, argument.default, parameters()
    label, unit, *_ = *(_words(argument) or [known[name].label if name in SHARED else name]), ""
    if name in SHARED:
        default = known[name].default if default in (Argument.empty, None) else known[name].parse(default)
        return replace(known[name], default=default, label=label, only_with=None)
    if name in (*known, *ROW_NAMES, *_KEYWORDS):
        raise ValueError(f"the problem cannot call a setting {quote(name)}, which has another meaning in a sweep")
    if default is Argument.empty:
        raise ValueError(f"the problem needs a default for {quote(name)}, which is not one of {', '.join(SHARED)}")
    if isinstance(default, bool | str):
        return _OwnWord(name, label, default, "")
    if not isinstance(default, Real):
        return None
    number = int(default) if isinstance(default, int | np.integer) else float(default)
    return _OwnNumber(name, label, number, "", (-math.inf, math.inf), unit=unit)


def _checked(answer: Any) -> Instance:
    if not isinstance(answer, tuple | list) or len(answer) != len(Instance._fields):
        raise ValueError("the problem must return four things: A, y, the noise variance and the truth")
    A, y, noise_var = map(np.asarray, answer[:3])
    for name, array in (("A", A), ("y", y)):
        if array.dtype.kind not in "biufc" or not np.isfinite(array).all():
            raise ValueError(f"the problem's {name} must be an array of finite numbers")
    if A.ndim != 2 or y.ndim not in (1, 2) or len(y) != len(A):
        raise ValueError(
            f"the problem's A must be M×N and its y M or M×T, but their shapes are {A.shape} and {y.shape}"
        )
    if noise_var.shape or noise_var.dtype.kind not in "iuf" or not 0 <= noise_var < math.inf:
        raise ValueError(f"the problem's noise variance must be one number from 0 up, not {quote(answer[2])}")
    return Instance(A, y, float(noise_var), answer[3])


@dataclass(frozen=True, eq=False)
class OwnProblem:
    function: OwnFunction
    parameters: Mapping[str, Parameter]
    """The settings that it takes."""

    @classmethod
    def of(cls, generator: Any) -> Self:
        if not callable(generator):
            raise ValueError(f"problem must be a function of (rng, settings...), not {quote(generator)}")
        function = OwnFunction(generator, "the problem", leading=1)
        settings = map(_setting, function.arguments().values())
        return cls(function, {setting.name: setting for setting in settings if setting})

    def identity(self, point: Values) -> object:
        return self.function.identity, chosen(self.parameters, point), point["seed"]

    def draw(self, point: Values, trial: int) -> Instance:
        """The stream depends on the seed and the trial alone, so every method and every point gets the same one."""
        rng = stream(point["seed"], Purpose.SIGNAL, trial)
        return _checked(self.function(rng, **chosen(self.parameters, point)))

    def __str__(self) -> str:
        return str(getattr(self.function.function, "__name__", "own"))
