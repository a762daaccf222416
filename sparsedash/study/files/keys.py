"""Reads the keys of a block by their type. A wrong one is a mistake at its own line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sparsedash.params import Parameter, parse_values, quote
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.mistakes import unknown


@contextmanager
def blaming(fence: Fence, key: str | None, entry: str | None = None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise fence.error(error, key, entry) from None


def id_of(fence: Fence) -> str:
    name = fence.text("id", f"{fence.kind}-{fence.number}")
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]{0,78}[A-Za-z0-9])?", name, re.ASCII):
        raise fence.error(f"an id has only letters and digits, joined by - _ or ., so it cannot be {quote(name)}", "id")
    return name


def require(fence: Fence, *keys: str) -> None:
    if missing := next((key for key in keys if key not in fence.values), None):
        raise fence.error(f"this {fence.kind} block needs the key {quote(missing)}")


def words(fence: Fence, key: str) -> str:
    """As one line, however it is wrapped in the file."""
    return re.sub(r"\s*\n\s*", " ", fence.text(key)).strip()


def texts(fence: Fence, key: str) -> tuple[str, ...]:
    listed = fence.values.get(key, [])
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise fence.error(f"{key} must be a list of texts in quotes, not {quote(listed)}", key)
    return tuple(listed)


def table(fence: Fence, key: str) -> dict[str, Any]:
    if not isinstance(found := fence.values.get(key, {}), dict):
        raise fence.error(f"{key} must be a table, such as {{ name = value }}, not {quote(found)}", key)
    return found


def labelled(fence: Fence, key: str) -> dict[str, str]:
    for label, text in table(fence, key).items():
        if not isinstance(text, str):
            raise fence.error(f"{quote(label)} must be text in quotes, not {quote(text)}", key)
    return table(fence, key)


def settings(fence: Fence, key: str, known: Mapping[str, Parameter]) -> dict[str, Any]:
    parsed: dict[str, Any] = {}
    for name, value in table(fence, key).items():
        if name not in known:
            raise fence.error(unknown("setting", name, known), key, name)
        with blaming(fence, key, name):
            parsed |= parse_values({name: value}, known)
    return parsed


def with_inherited(fence: Fence, earlier: Mapping[str, Fence]) -> Fence:
    """A block that is `like` an earlier one has its keys, but for its id and label. Tables are merged."""
    if "like" not in fence.values:
        return fence
    if (name := fence.text("like")) not in earlier:
        raise fence.error(f"there is no {fence.kind} block with the id {quote(name)} above this one", "like")
    values = {key: value for key, value in earlier[name].values.items() if key not in ("id", "label")}
    for key, value in fence.values.items():
        are_tables = isinstance(value, dict) and isinstance(values.get(key), dict)
        values[key] = values[key] | value if are_tables else value
    del values["like"]
    return replace(fence, values=values)
