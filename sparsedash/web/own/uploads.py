"""Uploaded files: one private folder for each, known only by a secret token, and deleted within the hour."""

import errno
import hashlib
import json
import os
import re
import secrets
import shutil
import socket
import threading
import time
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import psutil

from sparsedash.compute.store import cache_root, make_private
from sparsedash.linalg.arrays import Array
from sparsedash.recovery.checks import not_finite_at

KEPT_SECONDS = 3600
_TOKEN = re.compile("[0-9a-f]{32}")
_INDEX, _KEEPER = "index.json", "keeper.json"


class Variable(NamedTuple):
    """What the page needs to know of an array without loading it."""

    name: str
    shape: tuple[int, ...]
    is_complex: bool
    not_finite_at: str
    """The index of its first NaN or infinity, if it has one."""

    @classmethod
    def of(cls, name: str, array: Array) -> Variable:
        return cls(name, array.shape, np.iscomplexobj(array), not_finite_at(array))


@dataclass(frozen=True)
class Dataset:
    """Variables unpacked to .npy files, which are numbered so that no name from a visitor becomes a path."""

    folder: Path
    title: str
    variables: tuple[Variable, ...]

    is_easy: ClassVar[bool] = False
    """Whether `auto` is known to solve it with no chain, so that its estimate need not wait for one to load."""

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {variable.name: variable.shape for variable in self.variables}

    @property
    def mark(self) -> str:
        """Tells it from other uploads, without giving away its token."""
        return hashlib.sha256(self.folder.name.encode()).hexdigest()[:12]

    @property
    def holds_answers(self) -> bool:
        """To the problems of the Your solver page."""
        return "estimates" in self.shapes and ("tag" in self.shapes or len(self.shapes["estimates"]) == 3)

    def load(self, names: Iterable[str | None]) -> dict[str, Array]:
        places = {name: place for place, name in enumerate(self.shapes)}
        return {name: np.load(self.folder / f"{places[name]}.npy", mmap_mode="r") for name in names if name}

    @staticmethod
    def write(folder: Path, title: str, arrays: Mapping[str, Array]) -> None:
        for place, array in enumerate(arrays.values()):
            np.save(folder / f"{place}.npy", array, allow_pickle=False)
        variables = [Variable.of(name, array) for name, array in arrays.items()]
        (folder / "partial").write_text(json.dumps([title, variables]))
        (folder / "partial").replace(folder / _INDEX)

    @classmethod
    def read(cls, folder: Path) -> Dataset:
        title, variables = json.loads((folder / _INDEX).read_text())
        return cls(folder, title, tuple(Variable(name, tuple(shape), *rest) for name, shape, *rest in variables))


def _left_to_us(folder: Path) -> bool:
    """Whether the process that took an upload has died, and no other server has started one in its place."""
    try:
        host, worker, master = json.loads((folder / _KEEPER).read_text())
    except OSError, ValueError:
        return False
    has_heir = master != os.getppid() and psutil.pid_exists(master)
    return host == socket.gethostname() and not psutil.pid_exists(worker) and not has_heir


class Uploads:
    def __init__(self) -> None:
        self.root = cache_root() / "sparsedash-uploads"
        self._own: dict[str, str] = {}
        """The address that each of this server's uploads came from."""
        self._latest: dict[Hashable, tuple[int, str]] = {}
        self._closed = False
        self._lock = threading.Lock()

    def create(self, address: str) -> Path:
        make_private(self.root)
        folder = self.root / secrets.token_hex(16)
        with self._lock:
            if self._closed:
                raise OSError(errno.ESHUTDOWN, "it is stopping")
            folder.mkdir(mode=0o700)
            self._own[folder.name] = address
            (folder / _KEEPER).write_text(json.dumps([socket.gethostname(), os.getpid(), os.getppid()]))
        return folder

    def keep_later(self, slot: Hashable, chosen: int, token: str) -> str | None:
        """Gives the slot to the upload that was chosen last, whichever arrived first. Returns the other's token."""
        with self._lock:
            earlier, holder = self._latest.get(slot, (chosen, None))
            if chosen < earlier:
                return token
            self._latest = {each: held for each, held in self._latest.items() if held[1] in self._own}
            self._latest[slot] = chosen, token
            return holder

    def find(self, token: str | None) -> Dataset | None:
        if not _TOKEN.fullmatch(token or ""):
            return None
        try:
            return None if self._is_old(self.root / str(token)) else Dataset.read(self.root / str(token))
        except OSError:
            return None

    def delete(self, token: str) -> bool:
        if is_token := bool(_TOKEN.fullmatch(token)):
            folder = self.root / token
            with suppress(OSError):  # Under another name, a reader that is still unpacking can add nothing to it.
                folder = folder.rename(self.root / secrets.token_hex(16))
            shutil.rmtree(folder, ignore_errors=True)
            self._own.pop(token, None)
        return is_token

    def close(self) -> None:
        """Take no more, and delete this server's uploads. Another server may share the root, and keeps its own."""
        with self._lock:
            self._closed = True
        for token in {*self._own, *(folder.name for folder in self.root.glob("*") if _left_to_us(folder))}:
            self.delete(token)

    def expired(self) -> list[str]:
        return [folder.name for folder in self.root.glob("*") if self._is_old(folder)]

    def bytes_held(self, address: str | None = None) -> int:
        held = 0
        for token in [token for token, sender in list(self._own.items()) if address in (None, sender)]:
            for path in (self.root / token).glob("*"):
                with suppress(FileNotFoundError):  # Other uploads are being unpacked and deleted meanwhile.
                    held += path.stat().st_size
        return held

    @staticmethod
    def _is_old(folder: Path) -> bool:
        return not folder.exists() or time.time() - folder.stat().st_mtime > KEPT_SECONDS
