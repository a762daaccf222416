"""Scripts, styles and fonts: all served from here, compressed once and cached by the browser."""

from pathlib import Path

from dash.fingerprint import check_fingerprint
from flask import Flask, Request, Response, request
from flask_compress import Compress

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
PLOTLY_PATH = "assets/vendor/plotly-cartesian-4.4.0.min.js"
"""Plotly's own build for 2-D charts (in the npm package plotly.js), a third the size of the full one."""
_STATIC = ("/assets/", "/_dash-component-suites/")
_YEAR = 365 * 24 * 3600


class _StaticOnly(dict[str, bytes]):
    """Flask-Compress's cache. Its keys hold those of `_cache_key`."""

    def set(self, key: str, value: bytes) -> None:
        if any(folder in key for folder in _STATIC):
            self[key] = value


def _cache_key(request: Request) -> str:
    if not request.path.startswith(_STATIC) or request.range:
        return ""
    name = check_fingerprint(request.path)[0]
    asset = ASSETS / name.removeprefix("/assets/")
    return f"{name} {asset.stat().st_mtime if name.startswith('/assets/') and asset.is_file() else ''}"


def serve_static(server: Flask) -> None:
    server.config.update(
        COMPRESS_ALGORITHM=["br", "gzip"], COMPRESS_CACHE_BACKEND=_StaticOnly, COMPRESS_CACHE_KEY=_cache_key
    )
    server.extensions["compress"] = Compress(server)

    # Registered after Compress, so it runs before it.
    @server.after_request
    def keep(response: Response) -> Response:
        if request.path.startswith(_STATIC) and response.status_code == 200:
            # Flask-Compress does not cache streamed files.
            response.direct_passthrough = False
            response.make_sequence()
            if "m" in request.args or request.path.endswith((".woff2", ".min.js")):
                response.headers["Cache-Control"] = f"public, max-age={_YEAR}"
        return response
