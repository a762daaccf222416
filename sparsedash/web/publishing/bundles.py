"""Joins a page's many small styles and scripts, since on a phone each request costs more than its bytes."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

Files = dict[str, Path | bytes]

_FOLDER = "assets"
_TAGS = (
    ('<link rel="stylesheet" href="', "css", '">'),
    ('<script src="', "js", '"></script>'),
    ('<script defer src="', "js", '"></script>'),
)


def _text(name: str, content: Path | bytes) -> str:
    text = (content.read_bytes() if isinstance(content, Path) else content).decode()
    if name.endswith(".js"):
        return f"{text};"
    # A style's addresses are relative to its own file.
    way = posixpath.relpath(posixpath.dirname(name), _FOLDER)
    return re.sub(r"""url\((["']?)(?=[\w./-]+["')])""", rf"url(\1{way}/", text)


def bundled(pages: Mapping[str, str], files: Mapping[str, Path | bytes]) -> Files:
    """The pages and their files. Bundles are named by content, so a browser never reuses one from another build."""
    made: Files = {}
    joined: set[str] = set()
    for path, html in pages.items():
        root = "../" * path.count("/")
        for opening, suffix, closing in _TAGS:
            tag = rf'{re.escape(opening + root)}([^"]+){re.escape(closing)}\n?'
            for run in list(re.finditer(f"(?:{tag})+", html)):
                if missing := [name for name in re.findall(tag, run[0]) if name not in files]:
                    raise ValueError(f"{path} needs {missing[0]}, which is not among the site's files")
                joined.update(names := re.findall(tag, run[0]))
                content = "\n".join(_text(name, files[name]) for name in names).encode()
                made[bundle := f"{_FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"] = content
                html = html.replace(run[0], f"{opening}{root}{bundle}{closing}\n")
        made[path] = html.encode()
    return {name: content for name, content in files.items() if name not in joined} | made
