"""From a study file to a Study. Reading one runs the code that it names, so its path must never come from a visitor."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sparsedash.experiment.own_file import UNGUARDED, Guard
from sparsedash.params import quote
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.fences import Fence, split
from sparsedash.study.files.figure import figure_of
from sparsedash.study.files.keys import with_inherited
from sparsedash.study.files.mistakes import StudyError
from sparsedash.study.files.teaching import claim_of, departure_of, lesson_of
from sparsedash.study.record import Study

FORMAT = 1
HEADER_TEXTS = ("author", "description", "source", "credit", "method_note", "method_figure")
"""The keys of the `study` block, beside `format`."""
BLOCKS: dict[str, Callable[[Fence], Any]] = {
    "figure": figure_of,
    "claim": claim_of,
    "lesson": lesson_of,
    "departure": departure_of,
}


def _text_of(path: Path) -> str:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise StudyError(path, line, "this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    return re.sub(r"\r\n?", "\n", text)


def _header(fences: list[Fence]) -> dict[str, Any]:
    if not fences:
        return {}
    fence, *more = fences
    version = fence.values.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise fence.error(f"format must be a whole number, such as {FORMAT}, not {quote(version)}", "format")
    if version > FORMAT:
        raise fence.error(f"this study has format {version}, and this sparsedash reads {FORMAT}; upgrade it", "format")
    if more:
        raise more[0].error(f"there is a study block already, at line {fence.line}")
    fence.allow_only(("format", *HEADER_TEXTS))
    for key in HEADER_TEXTS:
        fence.text(key)
    return fence.values


def _built(parts: list[Any], file: str) -> tuple[tuple[Any, ...], dict[str, dict[str, Any]]]:
    """The parts, and the keys of each exhibit's block."""
    built: list[Any] = []
    lines: dict[str, int] = {}
    named: dict[str, dict[str, Fence]] = {kind: {} for kind in BLOCKS}
    for part in parts:
        if not isinstance(part, Fence):
            built.append(part)
        elif part.kind != "study":
            part = with_inherited(part, named[part.kind])
            made = BLOCKS[part.kind](part)
            built.append(replace(made, study=file) if isinstance(made, Exhibit) else made)
            if isinstance(made, Exhibit):
                named[part.kind][made.id] = part
            # An id names files too, and some file systems ignore case.
            if isinstance(made, Exhibit) and (first := lines.setdefault(made.id.lower(), part.line)) != part.line:
                raise part.error(f"the block at line {first} has the id {quote(made.id)} already", "id")
    return tuple(built), {name: fence.values for fences in named.values() for name, fence in fences.items()}


def read_study(path: Path, guard: Guard = UNGUARDED, is_built_in: bool = False) -> Study:
    """A mistake raises ValueError, with its line. The author's functions will be called under `guard`."""
    fences: list[Fence] = []

    def files() -> frozenset[Path]:
        return frozenset({path.resolve()}.union(*(fence.files for fence in fences)))

    try:
        title, parts = split(_text_of(path), path, {"study", *BLOCKS})
        parts = [replace(part, guard=guard) if isinstance(part, Fence) else part for part in parts]
        fences += [part for part in parts if isinstance(part, Fence)]
        # First, since a newer format would explain any other mistake.
        header = _header([fence for fence in fences if fence.kind == "study"])
        built, blocks = _built(parts, "" if is_built_in else path.name)
        return Study(title, built, path, header, files(), blocks)
    except StudyError as error:
        error.files = files()
        raise
