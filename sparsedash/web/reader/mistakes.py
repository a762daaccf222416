"""Mistakes in a study that show only when it is laid out, by which time its parts have lost their lines."""

import re
from urllib.parse import unquote

from sparsedash.study.files.mistakes import StudyError
from sparsedash.study.record import Study


def mistake_at(study: Study, pattern: str, cause: str) -> StudyError:
    """At the first line that matches `pattern`."""
    lines = enumerate(study.path.read_text(encoding="utf-8-sig").split("\n"), 1)
    return StudyError(study.path, next((at for at, line in lines if re.search(pattern, unquote(line))), 1), cause)
