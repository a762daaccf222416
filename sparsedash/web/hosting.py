"""What a public server needs around the app: a path prefix, a proxy, security headers and quick refusals."""

import logging
import os
from collections.abc import Callable, Iterable
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from sparsedash.params import Number
from sparsedash.web.display import may_be_framed

MOST_BODY_BYTES = 64 * 1024
STALLED_SECONDS = 20
PROXIES = Number("SPARSEDASH_PROXIES", "", 0, "", (0, 10), whole=True)
log = logging.getLogger(__name__)


def path_prefix() -> str:
    """With a slash at each end."""
    return f"/{os.environ.get('SPARSEDASH_PREFIX', '').strip('/')}/".replace("//", "/")


def _mounted(application: Callable[..., Iterable[bytes]], prefix: str) -> Callable[..., Iterable[bytes]]:
    """Serves under the prefix, whether or not the proxy has already taken it off."""
    root = prefix.rstrip("/")

    def serve(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        if (environ["PATH_INFO"] + "/").startswith(prefix):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(root) or "/"
        return application(environ | {"SCRIPT_NAME": root}, start_response)

    return serve


def _limit_silence(seconds: float | None) -> None:
    """Gunicorn would wait for the rest of a body for good. Waitress has all of it before the app is called."""
    if connection := request.environ.get("gunicorn.socket"):
        connection.settimeout(seconds)


def harden(server: Flask, script_hashes: Iterable[str]) -> None:
    server.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES
    proxies = PROXIES.parse(os.environ.get(PROXIES.name) or 0)
    mounted = _mounted(server.wsgi_app, path_prefix())
    server.wsgi_app = ProxyFix(mounted, x_for=proxies, x_proto=proxies, x_host=proxies)  # type: ignore[method-assign]
    # Plotly and Dash write style attributes, so styles alone may be inline.
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; form-action 'self'"
    )

    @server.before_request
    def guard_body() -> None:
        _limit_silence(STALLED_SECONDS)
        if request.content_encoding:
            abort(415, "Compressed request bodies are not accepted.")

    @server.teardown_request
    def let_reply_take_its_time(_: BaseException | None) -> None:
        _limit_silence(None)

    @server.after_request
    def protect(response: Response) -> Response:
        framed = request.args.get("embed") == "yes" and may_be_framed(request.path.lstrip("/"))
        response.headers["Content-Security-Policy"] = policy + ("" if framed else "; frame-ancestors 'self'")
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    @server.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return Response(error.description, error.code, error.get_headers(), mimetype="text/plain")
        log.error("%s %r failed", request.method, request.path, exc_info=error)
        return Response("The server could not handle this request.", 500, mimetype="text/plain")
