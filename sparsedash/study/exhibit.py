"""The record of a figure or a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sparsedash.experiment.settings import checked, scaled, unusual, with_defaults
from sparsedash.params import Parameter, Values, parse_values, spell
from sparsedash.study.views.base import View

_SAMPLING = ("trials", "precision_db", "seed", "scale", "limit")
"""They change how a result is measured or what it is set beside, and not what a caption says of it."""


def _equations(settings: Values) -> list[str]:
    return [f"{name} = {_spelled(value)}" for name, value in settings.items()]


def _spelled(value: Any) -> str:
    return "auto" if value is None else spell(value)


@dataclass(frozen=True, eq=False)
class Exhibit:
    id: str
    label: str
    """Its number in the source, such as "Figure 4.3"."""
    title: str
    kind: type[View]
    caption: str = ""
    """Why it looks as it does, at its own settings."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Passed to `kind`."""
    stated: Values = field(default_factory=dict)
    assumed: Values = field(default_factory=dict)
    """Settings that the source gives, and those it leaves to us."""
    assumptions: tuple[str, ...] = ()
    """What else we assume, in words."""
    controls: tuple[str, ...] = ()
    """The settings that its page offers. Left empty, all that its kind has."""
    explore: Values | None = None
    """How Open in Explore differs from the figure's own settings. None if Explore has no counterpart."""
    shortcuts: Mapping[str, str] = field(default_factory=dict)
    """Buttons that change several settings at once: label and query."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Related addresses within the site, by label."""
    sliders: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """The values that each slider stops at in a study's page, and so the states that are published."""
    study: str = ""
    """The name of its study's file, unless that ships with the package."""

    locked: ClassVar[tuple[str, ...]] = ("model", "target", "sweep", "across")
    """They make it the figure that it is: its grid and its series are laid out for them."""

    @property
    def original(self) -> Exhibit:
        """The exhibit that `sparsedash figure` knows it by."""
        return self

    def parameters(self) -> dict[str, Parameter]:
        return self.kind.parameters()

    def base(self, given: Values) -> Values:
        return {**self.assumed, **self.stated}

    def complete(self, given: Values) -> dict[str, Any]:
        """Every setting, from some parsed ones. Given N alone, M and L keep their ratios to it."""
        known = self.parameters()
        chosen = dict(self.base(given))
        if "N" in given and "N" in chosen:
            chosen |= {size: scaled(chosen[size], given["N"], chosen["N"]) for size in "ML" if size in chosen}
        chosen |= {name: value for name, value in given.items() if name not in self.locked}
        chosen |= {"model": chosen.get("model", "sparse")} if self.locked and "model" in known else {}
        filled = with_defaults(chosen) if "model" in known else chosen
        return {name: filled.get(name, parameter.default) for name, parameter in known.items()}

    def resolve(self, raw: Values) -> dict[str, Any]:
        """As `complete`, from flags or keywords; a bad one raises ValueError."""
        given = parse_values(raw, self.parameters())
        settings = self.complete(given)
        return checked(settings, given) if "model" in settings else settings

    def changes(self, settings: Values) -> dict[str, Any]:
        """The settings that differ from its own."""
        return unusual(settings, self.complete)

    def replaced(self, settings: Values) -> dict[str, Any]:
        """Its own values of the settings that have been changed."""
        return {name: value for name, value in self.complete({}).items() if settings.get(name, value) != value}

    def rests_on(self, name: str) -> bool:
        """Whether its words were written for one value of a setting: those it names, or any if Explore can open it."""
        return name not in _SAMPLING and (self.explore is not None or name in self.base({}))

    def _outdated(self, settings: Values) -> dict[str, Any]:
        return {name: value for name, value in self.replaced(settings).items() if self.rests_on(name)}

    def title_at(self, settings: Values) -> str:
        """A value that the title quotes, as in "at N = 10", follows its setting."""
        title, outdated = self.title, self._outdated(settings)
        for name in outdated:
            title = re.sub(rf"\b{name} = [^\s,]+", f"{name} = {_spelled(settings[name])}", title)
        return f"{title} (modified)" if outdated else title

    def name_at(self, settings: Values) -> str:
        return f"{self.label}: {self.title_at(settings)}"

    def caption_at(self, settings: Values) -> str:
        if outdated := ", ".join(_equations(self._outdated(settings))):
            return f"Written for {outdated}, not for the settings shown: “{self.caption}”"
        return self.caption

    def provenance(self, settings: Values | None = None) -> dict[str, list[str]]:
        """The settings in use, by default its own, under who chose them."""
        settings = settings or self.complete({})
        replaced = self.replaced(settings)

        def kept(own: Values, *unlisted: str | None) -> list[str]:
            left_out = {"methods", "model", "sweep", *unlisted, *replaced}
            return _equations({name: value for name, value in own.items() if name not in left_out})

        swept = self.complete({}).get("sweep") if "values" in self.options else None
        groups = {
            "Changed here": [f"{n} = {_spelled(settings[n])} (was {_spelled(own)})" for n, own in replaced.items()],
            "Stated in the source": kept(self.stated),
            "Assumed here": [*kept(self.assumed, swept), *self.assumptions],
        }
        return {heading: items for heading, items in groups.items() if items}

    def open(self, settings: Values) -> View:
        return self.kind(settings, **self.options)
