"""What some studies put on the site: its figures, lessons, claims and Method page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sparsedash.experiment.task import Demand, merged
from sparsedash.params import TARGET, quote
from sparsedash.study.claim import Claim, Departure
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import VIEWS, Explore
from sparsedash.study.lecture import EXAMPLES
from sparsedash.study.lesson import Lesson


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
