"""The penalty bars: how far each solver is from its own bound at the cursor."""

from typing import Any

from sparsedash.bounds import BOUNDS
from sparsedash.experiments.results import Results
from sparsedash.figures.text import db
from sparsedash.figures.theme import Chart, Look


def penalty_chart(results: Results, look: Look) -> Chart:
    cursor, solvers = results.cursor, results.sweep.solvers
    names = [f"{solver.label} to {BOUNDS[solver.bound].label}" for solver in solvers]
    bar = {"type": "bar", "orientation": "h", "width": 0.56}
    bars: list[dict[str, Any]] = []
    fixed, captions = {}, {}
    for place, solver in enumerate(solvers):
        row = results.series[solver.key].get(cursor, {})
        if (penalty := row.get("penalty_db")) is None:
            captions[place] = (
                0.0,
                "no bound here" if "penalty_db" in row else "not run here" if row else "no trials yet",
            )
            continue
        interval = [abs(row[end] - row["mse_db"]) for end in ("ci_high_db", "ci_low_db") if row[end] is not None]
        bars.append(
            bar
            | {"x": [round(penalty, 3)], "y": [place], "name": names[place], "meta": solver.key}
            | {"marker": {"color": look.hue(solver)}, "showlegend": False}
            | {"error_x": {"array": interval[:1], "arrayminus": interval[1:], "color": look.colour("ink")}}
            | {"hovertemplate": f"{names[place]}  <b>%{{x:.1f}} dB</b><extra></extra>"}
        )
        bars[-1]["error_x"] |= {"thickness": 1, "width": 3, "visible": bool(interval)}
        captions[place] = (max(penalty + sum(interval[:1]), 0), f"{db(penalty)} dB")
        genie, own = results.bound_db("genie", cursor), results.bound_db(solver.bound, cursor)
        if genie is not None and own is not None and genie > own:
            fixed[place] = round(genie - own, 3)

    pattern = {"shape": "/", "size": 6, "solidity": 0.22, "fgcolor": look.colour("muted", 0.7)}
    unremovable = bar | {
        "x": list(fixed.values()),
        "y": list(fixed),
        "name": "No estimator can remove this part",
        "width": 0.58,
        "marker": {"color": look.colour("grid"), "pattern": pattern | {"bgcolor": look.colour("grid")}},
        "hovertemplate": "Bound to genie, which no estimator can remove  <b>%{x:.1f} dB</b><extra></extra>",
        "showlegend": look.standalone,
    }
    text: dict[str, Any] = {
        "x": [x for x, _ in captions.values()],
        "y": list(captions),
        "text": ["  " + caption for _, caption in captions.values()],
        "mode": "text",
        "textposition": "middle right",
        "textfont": {"color": look.colour("ink"), "weight": 500},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    x_range = look.steady_range("penalty", [0, 9, *text["x"], *(trace["x"][0] for trace in bars)], 10)
    left = round(12 + 0.6 * look.font_size * max(map(len, names), default=0))
    layout = look.layout(
        (4, 62, 44, left),
        barmode="overlay",
        xaxis=look.axis("MSE above the bound (dB)", range=x_range),
        yaxis=look.axis("", tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.4, -0.6])
        | {"showgrid": False, "ticklabelstandoff": 6, "tickfont": {"color": look.colour("ink")}},
        legend=int(look.standalone),
        meta={"ranges": {"penalty": x_range}},
    )
    return {"data": [*bars, unremovable, text], "layout": layout}
