"""`publish`, for Python and the command line."""

from os import PathLike
from pathlib import Path

from sparsedash.study.built_in import built_in
from sparsedash.study.files.reading import read_study
from sparsedash.web.publishing.dashboard import dashboard_site
from sparsedash.web.publishing.engine import Published, publish_site
from sparsedash.web.publishing.study import site_of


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
    site = dashboard_site(built_in()) if study is None else site_of(read_study(Path(study)))
    return publish_site(site, Path(output), workers, fresh, progress)
