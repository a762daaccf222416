"""Publishes a site: checks, an estimate, the build, and then the change of files."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from sparsedash.charts.text import duration, plural
from sparsedash.compute.batch import WORKERS
from sparsedash.web.publishing.building import build, start_workers
from sparsedash.web.publishing.estimate import estimate
from sparsedash.web.publishing.finished import Finished, key_of, open_finished
from sparsedash.web.publishing.folder import NO_JEKYLL, Folder
from sparsedash.web.publishing.grid import Chunk, Grid, check_size, count_states
from sparsedash.web.publishing.index import with_index
from sparsedash.web.publishing.packing import as_script
from sparsedash.web.publishing.site import Site

_OVERHEAD_SECONDS = 2
"""For the pool to load what draws, and to write the files."""


@dataclass(frozen=True)
class Published:
    folder: Path
    states: int
    drawn: int
    """The states that this run made. The others were left by earlier runs."""
    size: int
    """In bytes."""

    def __str__(self) -> str:
        return (
            f"Published {plural(self.states, 'state')} in {self.size / 1e6:.1f} MB. Open {self.folder / 'index.html'}"
        )


def _say(progress: bool, text: str) -> None:
    if progress:
        print(text, file=sys.stderr, flush=True)


def _make(missing: Mapping[Grid, Sequence[Chunk]], finished: Finished, workers: int | None, progress: bool) -> None:
    with start_workers(workers) as started:
        expected = estimate(missing, started)
        total = sum(expected.seconds[grid] * len(chunks) for grid, chunks in missing.items())
        wait = duration(total / started.cores + _OVERHEAD_SECONDS)
        _say(
            progress,
            f"This takes {'more than' if expected.is_least else 'about'} {wait} on {plural(started.cores, 'core')}. "
            "If you stop it, the same command resumes.",
        )
        shown = progress and sys.stderr.isatty()
        with tqdm(total=total, disable=not shown, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

            def advance(chunk: Chunk, share: float) -> None:
                bar.update(min(share * expected.seconds[chunk.grid], total - bar.n))

            build((chunk for chunks in missing.values() for chunk in chunks), started, finished, advance)


def _script(chunk: Chunk, finished: Finished) -> bytes:
    return as_script(chunk.path, finished[chunk])


def publish_site(
    site: Site, output: Path, workers: int | None = None, fresh: bool = False, progress: bool = False
) -> Published:
    """`fresh` makes every state again. Bad input raises ValueError before any work, and a failed run RuntimeError."""
    workers = None if workers is None else WORKERS.parse(workers)
    check_size(site.exhibits)
    folder = Folder(output)
    grids = [Grid(exhibit, key_of(exhibit, site.depends_on.get(exhibit.id, ""))) for exhibit in site.exhibits]
    chunks = [chunk for grid in grids for chunk in grid.chunks]
    contents = {NO_JEKYLL: b"", **with_index(site, grids)}
    files: dict[str, Callable[[], bytes]] = {
        name: content.read_bytes if isinstance(content, Path) else content.__bytes__
        for name, content in contents.items()
    }
    folder.check(files, [chunk.path for chunk in chunks])

    with open_finished() as finished:
        for grid in grids if fresh else ():
            finished.drop(grid)
        missing = {grid: left for grid in grids if (left := [chunk for chunk in grid.chunks if chunk not in finished])}
        states = sum(map(count_states, site.exhibits))
        drawn = sum(len(chunk.states) for left in missing.values() for chunk in left)
        earlier = f", of which an earlier run made {states - drawn:,}" if drawn < states else ""
        _say(progress, f"{plural(states, 'state')} in {plural(len(grids), 'figure')}{earlier}.")
        if missing:
            _make(missing, finished, workers, progress)
        size = folder.replace(files | {chunk.path: partial(_script, chunk, finished) for chunk in chunks})
        finished.prune(grids)
    return Published(output, states, drawn, size)
