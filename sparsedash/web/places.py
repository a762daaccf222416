"""Which exhibit an address shows. For a visitor's own data, that depends on their cookie and never on the link."""

from flask import current_app, request
from pydantic import BaseModel, Field

from sparsedash.params import Values
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.lecture import EXAMPLES
from sparsedash.study.library import Library
from sparsedash.web.links import write_link
from sparsedash.web.own.comparison import comparison_exhibit
from sparsedash.web.own.exhibits import SAMPLE, file_exhibit
from sparsedash.web.own.tags import draws_of
from sparsedash.web.own.uploads import Dataset, Uploads

YOUR_FILE, COMPARE = "data/upload", "data/compare"
COOKIES = {YOUR_FILE: "sparsedash-upload", COMPARE: "sparsedash-answers"}
"""By the page that shows the upload. A visitor has one of each, so answers do not replace A and y."""
NOT_FOUND = "There is no such page, or its upload has expired."
_DATA = {"data": file_exhibit(SAMPLE), **{f"data/{exhibit.id}": exhibit for exhibit in EXAMPLES}}


class Place(BaseModel):
    """An address as the browser sends it. That is user input, like a link."""

    path: str = Field("", max_length=200)
    query: str = Field(max_length=4000)
    sent: int = Field(0, ge=0, lt=2**53)


def own_token(path: str) -> str | None:
    return request.cookies.get(COOKIES[path]) if path in COOKIES else None


def upload_at(path: str) -> Dataset | None:
    uploads: Uploads = current_app.extensions["sparsedash"].uploads
    return uploads.find(own_token(path))


def why_outdated(path: str, mark: str | None) -> str | None:
    """Tabs share their cookies, so each says which upload it was laid out for. None if that is still the one."""
    dataset = upload_at(path)
    if not mark or (dataset and dataset.mark == mark):
        return None
    if dataset:
        return f"The upload that this tab showed has since been replaced by {dataset.title}."
    return "The upload that this tab showed has expired, or was deleted."


def answers_address(answers: Dataset | None, settings: Values | None = None) -> str:
    """Where these answers are drawn: the Your solver page, at the settings of their problems."""
    exhibit = comparison_exhibit(answers)
    return COMPARE + write_link({**(settings or exhibit.complete({})), **draws_of(answers)}, exhibit)


def exhibit_at(library: Library, path: str) -> Exhibit | None:
    if path == COMPARE:
        return comparison_exhibit(upload_at(path))
    if path == YOUR_FILE:
        dataset = upload_at(path)
        return file_exhibit(dataset) if dataset else None
    folder, _, key = path.partition("/")
    if folder == "figures":
        return library.exhibits.get(key)
    if folder == "lessons":
        return next((lesson for lesson in library.lessons if lesson.id == key), None)
    return {"": library.explore, "method": library.method_figure, **_DATA}.get(path)
