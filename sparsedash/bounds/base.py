"""The record of a bound or a prediction, and the conditions that several share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sparsedash.method import Method
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.scenario import Scenario


class Sampled(NamedTuple):
    """A value that is a Monte Carlo mean."""

    value: float
    standard_error: float


def as_sampled(value: float | Sampled) -> Sampled:
    return value if isinstance(value, Sampled) else Sampled(value, 0)


@dataclass(frozen=True, kw_only=True, eq=False)
class Bound(Method):
    """`compute` takes a Scenario. It returns a total MSE for one snapshot, linear: a float, `Sampled`, or inf."""

    target: str = "x"
    holds_for: str = "any estimator"
    needs_L: bool = True
    caveat: str = ""
    """Why a solver can lie under it. Empty for a bound that holds for every estimator."""


Condition = tuple[Callable[[Scenario], bool], str]
"""What must hold, and the reason to give when it does not."""

SPARSE: Condition = (lambda s: s.L is not None, "it holds only for exactly sparse signals")
GAUSSIAN: Condition = (lambda s: isinstance(s.prior, GaussianSpikes), "it holds only for Gaussian amplitudes")
COMPLEX: Condition = (lambda s: s.is_complex, "it is derived for complex data only")
ONE_SNAPSHOT: Condition = (lambda s: s.T == 1, "it is derived for one snapshot")


def unless(*conditions: Condition) -> Callable[[Scenario], str | None]:
    """For `declines`: the reason of the first condition that fails."""
    return lambda scenario: next((reason for holds, reason in conditions if not holds(scenario)), None)


def sparse_case(scenario: Scenario) -> tuple[float, int]:
    """σ² and L."""
    assert scenario.L is not None
    return scenario.noise.variance, scenario.L
