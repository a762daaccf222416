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
    """Compute every slider position of a study, and write it as a static site that needs no server.

    Parameters
    ----------
    study : path, optional
        The study's Markdown file. Reading it runs the code that it names. With none, the built-in site is published.
    output : path, default "site"
        The folder to write. Files in it that sparsedash did not write are never replaced or deleted.
    workers : int, optional
        The number of processes. By default every core is used.
    fresh : bool, default False
        Whether to make every figure again. Otherwise one is made again only when its block, or a file that the study
        names or its code imports, has changed.
    progress : bool, default True
        Whether to report the number of states and the expected time on standard error.

    Returns
    -------
    Published
        It has the `folder`, its `size` in bytes, the number of `states`, and how many were `drawn` by this run.

    Raises
    ------
    ValueError
        If the study or an argument is bad.
    RuntimeError
        If a run fails. The last site is then left whole.

    References
    ----------
    docs/studies.md, under "Publishing".
    """
    site = dashboard_site(built_in()) if study is None else site_of(read_study(Path(study)))
    return publish_site(site, Path(output), workers, fresh, progress)
