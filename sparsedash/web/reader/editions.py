"""A study that is read again whenever it, or a file that it depends on, is saved."""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sparsedash.compute.watchdog import Watchdog
from sparsedash.study.files.mistakes import StudyError
from sparsedash.study.files.reading import read_study
from sparsedash.study.record import Study
from sparsedash.web.reader.document import study_body
from sparsedash.web.reader.images import image_files, named_images


@dataclass(frozen=True, eq=False)
class Edition:
    """One good reading of the study."""

    study: Study
    images: dict[str, Path]
    name: str = field(default_factory=lambda: secrets.token_hex(8))


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError, ValueError:
        return None
    return status.st_mtime_ns, status.st_size


class Editions:
    def __init__(self, path: Path) -> None:
        """A mistake raises ValueError here. After a save, it is kept in `mistake`, beside the last good edition."""
        self._path, self._reading = path, threading.Lock()
        self._stamps = {path: _stamp(path)}
        self.mistake = ""
        self.latest = self._read()

    def _watch(self, files: Iterable[Path]) -> None:
        self._stamps = {file: _stamp(file) for file in files} | self._stamps

    def _read(self) -> Edition:
        try:
            study = read_study(self._path, Watchdog())
        except StudyError as error:
            self._watch(error.files)
            raise
        self._watch([*study.files, *named_images(study).values()])
        study_body(study)  # Laying it out can find a mistake too.
        return Edition(study, image_files(study))

    def refresh(self) -> Edition:
        """Requests that come while it is being read do not wait, since an author's code can be slow to load."""
        if self._reading.acquire(blocking=False):
            try:
                # Taken before the reading, so that a save during it is noticed next time.
                stamps = {file: _stamp(file) for file in self._stamps}
                if stamps != self._stamps:
                    self._stamps = stamps
                    self.latest, self.mistake = self._read(), ""
            except ValueError as error:
                self.mistake = str(error)
            finally:
                self._reading.release()
        return self.latest
