"""How a mistake in a study file is told."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from sparsedash.params import quote


class StudyError(ValueError):
    files: frozenset[Path] = frozenset()
    """The files named up to the mistake, since saving any of them may mend it."""

    def __init__(self, path: Path, line: int, cause: object) -> None:
        super().__init__(f"{path}:{line}: {' '.join(str(cause).split())}")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    lowered = {name.lower(): name for name in known}
    return next((lowered[match] for match in get_close_matches(word.lower(), lowered, 1, cutoff)), None)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    names = list(dict.fromkeys(known))
    match = nearest(word, names)
    hint = f"did you mean {quote(match)}?" if match else f"expected one of {', '.join(names)}"
    return f"unknown {what} {quote(word)}; {hint}"


def first_named(error: Exception, keys: Iterable[str]) -> str | None:
    """The key that a message speaks of first. The article "a" is none."""
    text = re.sub(r"\ba (?!must|=|has|does)", "", str(error))
    # A message about one bound or one metric is about the key `bounds` or `metrics`.
    words = {key: re.escape(key) + "?" * key.endswith("s") for key in sorted(keys, key=len)}
    places = {
        key: found.start() for key, word in words.items() if (found := re.search(rf"(?<![\w-]){word}(?![\w-])", text))
    }
    return min(places, key=places.__getitem__, default=None)
