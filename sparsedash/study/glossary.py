"""The terms of `glossary.md`, which the manual links to and the Method page shows."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sparsedash.params import split

_ENTRY = re.compile(r"^## (.+)\n(?:<!-- (.+) -->\n)?((?:.+\n)+)", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    name: str
    definition: str
    """Plain text. Its first sentence stands alone, as a link's tooltip."""
    words: tuple[str, ...]
    """The spellings that become links in a page's sentences."""
    setting: str
    """The setting whose slider links to it, if any."""


def _term(name: str, comment: str, text: str) -> Term:
    """`comment` is such as "words: trials, trial; setting: trials"."""
    marks = dict(part.split(": ") for part in comment.split("; ") if part)
    return Term(name, " ".join(text.split()), tuple(split(marks.get("words", ""))), marks.get("setting", ""))


@cache
def terms() -> tuple[Term, ...]:
    text = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    return tuple(_term(*entry) for entry in _ENTRY.findall(text))
