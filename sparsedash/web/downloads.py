"""Exports over HTTP. They draw on what is already computed, and never start work."""

from flask import Flask, Response, request

from sparsedash.catalogue.index import find
from sparsedash.compute.scheduler import Scheduler
from sparsedash.files.export import MEDIA_TYPES, Export, check_format, choose_panel
from sparsedash.web.screen import open_screen


def serve_downloads(server: Flask, scheduler: Scheduler) -> None:
    @server.get("/export/<exhibit_id>/<name>.<suffix>")
    def download(exhibit_id: str, name: str, suffix: str) -> Response:
        try:
            suffix, screen = check_format(suffix), open_screen(find(exhibit_id), request.query_string.decode())
            samples = scheduler.snapshot(screen.view.demand).samples
            content = Export(screen.exhibit, screen.view, samples, choose_panel(screen.view, name)).to_bytes(suffix)
        except ValueError as error:
            return Response(str(error), 400, mimetype="text/plain")
        response = Response(content, mimetype=MEDIA_TYPES[suffix])
        response.headers.set("Content-Disposition", "attachment", filename=f"{exhibit_id}-{name}.{suffix}")
        return response
