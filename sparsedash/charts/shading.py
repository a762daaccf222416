"""What the main chart shades: the errors that are out of reach, and those that may or may not be."""

from collections.abc import Sequence

from sparsedash.charts.bracket import Bracket
from sparsedash.charts.curves import Curve
from sparsedash.charts.parts import SILENT, Part, area
from sparsedash.charts.theme import Look
from sparsedash.experiment.results import Results
from sparsedash.method import Method
from sparsedash.model.priors import prior_kind

Shading = tuple[list[Part], list[str]]
"""Traces, and the lines of their caption."""


def _only(method: Method | None, curves: Sequence[Curve]) -> Curve | None:
    found = [curve for curve in curves if method and curve.method.key == method.key]
    return found[0] if len(found) == 1 else None


def _out_of_reach(floor: Curve, bottom: float, look: Look) -> Shading:
    sweep, points = floor.results.sweep, floor.points
    if len(points) < 2 or all(y <= bottom for _, y in points):
        return [], []
    if floor.is_limit:
        blind = " from y alone" if look.compact else " for a solver not told the support"
        whom = blind if sweep.scenarios[0].L else ""
    else:
        brief = look.compact or look.presenting or any(y < bottom for _, y in points)
        whom = "" if brief else f", even for {prior_kind(sweep.settings).oracle_is}"
    x, upper = [x for x, _ in points], [round(max(y, bottom), 3) for _, y in points]
    return [area(x, upper, [bottom] * len(x), look.colour("ink", 0.05), floor.group)], [f"Shaded: out of reach{whom}"]


def _open_range(limit: Curve, bottom: float, look: Look) -> Shading:
    """Marks where the best possible lies: along the curve if `gibbs` is drawn, otherwise as a bar at the cursor."""
    results, x, lower, upper = limit.results, [], [], []
    for number, place in zip(limit.rows, limit.x, strict=True):
        if (not results.check or number == results.cursor) and (bracket := Bracket.at(results, number)):
            x.append(place)
            lower.append(round(max(bracket.limit.reading.value, bottom), 3))
            upper.append(round(max(bracket.blind[0].reading.value, bottom), 3) if bracket.is_open else lower[-1])
    if upper == lower:
        return [], []
    if len(x) > 1:
        tint = area(x, upper, lower, look.colour(limit.style.hue, 0.2), limit.group)
        return [tint], ["Tinted: the best possible lies in this range"]
    line = {"color": look.colour(limit.style.hue, 0.28), "width": 6 * look.line_width}
    bar = {"x": x * 2, "y": lower + upper, "mode": "lines", "line": line, "legendgroup": limit.group} | SILENT
    return [bar], ["Bar: the best possible lies in this range"]


def shading(results: Results, curves: Sequence[Curve], bottom: float, look: Look) -> Shading:
    """Shades under the Bayes limit, or else under the oracle bound, provided that it has just one curve."""
    if not (floor := _only(results.sweep.limit, curves) or _only(results.sweep.floor, curves)):
        return [], []
    shade, caption = _out_of_reach(floor, bottom, look)
    tint, more = _open_range(floor, bottom, look) if floor.is_limit else ([], [])
    return shade + tint, more + caption
