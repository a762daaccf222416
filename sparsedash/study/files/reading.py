"""From a study file to a Study. Reading one runs the code that it names, so its path must never come from a visitor."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparsedash.study.files.fences import Fence, split
from sparsedash.study.files.figure import figure_of
from sparsedash.study.record import Study

FORMAT = 1
BLOCKS: dict[str, Callable[[Fence], Any]] = {"figure": figure_of}


def read_study(path: Path) -> Study:
    """A mistake raises ValueError, with its line."""
    title, parts = split(path.read_text(encoding="utf-8-sig"), path, {"study", *BLOCKS})
    header: dict[str, Any] = {}
    built = []
    for part in parts:
        if not isinstance(part, Fence):
            built.append(part)
        elif part.kind == "study":
            header |= part.values
            if header.get("format", FORMAT) != FORMAT:
                raise part.error(f"this version of sparsedash reads format {FORMAT}", "format")
        else:
            built.append(BLOCKS[part.kind](part))
    return Study(title, tuple(built), path, header)
