"""Draws every frame of a chunk. It is a task, so that the pool draws as well as computes."""

import csv
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from plotly.io.json import to_json_plotly

from sparsedash.experiment.task import Samples, Task
from sparsedash.params import Values
from sparsedash.study.export import Export
from sparsedash.study.views.base import Drawing
from sparsedash.study.views.phase import Phase
from sparsedash.web.content import present
from sparsedash.web.publishing.grid import Chunk
from sparsedash.web.publishing.looks import canvases
from sparsedash.web.publishing.packing import pack
from sparsedash.web.screen import Screen


def _csv_parts(text: str) -> dict[str, Any]:
    """Splits the CSV at its `settings` column, since the rest is often the same for a whole chunk."""
    stamp = next(csv.DictReader(io.StringIO(text)))["settings"] or "\n"
    return {"pieces": text.split(stamp), "between": stamp}


@dataclass(frozen=True, repr=False)
class _Export(Export):
    """An export that reuses a drawing, so that a view with several panels is drawn for paper only once."""

    on_paper: Drawing

    @cached_property
    def drawing(self) -> Drawing:
        return self.on_paper


def _exported(export: Export) -> dict[str, Any]:
    try:
        numbers = {"csv": _csv_parts(export.to_bytes("csv").decode()), "rows": export.brief_rows}
    except ValueError as error:  # The panel is empty.
        return {"command": export.recipe(), "refusal": str(error)}
    return {"command": export.recipe(), "chart": export.panel.chart, **numbers}


@dataclass(frozen=True, eq=False)
class Frames(Task):
    chunk: Chunk
    samples: Mapping[str, Samples]

    label, work = "Drawing", 1
    supplied_by_user = True
    """Opening the view loads the author's files, and the author should be told the cause of any fault."""

    def identity(self) -> object:
        return self.chunk.grid.key, self.chunk.number

    def run(self, block: range) -> Samples:
        states = json.loads(to_json_plotly([self._drawn(state) for state in self.chunk.states]))
        return {"packed": np.frombuffer(pack(states), np.uint8)[np.newaxis]}

    def packed(self, samples: Mapping[str, Samples]) -> bytes:
        return samples[self.key]["packed"].tobytes()

    def _drawn(self, state: Values) -> dict[str, Any]:
        exhibit = self.chunk.grid.exhibit
        try:
            view = exhibit.open(settings := exhibit.resolve(state))
        except ValueError as error:
            return {"refusal": f"{error}."}
        if isinstance(view, Phase):
            view.invitation = ""  # A cell's own curves are not published.
        # The chunk's other states may have asked for more trials of the same task.
        samples = {
            task.key: {name: column[:units] for name, column in self.samples[task.key].items()}
            for task, units in view.demand.items()
            if task.key in self.samples
        }
        screen, frames = Screen(exhibit, view, settings, "", []), {}
        for name, canvas in canvases(view).items():
            frame = present(screen, replace(view.draw(samples, canvas), pending=[]))
            # Targets are addresses of the live site.
            frames[name] = {key: value for key, value in frame.items() if key != "targets"} | {"sizes": canvas.sizes}
        on_paper = Export(exhibit, view, samples, None).drawing
        exports = {name: _exported(_Export(exhibit, view, samples, name, on_paper)) for name in view.panel_names}
        return {"frames": frames, "exports": exports}
