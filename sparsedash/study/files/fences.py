"""Splits a study file into its title, its text and its blocks, each with its line."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sparsedash.experiment.own_file import UNGUARDED, Guard
from sparsedash.params import quote
from sparsedash.study.files.mistakes import StudyError, nearest, unknown
from sparsedash.study.record import Text

_NEAR_MISS = 0.82
"""How like a kind of block the name of a fence must be, to be taken for a slip and not for a language."""
_LONG_TEXT = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)


@dataclass(frozen=True)
class Fence:
    """A fenced block of TOML."""

    kind: str
    values: dict[str, Any]
    path: Path
    line: int
    """Of its opening fence, counted from 1."""
    source: str
    number: int
    """Among the blocks of its kind, counted from 1."""
    files: set[Path] = field(default_factory=set)
    """Those that it names, as they are met."""
    guard: Guard = UNGUARDED
    """For the functions that it names."""

    def error(self, cause: object, key: str | None = None, entry: str | None = None) -> StudyError:
        """At the line that sets `key`, or has its `entry`, or else at the opening fence."""
        source = _LONG_TEXT.sub(lambda text: "\n" * text[0].count("\n"), self.source)
        found = re.search(rf"^[ \t\[\"']*{re.escape(key)}[\"' \t]*[=.\]]", source, re.MULTILINE) if key else None
        if found and entry:
            found = re.compile(rf"(?<![\w-]){re.escape(entry)}(?![\w-])").search(source, found.end()) or found
        return StudyError(self.path, self.line + (1 + source.count("\n", 0, found.end()) if found else 0), cause)

    def text(self, key: str, default: str = "") -> str:
        if not isinstance(value := self.values.get(key, default), str):
            raise self.error(f"{key} must be text in quotes, not {quote(value)}", key)
        return value

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(unknown("key", key, keys), key)


def _check_fence(token: Token, path: Path, kinds: Collection[str]) -> None:
    """Refuses what would silently turn a block into text."""
    assert token.map
    (first, end), info = token.map, token.info.strip()
    # An open fence runs on to the closing fence of the next block, or to the end of the file.
    inner = re.findall(rf"^ {{0,3}}{token.markup}+ *(\w+) *$", token.content, re.MULTILINE)
    if end - first < token.content.count("\n") + 2 or any(info in kinds or name in kinds for name in inner):
        raise StudyError(path, first + 1, f"this block is never closed; end it with a line of {token.markup}")
    if info in kinds and token.level:
        raise StudyError(path, first + 1, f"a {info} block cannot be inside a list or a quotation")
    if info not in kinds and (meant := nearest(next(iter(re.findall(r"\w+", info)), ""), kinds, _NEAR_MISS)):
        raise StudyError(path, first + 1, f"unknown block {quote(info)}; did you mean {token.markup}{meant}?")


def _values(token: Token, path: Path, line: int) -> dict[str, Any]:
    try:
        return tomllib.loads(token.content)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        within, lines = re.match(r"line (\d+)", place), token.content.rstrip().split("\n")
        number = min(int(within[1]), len(lines)) if within else len(lines)
        if cause == "Unclosed array":
            while number > 1 and not re.search(r"= *\[", "".join(lines[number - 1 : number]).rpartition("]")[2]):
                number -= 1
        hints = {
            "Invalid value": "text goes in quotes, and a list in [brackets]",
            "Cannot overwrite a value": "a key is given twice",
            "Unescaped '\\' in a string": "put text with a backslash in 'single quotes'",
        }
        hint = f"; {hints[cause]}" if cause in hints else ""
        raise StudyError(path, line + number, f"not valid TOML: {cause[:1].lower()}{cause[1:]}{hint}") from None


def split(text: str, path: Path, kinds: Collection[str]) -> tuple[str, list[Text | Fence]]:
    """Fences of any other kind stay in the text, as code."""
    lines, tokens = text.split("\n"), MarkdownIt().parse(text + "\n")
    title, start, parts = "", 0, list[Text | Fence]()
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_title, kind = token.type == "heading_open" and not title, token.info.strip()
        if token.type == "fence":
            _check_fence(token, path, kinds)
        if token.level or not token.map or not (is_title or (token.type == "fence" and kind in kinds)):
            continue
        parts.append(Text("\n".join(lines[start : token.map[0]])))
        line, start = token.map[0] + 1, token.map[1]
        if is_title and following:
            title = following.content
            continue
        number = 1 + sum(isinstance(part, Fence) and part.kind == kind for part in parts)
        parts.append(Fence(kind, _values(token, path, line), path, line, token.content, number))
    if not title:
        raise StudyError(path, 1, "a study needs a heading, such as “# My title”")
    parts.append(Text("\n".join(lines[start:])))
    return title, [part for part in parts if isinstance(part, Fence) or part.markdown.strip()]
