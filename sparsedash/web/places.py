"""Which exhibit an address shows. For a visitor's own data, that depends on their cookie and never on the link."""

from flask import current_app, request
from pydantic import BaseModel, Field

from sparsedash.catalogue.examples import EXAMPLES
from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.catalogue.explore import EXPLORE
from sparsedash.catalogue.index import EXHIBITS
from sparsedash.catalogue.lessons import LESSONS
from sparsedash.own.comparison import comparison_exhibit
from sparsedash.own.exhibits import SAMPLE, file_exhibit
from sparsedash.own.uploads import Uploads

COOKIE = "sparsedash-upload"
NOT_FOUND = "There is no such page, or its upload has expired."
_FIXED = {
    "data": file_exhibit(SAMPLE),
    "": EXPLORE,
    "method": EXHIBITS["thesis-3.1"],
    **{f"figures/{key}": exhibit for key, exhibit in EXHIBITS.items()},
    **{f"lessons/{lesson.id}": lesson for lesson in LESSONS},
    **{f"data/{exhibit.id}": exhibit for exhibit in EXAMPLES},
}


class Place(BaseModel):
    """An address as the browser sends it. That is user input, like a link."""

    path: str = Field("", max_length=200)
    query: str = Field(max_length=4000)
    sent: int = Field(0, ge=0, lt=2**53)


def _uploads() -> Uploads:
    store: Uploads = current_app.extensions["sparsedash"].uploads
    return store


def own_token() -> str | None:
    return request.cookies.get(COOKIE)


def exhibit_at(path: str) -> Exhibit | None:
    if path == "data/compare":
        return comparison_exhibit(_uploads().find(own_token()))
    if path == "data/upload":
        dataset = _uploads().find(own_token())
        return file_exhibit(dataset) if dataset else None
    return _FIXED.get(path)
