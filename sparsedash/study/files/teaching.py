"""The `claim`, `lesson` and `departure` blocks."""

import math
from dataclasses import fields, replace
from itertools import pairwise

from sparsedash.params import Number
from sparsedash.study.claim import Claim, Departure
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import ClaimFigure, Explore
from sparsedash.study.files import keys
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.sentences import is_function, sentence_of
from sparsedash.study.files.viewed import KEYS, exhibit_of
from sparsedash.study.lesson import Lesson


def claim_of(fence: Fence) -> ClaimFigure:
    fence.allow_only(("id", "question", "settings", "answer", "listed"))
    keys.require(fence, "question", "answer")
    if not isinstance(listed := fence.values.get("listed", True), bool):
        raise fence.error("listed must be true or false", "listed")
    explore = Explore()
    known = {name: parameter for name, parameter in explore.parameters().items() if name not in ("view", "claim")}
    settings = keys.settings(fence, "settings", known)
    with keys.blaming(fence, "settings"):
        explore.resolve(settings)
    claim = Claim(keys.id_of(fence), keys.words(fence, "question"), settings, sentence_of(fence, "answer"), listed)
    return ClaimFigure.of(claim)


def _slider(fence: Fence, exhibit: Exhibit) -> Number:
    """The dashboard's slider, which stops at the same places."""
    sliders = [(exhibit.parameters()[name], stops) for name, stops in exhibit.sliders.items()]
    if len(sliders) != 1 or not isinstance(number := sliders[0][0], Number) or len(stops := sliders[0][1]) < 2:
        raise fence.error("a lesson has one slider, of numbers, such as { L = [2, 4, 6] }", "sliders")
    steps = {round(math.log10(high / low) if number.log else high - low, 6) for low, high in pairwise(stops)}
    if len(steps) > 1:
        raise fence.error("a lesson's stops must be evenly spaced, and include its own value", "sliders")
    return replace(number, page_limits=(stops[0], stops[-1]), step=steps.pop())


def lesson_of(fence: Fence) -> Lesson:
    fence.allow_only((*KEYS, "answer"))
    keys.require(fence, "title", "kind", "sliders", "answer")
    exhibit, answer = exhibit_of(fence, "Lesson"), keys.words(fence, "answer")
    slider = _slider(fence, exhibit)
    common = vars(replace(exhibit, controls=(slider.name,)))
    return Lesson(**common, slider=slider, explanation=sentence_of(fence, "answer") if is_function(answer) else answer)


def departure_of(fence: Fence) -> Departure:
    names = [field.name for field in fields(Departure)]
    fence.allow_only(names)
    keys.require(fence, *names)
    return Departure(*(keys.words(fence, name) for name in names))
