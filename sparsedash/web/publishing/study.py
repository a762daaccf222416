"""Publishes a study, from Python or the command line."""

import hashlib
from os import PathLike
from pathlib import Path

from sparsedash.study.files.fences import Fence, split
from sparsedash.study.files.reading import read_study
from sparsedash.study.record import Study
from sparsedash.web.publishing.engine import Published, publish_site
from sparsedash.web.publishing.site import SCRIPTS, Site
from sparsedash.web.reader.document import study_files, study_page


def _depends_on(study: Study) -> dict[str, str]:
    """Each figure's block and the study's other files. Not its text, so a change to that alone draws nothing again."""
    others = sorted(study.files - {study.path.resolve()})
    contents = [(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in others]
    _, parts = split(study.path.read_text(encoding="utf-8-sig"), study.path, {"figure"})
    blocks = [part.values for part in parts if isinstance(part, Fence)]
    return {name: repr((block, contents)) for name, block in zip(study.exhibits, blocks, strict=True)}


def site_of(study: Study) -> Site:
    page = study_page(study, SCRIPTS)
    return Site({"index.html": page}, list(study.exhibits.values()), study_files(study, page), _depends_on(study))


def publish(
    study: str | PathLike[str] | None = None,
    output: str | PathLike[str] = "site",
    *,
    workers: int | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> Published:
    """Writes a study, or with none the built-in site, as static files in the folder `output`.

    A figure is made again only when its block, or a file that the study names or its code imports, has changed.
    `fresh` runs your own code again in any case. Bad input raises ValueError, and a failed run RuntimeError.
    """
    if study is None:
        raise ValueError("name a study, as in: sparsedash publish study.md -o site")
    return publish_site(site_of(read_study(Path(study))), Path(output), workers, fresh, progress)
