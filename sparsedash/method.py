"""What solvers and bounds have in common: a name, a look, the settings they read and a cost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sparsedash.model.scenario import Scenario
from sparsedash.params import Parameter, Values

_USUAL_PRODUCTS = 50
"""With A or Aᴴ, in a run of an iterative solver."""


def products(scenario: Scenario) -> float:
    """The work of a method that only multiplies by A."""
    return _USUAL_PRODUCTS * scenario.N * scenario.M * scenario.T


def factorisation(scenario: Scenario) -> float:
    """The work of a method that forms and factors a Gram matrix of A."""
    return products(scenario) + scenario.N * scenario.M * min(scenario.M, scenario.N)


@dataclass(frozen=True)
class Style:
    """`hue` names a colour of the theme; `dash` and `marker` are Plotly's names."""

    hue: str = "green"
    dash: str = "solid"
    marker: str = "triangle-up"


@dataclass(frozen=True, kw_only=True, eq=False)
class Method:
    key: str
    label: str
    compute: Callable[..., Any]
    """Takes a Problem or a Scenario, and then each parameter in `reads` as a keyword."""
    model: str = "sparse"
    """The signal model that it comes from. A bound holds only there, and a solver runs on either."""
    also_in: tuple[str, ...] = ()
    """Further models to which it belongs just as much."""
    summary: str = ""
    source: str = ""
    style: Style = Style()
    alias: str | None = None
    """The name that a user gave it for one sweep."""
    supplied_by_user: bool = False
    origin: str = ""
    """Tells a user's function from another of the same name, and from its own earlier text."""
    listed: bool = True
    """Whether the page offers it. The rest are reached through links."""
    reads: tuple[Parameter, ...] = ()
    """Settings beyond those of the scenario. Only these reach the method and its cache key."""
    work: Callable[[Scenario], float] = products
    """The order of its multiplications in one trial, or for one value of a bound."""
    declines: Callable[[Scenario], str | None] = lambda scenario: None
    """Why it cannot run in a scenario, or does not hold there."""

    @property
    def name(self) -> str:
        """In rows and charts."""
        return self.alias or self.key

    @property
    def models(self) -> tuple[str, ...]:
        return self.model, *self.also_in

    def options_at(self, settings: Values) -> Values:
        return {parameter.name: settings[parameter.name] for parameter in self.reads}
