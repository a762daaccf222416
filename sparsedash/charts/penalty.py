"""Penalty bars: how far each solver is from its own bound, and how much of that no estimator can remove."""

import math

from sparsedash.charts.parts import Part, hatching, labels
from sparsedash.charts.readings import Reading, in_db, was_run
from sparsedash.charts.scales import setting_title
from sparsedash.charts.text import as_text, db, in_sentence, text_width, with_minus
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Results, Row, has_collapsed
from sparsedash.solvers.base import Solver

_UNREMOVABLE = "No estimator can remove this part"
_SMALLEST_TYPE = 8
_OFF_THE_CHART = 4000
"""In dB: the length of a whisker that reaches zero error."""


def _name(results: Results, solver: Solver) -> str:
    return as_text(f"{solver.label} to {in_sentence(results.sweep.own_bound(solver, results.cursor).label)}")


def _has_bar(row: Row) -> bool:
    return row.get("penalty_db") is not None and math.isfinite(row["penalty_db"])


def _bars(results: Results, solver: Solver, places: dict[int, float], along: str, look: Look) -> tuple[Part, Part]:
    """A solver's bars for these point numbers, lying `along` x or y, and the hatched bars that overlay them."""
    rows = {n: row for n in places if _has_bar(row := results.series[solver.name].get(n, {}))}
    reach = {
        side: [0 if row[end] is None else min(abs(row[end] - row["mse_db"]), _OFF_THE_CHART) for row in rows.values()]
        for side, end in (("array", "ci_high_db"), ("arrayminus", "ci_low_db"))
    }
    floors = ((results.floor_db(n, solver), row) for n, row in rows.items())
    fixed = [0 if floor is None else row["penalty_db"] - (row["mse_db"] - floor) for floor, row in floors]
    common = {"type": "bar", "orientation": "h" if along == "x" else "v"}
    placed = common | {"y" if along == "x" else "x": [places[n] for n in rows]}
    whole = placed | {
        along: [round(row["penalty_db"], 3) for row in rows.values()],
        **{"name": _name(results, solver), "meta": solver.name, "marker": {"color": look.hue(solver)}},
        f"error_{along}": reach | {"color": look.colour("ink"), "thickness": 1, "width": 3},
        "hovertemplate": f"{_name(results, solver)}  <b>%{{{along}:.1f}} dB</b><extra></extra>",
    }
    hatched = placed | {
        along: [round(max(gap, 0), 3) for gap in fixed],
        **{"name": _UNREMOVABLE, "marker": hatching(look), "showlegend": False},
        "hovertemplate": f"{_UNREMOVABLE}  <b>%{{{along}:.1f}} dB</b><extra></extra>",
    }
    return whole, hatched


def _penalty(row: Row) -> str:
    bound = row["mse_db"] - row["penalty_db"]
    reading = Reading.of(row) - Reading(bound, bound, bound)
    return in_db(reading) if math.isfinite(reading.low) else f"{db(reading.value)} dB"


def _why_no_bar(row: Row) -> str:
    if not was_run(row):
        return "not run here" if row else "no trials yet"
    if row["mse_db"] == -math.inf:
        return "no error in any trial"
    return "collapsed to zero" if has_collapsed(row) else "no bound here"


def penalty_chart(results: Results, look: Look) -> Chart:
    """One bar for each solver, at the cursor."""
    solvers, ends, captions = results.sweep.solvers, [], []
    traces: list[Part] = []
    for place, solver in enumerate(solvers):
        whole, hatched = _bars(results, solver, {results.cursor: place}, "x", look)
        row = results.series[solver.name].get(results.cursor, {})
        if whole["x"] and not has_collapsed(row):
            key = {"showlegend": not traces}
            traces += [whole | {"width": 0.56, "showlegend": False}, hatched | {"width": 0.58} | key]
            ends.append(max(whole["x"][0] + whole["error_x"]["array"][0], 0))
            captions.append(f"  {_penalty(row)}")
        else:
            ends.append(0)
            captions.append("  " + _why_no_bar(row))
    names, places = [_name(results, solver) for solver in solvers], list(range(len(solvers)))
    x_range = look.steady_range("penalty", [0, 4, *ends, *(trace["x"][0] for trace in traces)], 5)
    # With many solvers the type shrinks to the height of a row, so that each name stays beside its own bar.
    size = min(look.font_size, max(_SMALLEST_TYPE, int((look.height - 48) / (len(names) + 0.2))))
    overhang = [round(0.9 * text_width(text, size)) for text, end in zip(captions, ends, strict=True) if end]
    rows = {"showgrid": False, "ticklabelstandoff": 6, "tickfont": {"color": look.colour("ink"), "size": size}}
    layout = look.layout(
        (4, max([62, *overhang]), 44, round(12 + max((text_width(name, size) for name in names), default=0))),
        legend=[_UNREMOVABLE] * look.standalone,
        barmode="overlay",
        xaxis=look.axis("MSE above the bound (dB)", range=x_range),
        yaxis=look.axis("", tickvals=places, ticktext=names, range=[len(names) - 0.4, -0.6]) | rows,
        meta={"ranges": {"penalty": x_range}},
    )
    values = labels(ends, places, captions, look.colour("ink"))
    values["textfont"]["size"] = size
    return {"data": [*traces, values], "layout": layout}


def penalty_groups_chart(results: Results, look: Look) -> Chart:
    """A group of bars for each point of the sweep."""
    sweep = results.sweep
    traces: list[Part] = []
    width = 0.8 / max(len(sweep.solvers), 1)
    for rank, solver in enumerate(sweep.solvers):
        places = {number: number - 0.4 + (rank + 0.5) * width for number in range(len(sweep.points))}
        whole, hatched = _bars(results, solver, places, "y", look)
        hatched["marker"]["line"] = {"color": look.hue(solver), "width": 1}
        last = {"showlegend": solver is sweep.solvers[-1]}
        traces += [whole | {"width": 0.9 * width}, hatched | {"width": 0.9 * width} | last]
    values = [with_minus(f"{point[sweep.axis]:g}") for point in sweep.points]
    y_range = look.steady_range("penalty", [0, 9, *(y + 1 for trace in traces for y in trace["y"])], 5)
    ticks = {"tickvals": list(range(len(values))), "ticktext": values, "range": [-0.5, len(values) - 0.5]}
    layout = look.layout(
        (8, 12, 44, 52),
        legend=[*(_name(results, solver) for solver in sweep.solvers), _UNREMOVABLE],
        barmode="overlay",
        xaxis=look.axis(setting_title(sweep.axis), showgrid=False, **ticks),
        yaxis=look.axis("MSE above the solver's own bound (dB)", range=y_range),
        meta={"ranges": {"penalty": y_range}},
    )
    return {"data": traces, "layout": layout}
