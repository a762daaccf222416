"""The folder that a site goes into. A file there is ours only while it matches a checksum in the manifest."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath

MANIFEST, _DRAFTS, NO_JEKYLL = ".sparsedash-site.json", ".sparsedash-drafts", ".nojekyll"
_FORMAT = 1
_DRAFT_NAME = re.compile(r"\d+\.sparsedash-draft")

Checksums = dict[str, list[str]]
"""By relative path. While one site replaces another, a file has both its old and its new checksum."""


def _checksum(content: bytes) -> str:
    """Git on Windows changes the line endings of a site that is checked out."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _may_be_ours(name: str) -> bool:
    """False for a path that leads out of the folder, a hidden one such as .git, and the host's CNAME."""
    parts = name.split("/")
    plain = all(part and not part.startswith(".") for part in parts) and not re.search(r"[\\\0]", name)
    return name == NO_JEKYLL or (plain and not PureWindowsPath(name).drive and name.upper() != "CNAME")


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        nearest = next(path for path in (root, *root.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise ValueError(f"cannot publish into {root}: {'it' if nearest == root else nearest} is not a folder")
        if not os.access(nearest, os.W_OK):
            raise ValueError(f"cannot publish into {root}: {'it' if nearest == root else nearest} is read-only")
        if obstacle := self._obstacle(f"{_DRAFTS}/any") or self._obstacle(MANIFEST):
            raise self._refusal(obstacle)
        self._written = self._read_manifest()

    def check(self, files: Mapping[str, Callable[[], bytes]], planned: Iterable[str] = ()) -> None:
        """Refuses if anyone else's file is in the way. The content of those that are `planned` is not known yet."""
        for name in (*files, *planned):
            if not _may_be_ours(name):
                raise ValueError(f"a site cannot hold a file named {name}")
            if obstacle := self._obstacle(name):
                raise self._refusal(obstacle)
        for name, content in files.items():
            self._must_write(name, content)

    def replace(self, files: Mapping[str, Callable[[], bytes]]) -> int:
        """Replaces the site by these files, and returns their size. All are written to disk before any is replaced."""
        self.check({}, files)
        (self.root / _DRAFTS).mkdir(parents=True, exist_ok=True)
        self._clear_drafts()
        ours: Checksums = {}
        drafts, size = dict[str, Path](), 0
        try:
            for name, read in files.items():
                size += len(content := read())
                if self._must_write(name, content.__bytes__):
                    drafts[name] = self._draft(len(drafts), content)
                if name in drafts or self._is_ours(name):
                    ours[name] = [_checksum(content)]
            both = self._written | {name: sorted({*self._written.get(name, ()), *sums}) for name, sums in ours.items()}
            self._write_manifest(both, len(drafts))
            # Pages go last, so that all they refer to is there.
            for name in sorted(drafts, key=lambda name: name.endswith(".html")):
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                drafts[name].replace(self.root / name)
            for name in self._written.keys() - files.keys():
                self._remove(name)
            self._write_manifest(ours, len(drafts))
        finally:
            self._clear_drafts()
            with suppress(OSError):
                (self.root / _DRAFTS).rmdir()
        return size

    def _refusal(self, path: Path) -> ValueError:
        return ValueError(
            f"{path} was not written by sparsedash publish, or has changed since; move it, or choose another folder"
        )

    def _obstacle(self, name: str) -> Path | None:
        """What blocks this path, if anything: a symbolic link, or a file and a folder in each other's place."""
        path, parts = self.root, name.split("/")
        for depth, part in enumerate(parts, 1):
            path /= part
            if path.is_symlink() or (path.exists() and not (path.is_file() if depth == len(parts) else path.is_dir())):
                return path
        return None

    def _on_disk(self, name: str) -> str | None:
        path = self.root / name
        return _checksum(path.read_bytes()) if not self._obstacle(name) and path.exists() else None

    def _is_ours(self, name: str) -> bool:
        return self._on_disk(name) in self._written.get(name, ())

    def _must_write(self, name: str, content: Callable[[], bytes]) -> bool:
        """False if the file on disk is already right. Raises if it differs and is not ours."""
        if (found := self._on_disk(name)) is None:
            return True
        if name == NO_JEKYLL or found == _checksum(content()):
            return False
        if found not in self._written.get(name, ()):
            raise self._refusal(self.root / name)
        return True

    def _remove(self, name: str) -> None:
        if self._is_ours(name):
            (self.root / name).unlink()
            with suppress(OSError):  # Stops at the first folder that is not empty.
                for folder in Path(name).parents[:-1]:
                    (self.root / folder).rmdir()

    def _draft(self, number: int, content: bytes) -> Path:
        with (path := self.root / _DRAFTS / f"{number}.sparsedash-draft").open("xb") as file:
            file.write(content)
        return path

    def _clear_drafts(self) -> None:
        for path in (self.root / _DRAFTS).iterdir():
            if _DRAFT_NAME.fullmatch(path.name):
                path.unlink()

    def _read_manifest(self) -> Checksums:
        if not (path := self.root / MANIFEST).exists():
            return {}
        try:
            manifest = json.loads(path.read_bytes())
            if manifest["format"] == _FORMAT:
                return {name: list(map(str, sums)) for name, sums in manifest["files"].items() if _may_be_ours(name)}
        except ValueError, TypeError, KeyError, AttributeError, RecursionError:
            pass
        raise self._refusal(path)

    def _write_manifest(self, files: Checksums, number: int) -> None:
        text = json.dumps({"format": _FORMAT, "files": files}, indent=0, sort_keys=True)
        self._draft(number, text.encode()).replace(self.root / MANIFEST)
