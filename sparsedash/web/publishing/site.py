"""What there is to publish."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sparsedash.study.exhibit import Exhibit

SOURCE, INDEX = "assets/reader/published-source.js", "frames/index.js"
SCRIPTS = (SOURCE, INDEX)
"""The `scripts` of a page that has figures. Publishing adds these files itself."""


@dataclass(frozen=True)
class Site:
    pages: Mapping[str, str]
    """HTML by relative path, such as "figures/thesis-4.3/index.html"."""
    exhibits: Sequence[Exhibit]
    """All that the pages show. Each has an id of its own."""
    files: Mapping[str, Path | bytes] = field(default_factory=dict)
    """Further files to copy, by relative path."""
    depends_on: Mapping[str, str] = field(default_factory=dict)
    """For each exhibit's id, text that changes whenever its block or its files do. Built-in ones need none."""
