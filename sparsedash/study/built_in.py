"""The studies that the site shows unless it is handed others. Only the interfaces' entry points choose them."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from sparsedash.study.catalogue import claims, departures, evidence, lessons, printed, slides, thesis
from sparsedash.study.library import Library, Topic


def _topics(name: str) -> list[Topic]:
    text = (Path(__file__).parent / "catalogue" / name).read_text(encoding="utf-8")
    parts = (part.partition("\n") for part in re.split(r"^## ", text, flags=re.MULTILINE)[1:])
    return [Topic(heading, body) for heading, _, body in parts]


@cache
def built_in() -> Library:
    slips = "Recomputing a thesis turns up small slips and unstated choices. Each link draws the evidence live."
    sections = thesis.THESIS | slides.SLIDES | printed.PRINTED
    return Library(
        sections,
        lessons.LESSONS,
        (*claims.CLAIMS, *(replace(claim, listed=False) for claim in evidence.EVIDENCE)),
        (
            *_topics("thesis.md"),
            Topic("Where we depart from the printed text", slips, departures.FROM_THESIS),
            *_topics("slides.md"),
            Topic("Where we depart from the slides", "", departures.FROM_SLIDES),
        ),
        "Equation numbers are those of the thesis.",
        sections["Chapter 3: two priors, two bounds"][0],
        (thesis.SOURCE, slides.SOURCE),
        ("Alhowaish (2019)", "Prasad (2012)"),
    )
