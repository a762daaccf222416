"""Which exhibit an address shows. For a visitor's own data, that depends on their cookie and never on the link."""

from flask import current_app, request

from sparsedash.catalogue.examples import EXAMPLES
from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.catalogue.explore import EXPLORE
from sparsedash.catalogue.index import EXHIBITS
from sparsedash.catalogue.lessons import LESSONS
from sparsedash.own.comparison import comparison_exhibit
from sparsedash.own.exhibits import file_exhibit, sample_arrays
from sparsedash.own.uploads import Dataset, Uploads

COOKIE = "sparsedash-upload"
_SAMPLE = "0" * 32
_FIXED = {
    "": EXPLORE,
    "method": EXHIBITS["thesis-3.1"],
    **{f"figures/{key}": exhibit for key, exhibit in EXHIBITS.items()},
    **{f"lessons/{lesson.id}": lesson for lesson in LESSONS},
    **{f"data/{exhibit.id}": exhibit for exhibit in EXAMPLES},
}


def uploads() -> Uploads:
    store: Uploads = current_app.extensions["sparsedash"].uploads
    return store


def own_token() -> str | None:
    token = request.cookies.get(COOKIE)
    return None if token == _SAMPLE else token


def _sample() -> Dataset:
    if dataset := uploads().find(_SAMPLE):
        return dataset
    folder = uploads().create("", _SAMPLE)
    Dataset.write(folder, "A few spikes", sample_arrays())
    return Dataset.read(folder)


def exhibit_at(path: str) -> Exhibit | None:
    if path == "data":
        return file_exhibit(_sample(), is_sample=True)
    if path == "data/compare":
        return comparison_exhibit(uploads().find(own_token()))
    if path == "data/upload":
        dataset = uploads().find(own_token())
        return file_exhibit(dataset, is_sample=False) if dataset else None
    return _FIXED.get(path)
