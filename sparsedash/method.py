"""What solvers and bounds have in common: a name, a look, the settings they read and a cost."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from sparsedash.params import Choice, Parameter, Values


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
    """Its arguments depend on the kind of method; each parameter in `reads` follows as a keyword."""
    model: str = "sparse"
    """The signal model that it belongs to."""
    summary: str = ""
    source: str = ""
    style: Style = Style()
    private: bool = False
    """Whether its results must stay out of the shared cache."""
    supplied_by_user: bool = False
    """Its faults are then shown as well as logged."""
    listed: bool = True
    """Whether the page offers it. The rest are reached through links."""
    reads: tuple[Parameter, ...] = ()
    """Settings beyond those of the model. Only these reach the method and its cache key."""
    seconds: Callable[[Values], float] = lambda point: 1e-3
    """Rough CPU time for one trial of a solver, or one value of a bound. It sizes blocks and estimates."""
    declines: Callable[[Values], str | None] = lambda point: None
    """Why the method cannot run at a point, if it cannot."""


def complex_only(point: Values) -> str | None:
    return None if point["field"] == "complex" else "it is derived for complex data only"


AnyMethod = TypeVar("AnyMethod", bound=Method)


def by_key(methods: Iterable[AnyMethod]) -> dict[str, AnyMethod]:
    registry: dict[str, AnyMethod] = {}
    for method in methods:
        if method.key in registry:
            raise ValueError(f"two methods have the key {method.key!r}")
        registry[method.key] = method
    return registry


def named(what: str, raw: Any, registry: dict[str, AnyMethod]) -> AnyMethod:
    """The method that a user's key stands for, or a ValueError that lists the keys."""
    if isinstance(raw, str) and raw in registry:
        return registry[raw]
    return registry[Choice(what, "", None, "", dict.fromkeys(registry, "")).parse(raw)]
