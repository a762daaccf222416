"""The tag of a problems file, which ties a visitor's answers to the settings that made the draws.

It is a checksum and then the settings, as plain numbers, so that any language can copy it into the answers.
"""

import json
import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from sparsedash import params
from sparsedash.linalg.arrays import Array
from sparsedash.params import Values
from sparsedash.study.exhibit import Exhibit
from sparsedash.web.own.uploads import Dataset

_DRAWS = ("N", "M", "field", "seed", "matrix", "condition", "L", "trials")
_OPTIONS = {choice.name: list(choice.options) for choice in (params.FIELD, params.MATRIX)}
"""A choice goes by its place. Stored answers rely on the order of both of these."""
_FILE = "draws.json"


def draws_in(settings: Values) -> dict[str, Any]:
    return {name: settings[name] for name in _DRAWS}


def tag_for(settings: Values) -> Array:
    draws = draws_in(settings)
    numbers = [_OPTIONS[name].index(value) if name in _OPTIONS else value for name, value in draws.items()]
    return np.array([zlib.crc32(repr(list(draws.values())).encode()), *numbers], float)


def _tag(answers: Dataset) -> list[float]:
    return answers.load(["tag"])["tag"].flat[: 1 + len(_DRAWS)].real.tolist() if "tag" in answers.shapes else []


def is_tag_of(answers: Dataset, settings: Values) -> bool:
    return _tag(answers)[:1] == [tag_for(settings)[0]]


def remember_draws(answers: Dataset, on_page: Values, exhibit: Exhibit) -> None:
    """Note the settings that new answers are for. A tag that is only a checksum may fit the page's, or their shape."""
    told = dict(zip(_DRAWS, _tag(answers)[1:], strict=False))
    sizes = dict(zip(("N", "trials"), answers.shapes["estimates"], strict=False))
    for numbers, others in ((told, {}), ({}, draws_in(on_page)), (sizes, {})):
        with suppress(ValueError, IndexError, OverflowError):
            given = {name: _OPTIONS[name][int(value)] if name in _OPTIONS else value for name, value in numbers.items()}
            if is_tag_of(answers, settings := exhibit.resolve(given | others)):
                (answers.folder / _FILE).write_text(json.dumps(draws_in(settings)))
                return


def draws_of(answers: Dataset | None) -> dict[str, Any]:
    """Empty if they are not known."""
    with suppress(FileNotFoundError):
        return json.loads((answers.folder / _FILE).read_text()) if answers else {}
    return {}
