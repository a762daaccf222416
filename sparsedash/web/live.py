"""The loop that keeps a page current: the browser sends its state, and gets what is known so far."""

from dataclasses import replace
from typing import Annotated, Any

from flask import Flask, Response
from flask import request as incoming
from plotly.io.json import to_json_plotly
from pydantic import Field, FiniteFloat, ValidationError

from sparsedash.charts.text import duration
from sparsedash.charts.theme import Look
from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.turns import Busy
from sparsedash.experiment.task import Demand
from sparsedash.study.recipe import local_command
from sparsedash.study.views.base import Canvas, View
from sparsedash.web.content import present
from sparsedash.web.limits import refusal_of
from sparsedash.web.links import spelled
from sparsedash.web.places import NOT_FOUND, Place, why_outdated
from sparsedash.web.screen import Lookup, open_screen

ASK_ABOVE_SECONDS = 30
_GRACE = 2
"""Work that began unasked goes on until its estimate is this many times the threshold, as early timings are noisy."""
_CROWDED = 3
"""With more visitors waiting than this, replies are not held back, and pages are told that they are queued."""
_COMPILING = "Compiling, once only"
_POLL_MS = 600
_ABOUT_TO_END_SECONDS = 0.5
"""Drawing a frame takes the browser a third of this, and on one machine takes it from the trials."""
_OLDEST_FRAME_SECONDS = 1.0
_BOUNDS_UNASKED_SECONDS = 8
_ALONGSIDE_SECONDS = 1
"""A pin that needs longer than this runs after the current curves, and not along with them."""
_WAIT_FOR_BOUNDS, _WAIT_FOR_CURVES, _WAIT_FOR_END = 0.07, 0.2, 0.16


Name = Annotated[str, Field(max_length=60)]
Pixels = Annotated[float, Field(ge=0, le=20_000)]


class Request(Place):
    tab: str = Field(max_length=40)
    order: int = Field(ge=0, lt=2**53)
    """Rises with every move, so that a late request cannot bring old work back."""
    seen: FiniteFloat | None = None
    """The progress already drawn for this move."""
    age: FiniteFloat = 0
    """Seconds since that frame."""
    hurry: bool = False
    """Some simulated curve has not been drawn for this move yet."""
    begun: bool = False
    """The last reply to this move said that its work was running."""
    run: bool | None = None
    """True after Run, and False after Stop."""
    upload: Name | None = None
    """The mark of the upload that the page was laid out for."""
    dark: bool = False
    compact: bool = False
    sizes: dict[Name, tuple[Pixels, Pixels]] = Field({}, max_length=20)
    held: dict[Name, tuple[FiniteFloat, FiniteFloat]] = Field({}, max_length=20)


def _await(scheduler: Scheduler, demand: Demand, request: Request) -> Snapshot:
    """Hold the reply briefly for the next thing worth drawing: bounds, then first curves, then the end."""
    if scheduler.crowd > _CROWDED:
        return scheduler.snapshot(demand)
    if request.seen is None:
        return scheduler.snapshot(demand, lambda now: now.has_bounds, _WAIT_FOR_BOUNDS)
    if request.hurry:
        return scheduler.snapshot(demand, lambda now: now.has_curves, _WAIT_FOR_CURVES)
    return scheduler.snapshot(demand, lambda now: now.complete, _WAIT_FOR_END)


def _stage(view: View, scheduler: Scheduler) -> tuple[Demand, Snapshot]:
    """What the page is after now: the view's first part while a costly rest would hold that up, and then all of it."""
    whole = scheduler.snapshot(view.demand)
    if view.demand_first is not view.demand:
        first = scheduler.snapshot(view.demand_first)
        if not first.complete and whole.seconds_left - first.seconds_left > _ALONGSIDE_SECONDS * scheduler.pool.slots:
            return view.demand_first, first
    return view.demand, whole


def _admitted(demand: Demand, snapshot: Snapshot, request: Request, slots: int) -> Demand:
    """The part of a demand to work on now: all of it, or while the page waits for Run, only cheap bounds."""
    run, unasked = request.run, ASK_ABOVE_SECONDS * slots * (_GRACE if request.begun else 1)
    if run or (run is None and snapshot.seconds_left <= unasked):
        return demand
    left = {entry: units for entry, units in snapshot.wants.items() if entry.task.comes_first and entry.done < units}
    seconds = sum(snapshot.costs.seconds(entry, units - entry.done) for entry, units in left.items())
    cheap = seconds <= _BOUNDS_UNASKED_SECONDS * slots
    return {task: units for task, units in demand.items() if task.comes_first} if run is None and left and cheap else {}


def _waiting(view: View, whole: Snapshot, run: bool | None, scheduler: Scheduler) -> str:
    wait = duration(whole.seconds_left / scheduler.pool.slots)
    if run is False:
        return f"Stopped. The rest takes about {wait}."
    rest = "The pin" if view.settings.get("pin") else "The rest"
    return f"{rest if scheduler.snapshot(view.demand_first).complete else 'This'} takes about {wait}."


