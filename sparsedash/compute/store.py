"""The disk cache: one JSON entry per task, in a private directory, bounded in bytes."""

import errno
import json
import logging
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Protocol

import numpy as np
from cachelib.serializers import JSONSerializer
from flask_caching.backends import FileSystemCache, NullCache
from platformdirs import user_cache_dir

from sparsedash.compute.redis_cache import redis_backend
from sparsedash.experiment.task import Samples

DEFAULT_BYTES = 256 * 2**20
_DISK_BLOCK = 4096
_REST_SECONDS = 5
log = logging.getLogger(__name__)


def cache_root() -> Path:
    try:
        return Path(os.environ.get("SPARSEDASH_CACHE_DIR") or user_cache_dir("sparsedash")).expanduser()
    except RuntimeError:
        raise FileNotFoundError("this user has no home folder, so set SPARSEDASH_CACHE_DIR to a full path") from None


def make_private(directory: Path) -> None:
    for folder in (directory.parent, directory):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "geteuid") and directory.stat().st_uid != os.geteuid():
        raise PermissionError(errno.EACCES, "it belongs to another user", str(directory))
    directory.chmod(0o700)


class Backend(Protocol):
    def get(self, key: str) -> object: ...
    def set(self, key: str, value: object) -> object: ...


class BoundedFiles(FileSystemCache):
    """Flask-Caching's file cache, without pickle, dropping the least recently used entries past a size."""

    serializer = JSONSerializer()  # type: ignore[assignment]
    bytes_in: ClassVar[dict[Path, int]] = {}
    """Of each folder. Measuring a full one takes 0.3 s, so a process does that once and then keeps count."""

    def __init__(self, directory: Path, most_bytes: int = DEFAULT_BYTES) -> None:
        make_private(directory)
        super().__init__(str(directory), threshold=0, default_timeout=0)
        self._directory, self._most_bytes = directory, most_bytes

    def get(self, key: str) -> object:
        value = super().get(key)
        if value is not None:
            with suppress(OSError):
                os.utime(self._get_filename(key))
        return value

    def set(self, key: str, value: object, timeout: object = None, mgmt_element: bool = False) -> bool:
        make_private(self._directory)  # It may have been deleted since.
        if not super().set(key, value):
            for partial in self._directory.glob(f"*{self._fs_transaction_suffix}"):
                partial.unlink(missing_ok=True)
            raise OSError(f"cannot write to {self._directory}")
        with suppress(OSError):
            added = Path(self._get_filename(key)).stat().st_size + _DISK_BLOCK
            held = self.bytes_in.get(self._directory, self._most_bytes) + added
            self.bytes_in[self._directory] = held if held <= self._most_bytes else self._shrink()
        return True

    def _shrink(self) -> int:
        """Returns the bytes that are left."""
        entries = sorted(((path.stat(), path) for path in self._directory.iterdir()), key=lambda e: e[0].st_mtime)
        held = sum(status.st_size + _DISK_BLOCK for status, _ in entries)
        # Going well under the limit keeps scans rare.
        for status, path in entries:
            if held <= 0.8 * self._most_bytes:
                break
            path.unlink(missing_ok=True)
            held -= status.st_size + _DISK_BLOCK
        return held


class Store:
    """Samples by task key, and other texts. An entry that fails its checksum counts as missing."""

    def __init__(self, backend: Backend | None = None) -> None:
        self._backend = backend or NullCache()
        self._rests_until = 0.0

    def load(self, key: str) -> Samples:
        return {name: np.array(column) for name, column in json.loads(self.load_text(key) or "{}").items()}

    def save(self, key: str, samples: Samples) -> None:
        if not isinstance(self._backend, NullCache):
            self.save_text(key, json.dumps({name: column.tolist() for name, column in samples.items()}))

    def load_text(self, key: str) -> str | None:
        entry = self._attempt(lambda: self._backend.get(key))
        if isinstance(entry, str) and entry[:8] == _checksum(key, entry[8:]):
            return entry[8:]
        if entry is not None:
            log.warning("Ignoring a corrupt cache entry for %s", key)
        return None

    def save_text(self, key: str, text: str) -> None:
        self._attempt(lambda: self._backend.set(key, _checksum(key, text) + text))

    def _attempt(self, action: Callable[[], object]) -> object:
        """A failing cache is left alone for a while, or every task would wait for its timeout."""
        if time.monotonic() < self._rests_until:
            return None
        try:
            return action()
        except Exception as error:
            self._rests_until = time.monotonic() + _REST_SECONDS
            log.warning("The cache failed, and work goes on without it for %d s: %s", _REST_SECONDS, error)
            return None


def _checksum(key: str, text: str) -> str:
    return f"{zlib.crc32((key + text).encode(errors='replace')):08x}"


def open_store() -> Store:
    """The user's cache. Results do not depend on it, so work goes on without one that cannot be used."""
    if url := os.environ.get("SPARSEDASH_REDIS_URL"):
        return Store(redis_backend(url))
    try:
        # A folder of our own inside it, since pruning must never meet anyone else's files.
        return Store(BoundedFiles(cache_root() / "sparsedash-cells"))
    except OSError as error:
        log.warning("Not caching on disk: %s", error)
        return Store()
