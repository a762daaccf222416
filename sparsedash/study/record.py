"""A study: its title, and its text and blocks in the author's order."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sparsedash.study.exhibit import Exhibit


@dataclass(frozen=True)
class Text:
    markdown: str


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    parts: tuple[Any, ...]
    """Text, exhibits, and whatever other kinds of block make."""
    path: Path
    header: dict[str, Any] = field(default_factory=dict)
    """Its `study` block."""
    files: frozenset[Path] = frozenset()
    """All that it was read from: itself, its matrices, its code, and the files beside it that the code imports."""
    blocks: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By an exhibit's id, the keys of its block, with those that it inherits."""

    def all[Part](self, kind: type[Part]) -> list[Part]:
        return [part for part in self.parts if isinstance(part, kind)]

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return {exhibit.id: exhibit for exhibit in self.all(Exhibit)}
