"""All exhibits, by section and by id."""

from sparsedash.experiment.task import Demand, merged
from sparsedash.params import TARGET, quote
from sparsedash.study.catalogue import printed, slides, thesis
from sparsedash.study.catalogue.examples import EXAMPLES
from sparsedash.study.catalogue.explore import EXPLORE, QUESTIONS, VIEWS
from sparsedash.study.catalogue.lessons import LESSONS
from sparsedash.study.exhibit import Exhibit

SOURCES = (thesis.SOURCE, slides.SOURCE)
SECTIONS = thesis.THESIS | slides.SLIDES | printed.PRINTED
EXHIBITS = {exhibit.id: exhibit for section in SECTIONS.values() for exhibit in section}


def find(exhibit_id: str) -> Exhibit:
    known = EXHIBITS | {exhibit.id: exhibit for exhibit in (EXPLORE, *EXAMPLES, *LESSONS)}
    if exhibit_id not in known:
        raise ValueError(f"there is no figure {quote(exhibit_id)}; `sparsedash figure --list` shows the ids")
    return known[exhibit_id]


def everything() -> Demand:
    """What a visitor can reach in one tap: each figure, lesson and question, and each view of Explore."""
    starts = [{"claim": key} for key in QUESTIONS] + [{"view": view} for view in VIEWS]
    starts += [{"model": "compressible", "target": target} for target in TARGET.options]
    views = [EXPLORE.open(EXPLORE.complete(given)) for given in starts]
    views += [exhibit.open(exhibit.complete({})) for exhibit in (*EXHIBITS.values(), *EXAMPLES)]
    views += [lesson.open(settings) for lesson in LESSONS for settings in lesson.positions()]
    return merged(*(view.demand for view in views))
