"""Serves one study live, with the dashboard's scheduler, limits and routes."""

from functools import lru_cache

from dash import html
from flask import Flask, Response, abort, send_file

from sparsedash.compute.scheduler import Scheduler
from sparsedash.study.exhibit import Exhibit
from sparsedash.web.controls import data
from sparsedash.web.downloads import serve_downloads
from sparsedash.web.hosting import harden
from sparsedash.web.live import serve_frames
from sparsedash.web.own.uploads import Uploads
from sparsedash.web.queueing import MOST_IN_ALL_LINES, Allowance, Line
from sparsedash.web.reader.document import study_page
from sparsedash.web.reader.editions import Edition, Editions
from sparsedash.web.reader.text import IMAGES
from sparsedash.web.service import Service, default_scheduler
from sparsedash.web.static import ASSETS, serve_static

_SCRIPTS = ("assets/reader/live-source.js", "assets/reader/reload.js")
_FRESH = {"Cache-Control": "no-store"}


def create_study_app(editions: Editions, scheduler: Scheduler | None = None, network_address: str = "") -> Flask:
    server = Flask(__name__, static_folder=ASSETS, static_url_path="/assets")
    # Marked as started, since there is no default view to compute and no upload to expire.
    service = server.extensions["sparsedash"] = Service(scheduler or default_scheduler(), Uploads(), started=True)

    def exhibit_at(path: str) -> Exhibit | None:
        return editions.latest.study.exhibits.get(path)

    @lru_cache(maxsize=1)
    def document(edition: Edition) -> str:
        mistake = html.P(id="mistake", role="alert", **data(edition=edition.name))
        return study_page(edition.study, _SCRIPTS, above=mistake, network_address=network_address)

    harden(server, ())
    serve_static(server)
    serve_frames(server, service.scheduler, exhibit_at)
    serve_downloads(server, service, Line(Allowance(MOST_IN_ALL_LINES)), exhibit_at)

    @server.get("/")
    def show() -> Response:
        return Response(document(editions.refresh()), headers=_FRESH)

    @server.get("/edition")
    def edition() -> tuple[dict[str, str], dict[str, str]]:
        return {"edition": editions.refresh().name, "mistake": editions.mistake}, _FRESH

    @server.get(f"/{IMAGES}<path:name>")
    def image(name: str) -> Response:
        file = editions.latest.images.get(IMAGES + name)
        if file is None or not file.is_file():
            abort(404, "The study has no such image.")
        return send_file(file.absolute())

    return server
