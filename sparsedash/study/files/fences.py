"""Splits a study file into its title, its text and its blocks, each with its line."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from sparsedash.study.record import Text


class StudyError(ValueError):
    def __init__(self, path: Path, line: int, cause: object) -> None:
        super().__init__(f"{path}:{line}: {' '.join(str(cause).split())}")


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

    def error(self, cause: object, key: str | None = None) -> StudyError:
        """At the line that sets `key`, or else at the opening fence."""
        found = re.search(rf"^\s*[\"']?{re.escape(key)}[\"']?\s*[=.]", self.source, re.MULTILINE) if key else None
        return StudyError(self.path, self.line + (1 + self.source.count("\n", 0, found.end()) if found else 0), cause)


def split(text: str, path: Path, kinds: Collection[str]) -> tuple[str, list[Text | Fence]]:
    """Fences of any other kind stay in the text, as code."""
    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    title, start, parts = "", 0, list[Text | Fence]()
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_title = token.type == "heading_open" and not title
        if token.level or not token.map or not (is_title or (token.type == "fence" and token.info.strip() in kinds)):
            continue
        parts.append(Text("\n".join(lines[start : token.map[0]])))
        line, start = token.map[0] + 1, token.map[1]
        if is_title and following:
            title = following.content
            continue
        try:
            values = tomllib.loads(token.content)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).partition(" (at ")
            within = re.match(r"line (\d+)", place)
            raise StudyError(path, line + int(within[1]) if within else start, cause) from None
        kind = token.info.strip()
        number = 1 + sum(isinstance(part, Fence) and part.kind == kind for part in parts)
        parts.append(Fence(kind, values, path, line, token.content, number))
    if not title:
        raise StudyError(path, 1, "a study needs a heading, such as “# My title”")
    parts.append(Text("\n".join(lines[start:])))
    return title, [part for part in parts if isinstance(part, Fence) or part.markdown.strip()]
