"""The studies that ship with the package. Only the entry points choose them; the rest is handed a Library."""

from functools import cache
from pathlib import Path

from sparsedash.study.files.reading import read_study
from sparsedash.study.library import Library, library_of

FOLDER = Path(__file__).parents[1] / "studies"


@cache
def built_in() -> Library:
    return library_of([read_study(FOLDER / name / "study.md", is_built_in=True) for name in ("thesis", "slides")])
