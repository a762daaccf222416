"""The loop that keeps a page current: the browser sends its state, and gets what is known so far."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.scheduler import Scheduler
from sparsedash.figures.text import duration
from sparsedash.figures.theme import Look
from sparsedash.views.base import Canvas
from sparsedash.web.content import present
from sparsedash.web.links import spelled
from sparsedash.web.places import exhibit_at
from sparsedash.web.screen import Screen, open_screen

ASK_ABOVE_SECONDS = 30
_BOUNDS_UNASKED_SECONDS = 8
_WAIT_FOR_BOUNDS, _WAIT_FOR_CURVES, _WAIT_FOR_END = 0.07, 0.1, 0.16


Name = Annotated[str, Field(max_length=60)]
Pixels = Annotated[float, Field(ge=0, le=20_000)]


class Place(BaseModel):
    """A callback body is user input, like a link."""

    path: str = Field("", max_length=200)
    query: str = Field(max_length=4000)
    sent: int = Field(0, ge=0, lt=2**53)


class Request(Place):
    tab: str = Field(max_length=40)
    order: int = Field(ge=0, lt=2**53)
    """Rises with every move, so that a late request cannot bring old work back."""
    seen: FiniteFloat | None = None
    """The progress already drawn for this move."""
    hurry: bool = False
    """No simulated curve has been drawn for this move yet."""
    run: bool | None = None
    """True after Run, and False after Stop."""
    dark: bool = False
    compact: bool = False
    sizes: dict[Name, tuple[Pixels, Pixels]] = Field({}, max_length=20)
    held: dict[Name, tuple[FiniteFloat, FiniteFloat]] = Field({}, max_length=20)


def _await(scheduler: Scheduler, screen: Screen, request: Request) -> Snapshot:
    """Hold the reply briefly for the next thing worth drawing: bounds, then first curves, then the end."""
    if request.seen is None:
        return scheduler.snapshot(screen.view.demand, lambda now: now.has_bounds, _WAIT_FOR_BOUNDS)
    if request.hurry:
        return scheduler.snapshot(screen.view.demand, lambda now: now.trials_done > 0, _WAIT_FOR_CURVES)
    return scheduler.snapshot(screen.view.demand, lambda now: now.complete, _WAIT_FOR_END)


def answer(body: Any, scheduler: Scheduler) -> dict[str, Any]:
    try:
        request = Request.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        return {"status": "error", "message": f"Bad request: {'.'.join(map(str, fault['loc'][:1]))}: {fault['msg']}"}

    if (exhibit := exhibit_at(request.path)) is None:
        return {"status": "error", "message": "There is no such page, or its upload has expired."}
    screen = open_screen(exhibit, request.query)
    demand = screen.view.demand
    snapshot = scheduler.snapshot(demand)
    wait = snapshot.seconds_left / scheduler.pool.slots
    running = request.run if request.run is not None else wait <= ASK_ABOVE_SECONDS
    if not running:
        # Bounds are cheap beside trials, so they are drawn while the page waits for Run.
        demand = {cell: 1 for cell in demand if cell.is_single and cell.key not in snapshot.samples}
        if (
            request.run is False
            or sum(cell.seconds for cell in demand) > _BOUNDS_UNASKED_SECONDS * scheduler.pool.slots
        ):
            demand = {}
    scheduler.request(request.tab, demand, request.order)
    if demand:
        snapshot = _await(scheduler, screen, request)

    if snapshot.errors:
        status, message = "error", snapshot.errors[0] + "."
    elif snapshot.complete:
        status, message = "done", ""
    elif not running:
        status, message = (
            "waiting",
            f"{'Stopped. The rest' if request.run is False else 'This'} takes about {duration(wait)}.",
        )
    elif snapshot.trials_done:
        status, message = "running", f"{snapshot.trials_done:,} of {max(screen.view.demand.values()):,} trials"
    else:
        status, message = "running", "Simulating" if snapshot.has_bounds else "Computing bounds"
    reply = {
        "order": request.order,
        "status": status,
        "message": message,
        "progress": snapshot.fraction,
        "again": status == "running" or (status == "waiting" and bool(demand)),
        "hurry": not snapshot.trials_done,
        "state": spelled(screen.view.settings),
        "path": request.path,
        "panels": screen.panels,
        "link": screen.link,
        "notes": screen.notes,
    }
    if request.seen != snapshot.fraction or status == "error":
        look = Look(dark=request.dark, compact=request.compact, held=request.held)
        reply |= present(screen, screen.view.draw(snapshot.samples, Canvas(look, request.sizes), status == "running"))
    return reply
