"""Files over HTTP. Exports draw on what is already computed, and never start work."""

from flask import Flask, Response, request

from sparsedash.experiment.task import count
from sparsedash.io.estimates import arrays_bytes, estimate_bytes
from sparsedash.io.tables import as_json, csv_bytes
from sparsedash.params import quote
from sparsedash.study.export import MEDIA_TYPES, Export, choose_panel
from sparsedash.study.files.writing import block_of
from sparsedash.version import __version__
from sparsedash.web.limits import MOST_TRIAL_ROWS
from sparsedash.web.own.comparison import Comparison
from sparsedash.web.own.estimates import Estimates
from sparsedash.web.own.exhibits import sample_arrays
from sparsedash.web.places import NOT_FOUND, why_outdated
from sparsedash.web.queueing import Line
from sparsedash.web.screen import Lookup, Screen, open_screen
from sparsedash.web.service import Service


def _trials_csv(export: Export) -> bytes:
    done = sum(count(export.samples.get(task.key, {})) for task in export.view.demand if task.is_trials)
    if done > MOST_TRIAL_ROWS:
        raise ValueError(
            f"this page gives {MOST_TRIAL_ROWS:,} rows of trials, not {done:,}; in Python, `result.trials` has them all"
        )
    stamp = {"version": __version__, "seed": export.settings.get("seed")}
    return csv_bytes([row | stamp for row in export.trial_rows])


def _content(screen: Screen, name: str, suffix: str, service: Service) -> bytes:
    view = screen.view
    if isinstance(view, Comparison) and name == "problems" and suffix in ("mat", "npz"):
        return arrays_bytes(view.problems(), suffix)
    if name == "sample" and suffix in ("mat", "npz"):
        return arrays_bytes(sample_arrays(), suffix)
    samples = service.scheduler.snapshot(view.demand).samples
    if isinstance(view, Estimates) and name.startswith("estimate-") and suffix in ("mat", "npz", "csv"):
        return estimate_bytes(view.estimate(name.removeprefix("estimate-"), samples), suffix)
    panel, _, part = name.partition(".")
    export = Export(screen.exhibit, view, samples, choose_panel(view, panel))
    if (part, suffix) == ("trials", "csv"):
        return _trials_csv(export)
    if (part, suffix) == ("brief", "json"):
        return as_json(export.brief_rows, export.settings).encode()
    if (part, suffix) == ("block", "txt"):
        return block_of(screen.exhibit, view, export.name).encode()
    if part:
        raise ValueError(f"there is no file {quote(f'{name}.{suffix}')}")
    return export.to_bytes(suffix)


def serve_downloads(server: Flask, service: Service, line: Line, exhibit_at: Lookup) -> None:
    @server.get("/export/<name>.<suffix>", defaults={"path": ""})
    @server.get("/export/<path:path>/<name>.<suffix>")
    def download(path: str, name: str, suffix: str) -> Response:
        if (exhibit := exhibit_at(path)) is None:
            return Response(NOT_FOUND, 404, mimetype="text/plain")
        if why := why_outdated(path, request.args.get("upload")):
            return Response(why, 409, mimetype="text/plain")
        try:
            with line.place(), line.turn():
                content = _content(open_screen(exhibit, request.query_string.decode()), name, suffix, service)
        except ValueError as error:
            return Response(str(error), 400, mimetype="text/plain")
        response = Response(content, mimetype=MEDIA_TYPES.get(suffix, "application/octet-stream"))
        response.headers.set("Content-Disposition", "attachment", filename=f"{exhibit.id}-{name}.{suffix}")
        response.cache_control.no_store = True
        return response
