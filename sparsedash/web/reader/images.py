"""The images that a study shows. They are the only files of its folder that are ever served or published."""

import re
from pathlib import Path

from sparsedash.params import quote
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.record import Study, Text
from sparsedash.web.reader.mistakes import mistake_at
from sparsedash.web.reader.text import IMAGES, images_in

_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp", ".avif")


def named_images(study: Study) -> dict[str, Path]:
    """By their names in the study, whether or not they can be shown."""
    texts = [study.title, *(text.markdown for text in study.all(Text))]
    texts += [text for exhibit in study.all(Exhibit) for text in (exhibit.title, exhibit.caption)]
    return {name: study.path.parent / name for text in texts for name in images_in(text)}


def _fault(name: str, file: Path, folder: Path) -> str | None:
    if file.suffix.lower() not in _SUFFIXES:
        return f"an image must end in one of {', '.join(_SUFFIXES)}, and {quote(name)} does not"
    if not file.is_file():
        return f"there is no image {quote(name)}; paths are relative to the study"
    if ".." in Path(name).parts or Path(name).is_absolute() or not file.resolve().is_relative_to(folder.resolve()):
        return f"an image must be in the study's folder or below it, and {quote(name)} is not"
    return None


def image_files(study: Study) -> dict[str, Path]:
    """By address from the site's root. One that cannot be shown is a mistake, with its line."""
    files = named_images(study)
    for name, file in files.items():
        if fault := _fault(name, file, study.path.parent):
            raise mistake_at(study, re.escape(name), fault)
    return {IMAGES + Path(name).as_posix(): file for name, file in files.items()}
