"""Builds the Dash app around a scheduler."""

from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output
from flask import Response, abort, request

from sparsedash.compute.pool import Pool, usable_cores
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.store import cache_root, open_store
from sparsedash.own.uploads import Uploads
from sparsedash.web import live, router
from sparsedash.web.downloads import serve_downloads
from sparsedash.web.service import Service
from sparsedash.web.shell import DESCRIPTION, INDEX, shell
from sparsedash.web.static import ASSETS, PLOTLY_PATH, serve_static
from sparsedash.web.uploading import accept_uploads

_MOST_BODY_BYTES = 64 * 1024


def create_app(scheduler: Scheduler | None = None) -> Dash:
    scheduler = scheduler or Scheduler(open_store(), Pool.of_processes(usable_cores(), spare=1))
    app = Dash(
        __name__,
        title="sparsedash",
        update_title=None,
        assets_folder=str(ASSETS),
        suppress_callback_exceptions=True,
        enable_mcp=False,
        meta_tags=[{"name": "description", "content": DESCRIPTION}],
    )
    prefix = app.config.requests_pathname_prefix
    app.index_string = INDEX.replace("PLOTLY", PLOTLY_PATH).replace("PREFIX", prefix)
    app.layout = shell()
    _connect(app, scheduler)

    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = _MOST_BODY_BYTES
    serve_static(server)

    service = server.extensions["sparsedash"] = Service(scheduler, Uploads(cache_root() / "sparsedash-uploads"))
    serve_downloads(server, service)
    accept_uploads(server, service)

    @server.before_request
    def admit() -> None:
        service.start()
        if request.content_encoding:
            abort(415, "Compressed request bodies are not accepted.")

    @server.get("/healthz")
    def health() -> tuple[Response, int]:
        healthy = scheduler.healthy()
        return Response("ok" if healthy else "cannot compute", mimetype="text/plain"), 200 if healthy else 503

    return app


def _connect(app: Dash, scheduler: Scheduler) -> None:
    @app.callback(
        Output("page", "children"), Output("opened", "data"), Input("route", "data"), prevent_initial_call=True
    )
    def open_page(route: Any) -> tuple[Any, Any]:
        return router.open_page(route)

    @app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)
    def answer(body: Any) -> dict[str, Any]:
        return live.answer(body, scheduler)

    def in_browser(name: str, source: Input, on_load: bool = False) -> None:
        app.clientside_callback(ClientsideFunction("sparsedash", name), source, prevent_initial_call=not on_load)

    in_browser("navigate", Input("page", "id"), on_load=True)
    in_browser("opened", Input("opened", "data"))
    in_browser("receive", Input("reply", "data"))
    in_browser("slid", Input({"slider": ALL}, "value"))
