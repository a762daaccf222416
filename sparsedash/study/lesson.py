"""A guided lesson: a question, one slider, and an answer that stays hidden until it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from sparsedash.params import Number, Parameter, Values
from sparsedash.study.exhibit import Exhibit


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson(Exhibit):
    slider: Number
    """With few positions, so that all of them can be computed before a class."""
    explanation: str | Callable[[Values], str]
    """The answer, or how to work it out from the lesson's own settings."""

    @property
    def answer(self) -> str:
        return self.explanation if isinstance(self.explanation, str) else self.explanation(self.complete({}))

    def parameters(self) -> dict[str, Parameter]:
        return super().parameters() | {self.slider.name: self.slider}

    def rests_on(self, name: str) -> bool:
        return name != self.slider.name and super().rests_on(name)

    def positions(self) -> list[Values]:
        return [self.resolve({self.slider.name: stop}) for stop in self.sliders[self.slider.name]]
