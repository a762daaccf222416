"""Explore as an exhibit: every setting is free, and one of them chooses the view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sparsedash.experiment.settings import parameters, with_limit
from sparsedash.params import Choice, Parameter, Values
from sparsedash.study.claim import Claim
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.base import View
from sparsedash.study.views.one_draw import DRAW, STEP, OneDraw
from sparsedash.study.views.phase import CELL_TRIALS, SUCCESS, Phase, solver_choice
from sparsedash.study.views.pinned import PIN, PinnedCurves

VIEWS: dict[str, type[View]] = {"curves": PinnedCurves, "draw": OneDraw, "phase": Phase}
VIEW = Choice(
    "view", "View", "curves", "What Explore shows.", {"curves": "Curves", "draw": "One draw", "phase": "Phase diagram"}
)


@dataclass(frozen=True, eq=False)
class Explore(Exhibit):
    id: str = "explore"
    label: str = "Explore"
    title: str = "How close does sparse recovery get to its bound?"
    kind: type[View] = PinnedCurves
    claims: Mapping[str, Claim] = field(default_factory=dict)

    locked = ()

    def parameters(self) -> dict[str, Parameter]:
        questions = {key: claim.question for key, claim in self.claims.items()}
        claim = Choice("claim", "Claim", None, "A question; it brings its own settings.", questions)
        own = (VIEW, PIN, claim, DRAW, STEP, solver_choice(), CELL_TRIALS, SUCCESS)
        return parameters() | {parameter.name: parameter for parameter in own}

    def base(self, given: Values) -> Values:
        return self.claims[given["claim"]].settings if given.get("claim") else {}

    def complete(self, given: Values) -> dict[str, Any]:
        """A claim's answer is worded for its own settings, so it lapses when any of them moves."""
        settings = super().complete(given)
        if settings["model"] != "sparse":
            settings["view"] = VIEW.default
        elif "methods" not in given and not given.get("claim"):
            settings = with_limit(settings)
        if settings["claim"] and settings != super().complete({"claim": settings["claim"]}):
            settings["claim"] = None
        return settings

    def question_at(self, settings: Values) -> str:
        return self.claims[settings["claim"]].question if settings["claim"] else self.title

    def open(self, settings: Values) -> View:
        if settings["claim"]:
            return PinnedCurves(settings, self.claims[settings["claim"]].answer)
        return VIEWS[settings["view"]](settings)


@dataclass(frozen=True, eq=False)
class ClaimFigure(Exhibit):
    """A claim as a figure in the text of its study. It has no settings to move."""

    claim: Claim = field(kw_only=True)

    @classmethod
    def of(cls, claim: Claim) -> ClaimFigure:
        return cls(claim.key, "Claim", claim.question, PinnedCurves, claim=claim)

    @property
    def _explore(self) -> Explore:
        return Explore(claims={self.claim.key: self.claim})

    @property
    def original(self) -> Exhibit:
        return self if self.study else self._explore

    def parameters(self) -> dict[str, Parameter]:
        return {}

    def open(self, settings: Values) -> View:
        return self._explore.open(self._explore.complete({"claim": self.claim.key}))
