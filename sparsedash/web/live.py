"""The loop that keeps a page current: the browser sends its state, and gets what is known so far."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.scheduler import Scheduler
from sparsedash.figures.text import duration
from sparsedash.figures.theme import Look
from sparsedash.web.links import spelled
from sparsedash.web.screen import Screen

ASK_ABOVE_SECONDS = 30
_BOUNDS_UNASKED_SECONDS = 8
_WAIT_FOR_BOUNDS, _WAIT_FOR_CURVES, _WAIT_FOR_END = 0.07, 0.1, 0.16


class Place(BaseModel):
    """A callback body is user input, like a link."""

    path: str = Field("", max_length=200)
    query: str = Field(max_length=4000)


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
    height: float = Field(440, ge=0, le=10_000)
    held: dict[Annotated[str, Field(max_length=60)], tuple[FiniteFloat, FiniteFloat]] = Field({}, max_length=20)


def _await(scheduler: Scheduler, screen: Screen, request: Request) -> Snapshot:
    """Hold the reply briefly for the next thing worth drawing: bounds, then first curves, then the end."""
    if request.seen is None:
        return scheduler.snapshot(screen.demand, lambda now: now.has_bounds, _WAIT_FOR_BOUNDS)
    if request.hurry:
        return scheduler.snapshot(screen.demand, lambda now: now.trials_done > 0, _WAIT_FOR_CURVES)
    return scheduler.snapshot(screen.demand, lambda now: now.complete, _WAIT_FOR_END)


def answer(body: Any, open_screen: Callable[[str, str], Screen], scheduler: Scheduler) -> dict[str, Any]:
    try:
        request = Request.model_validate(body)
        screen = open_screen(request.path, request.query)
    except ValidationError as error:
        fault = error.errors()[0]
        return {
            "status": "error",
            "message": f"Bad request: {'.'.join(map(str, fault['loc'][:1]))}: {fault['msg']}",
        }

    demand = screen.demand
    snapshot = scheduler.snapshot(demand)
    wait = snapshot.seconds_left / scheduler.pool.slots
    running = request.run if request.run is not None else wait <= ASK_ABOVE_SECONDS
    if not running:
        # Bounds are cheap beside trials, so they are drawn while the page waits for Run.
        demand = {cell: 1 for cell in demand if cell.is_bound and cell.key not in snapshot.samples}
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
        status, message = "running", f"{snapshot.trials_done:,} of {max(screen.demand.values()):,} trials"
    else:
        status, message = "running", "Simulating" if snapshot.has_bounds else "Computing bounds"
    reply = {
        "order": request.order,
        "status": status,
        "message": message,
        "progress": snapshot.fraction,
        "again": status == "running" or (status == "waiting" and bool(demand)),
        "hurry": not snapshot.trials_done,
        "state": spelled(screen.settings),
        "link": screen.link,
        "notes": screen.notes,
    }
    if request.seen != snapshot.fraction or status == "error":
        look = Look(dark=request.dark, compact=request.compact, height=request.height, held=request.held)
        reply |= vars(screen.draw(snapshot, look, status == "running"))
    return reply