def _running(snapshot: Snapshot, crowd: int) -> str:
    queued = f"Queued with {crowd - 1} others" if crowd > _CROWDED else ""
    if snapshot.trials_done:
        # Points can differ in their trials, so only those that are still running count.
        counts = [(entry.done, units) for entry, units in snapshot.wants.items() if entry.task.is_trials]
        left = [(done, units) for done, units in counts if done < units]
        done = f"{min(left)[0]:,} of {max(units for _, units in left):,} trials" if left else "Finishing"
        return " · ".join(filter(None, [queued, done]))
    return queued or ("Simulating" if snapshot.has_bounds else "Computing")


def _pause(snapshot: Snapshot, crowd: int, slots: int) -> int:
    """Milliseconds until the page asks again. Drawing takes CPU from the trials, so a crowd asks less often."""
    if crowd <= _CROWDED:
        # Near the end, ask in time for the next reply to be held until then.
        until_held = 1e3 * (snapshot.seconds_left / slots - _WAIT_FOR_END / 2)
        return round(min(_POLL_MS, max(until_held, 0))) if snapshot.has_curves else 0
    return min(_POLL_MS + 60 * crowd, 2500) if snapshot.has_curves else min(200 + 10 * crowd, 2500)


def _worth_drawing(request: Request, snapshot: Snapshot, progress: float, status: str, scheduler: Scheduler) -> bool:
    """Not if nothing is new, or if the last frame is about to follow. That is an estimate, so it is trusted briefly."""
    refining = status == "running" and request.seen is not None and not request.hurry and scheduler.crowd <= 1
    ending = snapshot.seconds_left <= _ABOUT_TO_END_SECONDS * scheduler.pool.slots
    if refining and ending and request.age < _OLDEST_FRAME_SECONDS:
        return False
    return request.seen != progress or status != "running"


def answer(body: Any, scheduler: Scheduler, address: str, exhibit_at: Lookup) -> dict[str, Any]:
    try:
        request = Request.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        return {"status": "error", "message": f"Bad request: {'.'.join(map(str, fault['loc'][:1]))}: {fault['msg']}"}
    if why := why_outdated(request.path, request.upload):
        return {"status": "error", "message": why, "outdated": True}
    if (exhibit := exhibit_at(request.path)) is None:
        return {"status": "error", "message": NOT_FOUND}

    screen = open_screen(exhibit, request.query)
    view = screen.view
    demand, snapshot = _stage(view, scheduler)
    refusal = refusal_of(demand, snapshot)
    admitted = {} if refusal else _admitted(demand, snapshot, request, scheduler.pool.slots)
    try:
        scheduler.request(f"{address} {request.tab}", admitted, request.order, address=address)
    except Busy as busy:
        refusal = str(busy)
    if admitted and not (refusal or snapshot.complete):
        snapshot = _await(scheduler, demand, request)
    whole = snapshot if demand is view.demand else scheduler.snapshot(view.demand)
    if snapshot.errors:
        status, message = "error", f"{snapshot.errors[0]}."
    elif whole.complete:
        status, message = "done", ""
    elif admitted is demand:
        status, message = "running", _COMPILING if scheduler.is_compiling else _running(snapshot, scheduler.crowd)
    else:
        status, message = "waiting", _waiting(view, whole, request.run, scheduler)
    notes = screen.notes
    if refusal and not snapshot.complete:
        status, message = "error", f"{refusal}."
        notes = [f"{refusal}. To run it on your own machine: {local_command(exhibit, view)}", *notes]

    reply = {
        "order": request.order,
        "status": status,
        "message": message,
        "progress": whole.fraction,
        "again": status == "running" or (status == "waiting" and bool(admitted)),
        "hurry": not snapshot.has_curves,
        "pause": _pause(snapshot, scheduler.crowd, scheduler.pool.slots),
        "state": spelled(screen.state),
        "path": request.path,
        "panels": screen.panels,
        "link": screen.link,
        "notes": notes,
    }
    if _worth_drawing(request, snapshot, whole.fraction, status, scheduler):
        look = Look(
            dark=request.dark, compact=request.compact, presenting=screen.state["present"] == "yes", held=request.held
        )
        drawing = view.draw(whole.samples, Canvas(look, request.sizes), status == "running")
        # Old curves stand in only for those that are on their way.
        reply |= present(screen, drawing if status == "running" else replace(drawing, pending=[]))
    return reply


def serve_frames(server: Flask, scheduler: Scheduler, exhibit_at: Lookup) -> None:
    @server.post("/live")
    def frame() -> Response:
        reply = answer(incoming.get_json(silent=True), scheduler, incoming.remote_addr or "", exhibit_at)
        return Response(to_json_plotly(reply), mimetype="application/json")

    @server.get("/healthz")
    def health() -> tuple[Response, int]:
        healthy = scheduler.healthy()
        return Response("ok" if healthy else "cannot compute", mimetype="text/plain"), 200 if healthy else 503
