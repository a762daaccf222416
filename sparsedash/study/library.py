"""What some studies put on the site: its figures, lessons, claims and Method page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sparsedash.experiment.task import Demand, merged
from sparsedash.params import TARGET, quote
from sparsedash.study.claim import Claim, Departure
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import VIEWS, ClaimFigure, Explore
from sparsedash.study.lecture import EXAMPLES
from sparsedash.study.lesson import Lesson
from sparsedash.study.record import Study, Text


@dataclass(frozen=True)
class Topic:
    """A section of the Method page."""

    heading: str
    markdown: str
    departures: tuple[Departure, ...] = ()


@dataclass(frozen=True, eq=False)
class Library:
    sections: Mapping[str, tuple[Exhibit, ...]] = field(default_factory=dict)
    """The figures and tables, by heading."""
    lessons: tuple[Lesson, ...] = ()
    claims: tuple[Claim, ...] = ()
    method: tuple[Topic, ...] = ()
    method_note: str = ""
    method_figure: Exhibit | None = None
    """These two open the Method page."""
    sources: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    """The sources in full, and by author and year."""

    @cached_property
    def exhibits(self) -> dict[str, Exhibit]:
        return {exhibit.id: exhibit for section in self.sections.values() for exhibit in section}

    @property
    def departures(self) -> tuple[Departure, ...]:
        return tuple(row for topic in self.method for row in topic.departures)

    @cached_property
    def explore(self) -> Explore:
        return Explore(claims={claim.key: claim for claim in self.claims})

    def find(self, exhibit_id: str) -> Exhibit:
        known = self.exhibits | {exhibit.id: exhibit for exhibit in (self.explore, *EXAMPLES, *self.lessons)}
        if exhibit_id not in known:
            raise ValueError(f"there is no figure {quote(exhibit_id)}; `sparsedash figure --list` shows the ids")
        return known[exhibit_id]

    def everything(self) -> Demand:
        """What a visitor can reach in one tap: each figure, lesson and question, and each view of Explore."""
        starts = [{"claim": claim.key} for claim in self.claims] + [{"view": view} for view in VIEWS]
        starts += [{"model": "compressible", "target": target} for target in TARGET.options]
        views = [self.explore.open(self.explore.complete(given)) for given in starts]
        views += [exhibit.open(exhibit.complete({})) for exhibit in (*self.exhibits.values(), *EXAMPLES)]
        views += [lesson.open(settings) for lesson in self.lessons for settings in lesson.positions()]
        return merged(*(view.demand for view in views))


def _sections(study: Study) -> Iterator[tuple[str, list[Any]]]:
    """Its parts under each second-level heading. Those before the first come under its title, less their text."""
    heading, parts = study.title, list[Any]()
    for part in study.parts:
        if not isinstance(part, Text):
            parts.append(part)
            continue
        text, *rest = re.split(r"^## (.*)\n?", part.markdown, flags=re.MULTILINE)
        parts += [] if heading is study.title else [text]
        for following, text in zip(rest[::2], rest[1::2], strict=True):
            yield heading, parts
            heading, parts = following.strip(), [text]
    yield heading, parts


def _by_id(studies: Sequence[Study]) -> dict[str, Exhibit]:
    found: dict[str, Exhibit] = {}
    for study in studies:
        if shared := sorted(found.keys() & study.exhibits):
            raise ValueError(f"{study.path}: another study has the id {quote(shared[0])} already")
        found |= study.exhibits
        if (name := study.header.get("method_figure")) and name not in study.exhibits:
            raise ValueError(f"{study.path}: its method_figure, {quote(name)}, is none of its figures")
    return found


def library_of(studies: Sequence[Study]) -> Library:
    """A section goes on the Figures page if it has figures, and on Method if it has departures or only text."""
    exhibits, sections, method = _by_id(studies), dict[str, tuple[Exhibit, ...]](), list[Topic]()
    for heading, parts in (section for study in studies for section in _sections(study)):
        shown = [part for part in parts if isinstance(part, Exhibit)]
        if figures := tuple(part for part in shown if not isinstance(part, Lesson | ClaimFigure)):
            sections[heading] = sections.get(heading, ()) + figures
        text = "\n\n".join(part for part in parts if isinstance(part, str)).strip()
        if (departures := tuple(part for part in parts if isinstance(part, Departure))) or (text and not shown):
            method.append(Topic(heading, text, departures))

    def stated(key: str) -> tuple[str, ...]:
        return tuple(" ".join(study.header[key].split()) for study in studies if study.header.get(key))

    return Library(
        sections,
        tuple(part for part in exhibits.values() if isinstance(part, Lesson)),
        tuple(part.claim for part in exhibits.values() if isinstance(part, ClaimFigure)),
        tuple(method),
        " ".join(stated("method_note")),
        next((exhibits[name] for name in stated("method_figure")), None),
        stated("source"),
        stated("credit"),
    )
