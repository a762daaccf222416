"""A study as a site of one page."""

import hashlib

from sparsedash.study.record import Study
from sparsedash.web.publishing.site import SCRIPTS, Site
from sparsedash.web.reader.document import study_files, study_page


def _depends_on(study: Study) -> dict[str, str]:
    """Each figure's block and the study's other files. The text is left out, so editing it redraws nothing."""
    others = sorted(study.files - {study.path.resolve()})
    contents = [(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in others]
    return {name: repr((block, contents)) for name, block in study.blocks.items()}


def site_of(study: Study) -> Site:
    page = study_page(study, SCRIPTS)
    return Site({"index.html": page}, list(study.exhibits.values()), study_files(study, page), _depends_on(study))
