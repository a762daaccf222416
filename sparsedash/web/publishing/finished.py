"""Chunks that are already drawn, kept beside the cache so that a later run need not make them again."""

import gzip
import hashlib
import logging
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sparsedash.compute.store import cache_root, make_private
from sparsedash.experiment.fingerprint import fingerprint
from sparsedash.io.writing import write_file
from sparsedash.study.exhibit import Exhibit
from sparsedash.web.publishing.grid import Chunk, Grid

_PACKAGE = Path(__file__).parents[2]
_KEY_LENGTH = 20
_SPARE_BYTES = 256 * 2**20
"""Room for figures other than those just published."""
log = logging.getLogger(__name__)


@cache
def _our_source() -> str:
    """Frames depend on the charts and the sentences too, which the cache's own fingerprint leaves out."""
    digest = hashlib.sha256(fingerprint().encode())
    for path in sorted(path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".md")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def key_of(exhibit: Exhibit, depends_on: str) -> str:
    described = depends_on or re.sub(r" at 0x[0-9a-fA-F]+", "", repr(exhibit))
    return hashlib.sha256(repr((_our_source(), exhibit.id, exhibit.label, described)).encode()).hexdigest()[
        :_KEY_LENGTH
    ]


class Finished:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, chunk: Chunk) -> Path:
        return self._folder / chunk.grid.key / f"{chunk.number}.gz"

    def __contains__(self, chunk: Chunk) -> bool:
        """A chunk that fails gzip's checksum counts as missing."""
        try:
            return bool(gzip.decompress(self[chunk]))
        except OSError, EOFError, zlib.error:
            return False

    def __getitem__(self, chunk: Chunk) -> bytes:
        return self._path(chunk).read_bytes()

    def __setitem__(self, chunk: Chunk, packed: bytes) -> None:
        self._path(chunk).parent.mkdir(exist_ok=True)
        write_file(self._path(chunk), packed)

    def drop(self, grid: Grid) -> None:
        for chunk in grid.chunks:
            self._path(chunk).unlink(missing_ok=True)

    def prune(self, in_use: Iterable[Grid]) -> None:
        """Drops the other figures that were published longest ago."""
        used, held = {grid.key for grid in in_use}, 0
        with suppress(OSError):  # Another run may be pruning too.
            for folder in sorted(self._folder.glob("[0-9a-f]" * _KEY_LENGTH), key=lambda each: -each.stat().st_mtime):
                if folder.name in used:
                    folder.touch()
                elif (held := held + sum(path.stat().st_size for path in folder.iterdir())) > _SPARE_BYTES:
                    shutil.rmtree(folder)


@contextmanager
def open_finished() -> Iterator[Finished]:
    """As with the cache, work goes on without a folder that cannot be used."""
    try:
        make_private(folder := cache_root() / "sparsedash-frames")
    except OSError as error:
        log.warning("This run cannot be resumed: %s", error)
    else:
        yield Finished(folder)
        return
    with tempfile.TemporaryDirectory() as temporary:
        yield Finished(Path(temporary))
