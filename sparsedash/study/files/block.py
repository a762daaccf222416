"""The exhibit that a figure block makes. Only its sliders move, and only to their stops."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from sparsedash.params import Parameter, Values, parse_values
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.subjects import Borrowed, Subject
from sparsedash.study.views.base import View


@dataclass(frozen=True, eq=False)
class Block(Exhibit):
    subject: Subject = field(kw_only=True)
    movable: Mapping[str, Parameter] = field(kw_only=True)
    show: tuple[str, ...] = field(kw_only=True)

    def parameters(self) -> dict[str, Parameter]:
        return dict(self.movable)

    def complete(self, given: Values) -> dict[str, Any]:
        return {name: given.get(name, slider.default) for name, slider in self.movable.items()}

    def resolve(self, raw: Values) -> dict[str, Any]:
        return self.complete(parse_values(raw, self.movable))

    def states(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.sliders, values, strict=True)) for values in product(*self.sliders.values()))

    def title_at(self, settings: Values) -> str:
        """The author wrote the title and the caption for every stop. A borrowed figure's may be out of date."""
        if isinstance(self.subject, Borrowed) and self.title == self.subject.exhibit.title:
            return self.subject.exhibit.title_at(self.subject.resolve(self.complete(settings)))
        return super().title_at(settings).removesuffix(" (modified)")

    def rests_on(self, name: str) -> bool:
        return True

    def caption_at(self, settings: Values) -> str:
        if isinstance(self.subject, Borrowed) and self.caption and self.caption == self.subject.exhibit.caption:
            return self.subject.exhibit.caption_at(self.subject.resolve(self.complete(settings)))
        return self.caption

    def provenance(self, settings: Values | None = None) -> dict[str, list[str]]:
        return {}

    def open(self, settings: Values) -> View:
        return self.subject.open(self.complete(settings), self.show)
