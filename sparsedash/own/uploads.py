"""Uploaded files: one private folder for each, known only by a secret token, and deleted within the hour."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sparsedash.compute.store import make_private
from sparsedash.estimate.checks import not_finite_at
from sparsedash.model.arrays import Array

KEPT_SECONDS = 3600
_TOKEN = re.compile("[0-9a-f]{32}")
_INDEX = "index.json"


class Variable(NamedTuple):
    """What the page needs to know of an array without loading it."""

    name: str
    shape: tuple[int, ...]
    is_complex: bool
    not_finite_at: str
    """The index of its first NaN or infinity, if it has one."""

    @classmethod
    def of(cls, name: str, array: Array) -> "Variable":
        return cls(name, array.shape, np.iscomplexobj(array), not_finite_at(array))


@dataclass(frozen=True)
class Dataset:
    """Variables unpacked to .npy files, which are numbered so that no name from a visitor becomes a path."""

    folder: Path
    title: str
    variables: tuple[Variable, ...]

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {variable.name: variable.shape for variable in self.variables}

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
    def read(cls, folder: Path) -> "Dataset":
        title, variables = json.loads((folder / _INDEX).read_text())
        return cls(folder, title, tuple(Variable(name, tuple(shape), *rest) for name, shape, *rest in variables))


class Uploads:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._own: dict[str, str] = {}
        """The address that each of this server's uploads came from."""

    def create(self, address: str) -> Path:
        make_private(self.root)
        folder = self.root / secrets.token_hex(16)
        folder.mkdir(mode=0o700)
        self._own[folder.name] = address
        return folder

    def find(self, token: str | None) -> Dataset | None:
        if not _TOKEN.fullmatch(token or ""):
            return None
        try:
            return None if self._is_old(self.root / str(token)) else Dataset.read(self.root / str(token))
        except OSError:
            return None

    def delete(self, token: str) -> bool:
        if is_token := bool(_TOKEN.fullmatch(token)):
            shutil.rmtree(self.root / token, ignore_errors=True)
            self._own.pop(token, None)
        return is_token

    def delete_own(self) -> None:
        """Another server may share the root, so a stopping one leaves that one's uploads alone."""
        for token in list(self._own):
            self.delete(token)

    def expired(self) -> list[str]:
        return [folder.name for folder in self.root.glob("*") if self._is_old(folder)]

    def bytes_held(self, address: str | None = None) -> int:
        tokens = [token for token, sender in list(self._own.items()) if address in (None, sender)]
        return sum(path.stat().st_size for token in tokens for path in (self.root / token).glob("*"))

    @staticmethod
    def _is_old(folder: Path) -> bool:
        return not folder.exists() or time.time() - folder.stat().st_mtime > KEPT_SECONDS
