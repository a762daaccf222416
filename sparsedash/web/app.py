"""Builds the Dash app around a scheduler."""

from functools import partial
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output
from flask import abort, request
from markupsafe import escape
from pydantic import BaseModel

from sparsedash.compute.scheduler import Scheduler
from sparsedash.study.library import Library
from sparsedash.web import live, router
from sparsedash.web.downloads import serve_downloads
from sparsedash.web.hosting import harden, path_prefix
from sparsedash.web.own.uploads import Uploads
from sparsedash.web.places import exhibit_at
from sparsedash.web.queueing import MOST_IN_ALL_LINES, Allowance, Line
from sparsedash.web.service import Service, default_scheduler
from sparsedash.web.sharing import preview_tags, serve_qr_codes
from sparsedash.web.shell import DESCRIPTION, INDEX, shell
from sparsedash.web.static import ASSETS, PLOTLY_PATH, serve_static
from sparsedash.web.uploading import accept_uploads

_OPEN_PAGE = "..page.children...opened.data.."


class _Call(BaseModel):
    """The envelope that Dash puts around a callback's input."""

    output: str
    inputs: tuple[dict[str, Any]]


def _opens_a_page(body: bytes) -> bool:
    try:
        return _Call.model_validate_json(body).output == _OPEN_PAGE
    except ValueError:
        return False


class _App(Dash):
    library: Library

    def interpolate_index(self, *arguments: Any, **parts: Any) -> str:
        path = request.path.strip("/")
        if (title := router.title_of(self.library, path)) is None:
            abort(404, "There is no such page.")
        page: str = super().interpolate_index(*arguments, **parts | {"title": escape(title)})
        return page.replace("<!--preview-->", preview_tags(self.library, path, title))

    def _config(self) -> dict[str, Any]:
        return {name: value for name, value in super()._config().items() if name != "python_version"}


def create_app(scheduler: Scheduler | None = None, network_address: str = "", library: Library | None = None) -> Dash:
    """Shows the studies of `library`. `network_address` is where other machines reach this one, for QR codes."""
    scheduler = scheduler or default_scheduler()
    app = _App(
        __name__,
        update_title=None,
        assets_folder=str(ASSETS),
        assets_path_ignore=["vendor", "reader"],
        requests_pathname_prefix=path_prefix(),
        routes_pathname_prefix="/",
        suppress_callback_exceptions=True,
        enable_mcp=False,
        meta_tags=[{"name": "description", "content": DESCRIPTION}],
    )
    app.index_string = (
        INDEX.replace("PLOTLY", PLOTLY_PATH).replace("PREFIX", path_prefix()).replace("NETWORK", network_address)
    )
    app.library = library or Library()
    app.layout = shell()
    _connect(app)

    server = app.server
    service = server.extensions["sparsedash"] = Service(scheduler, Uploads())
    harden(server, app.csp_hashes())
    serve_static(server)
    lookup = partial(exhibit_at, app.library)
    threads = Allowance(MOST_IN_ALL_LINES)
    live.serve_frames(server, scheduler, lookup)
    serve_downloads(server, service, Line(threads), lookup)
    accept_uploads(server, service, Line(threads))
    serve_qr_codes(server)

    @server.before_request
    def admit() -> None:
        service.start()
        if request.path == "/_dash-update-component" and not _opens_a_page(request.get_data()):
            abort(400, "This is not a request that the page makes.")

    return app


def _connect(app: _App) -> None:
    @app.callback(
        Output("page", "children"), Output("opened", "data"), Input("route", "data"), prevent_initial_call=True
    )
    def open_page(route: Any) -> tuple[Any, Any]:
        return router.open_page(app.library, route)

    def in_browser(name: str, source: Input, on_load: bool = False) -> None:
        app.clientside_callback(ClientsideFunction("sparsedash", name), source, prevent_initial_call=not on_load)

    in_browser("navigate", Input("page", "id"), on_load=True)
    in_browser("opened", Input("opened", "data"))
    in_browser("slid", Input({"slider": ALL}, "value"))
