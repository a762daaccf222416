"""Each solver's metric at the cursor, with its interval, against the user's bounds.

It takes the place of the penalty bars on a user's own problem. A logarithmic axis has no zero for a bar to start from.
"""

from sparsedash.charts.curves import label, own_bounds
from sparsedash.charts.mse import metric_title
from sparsedash.charts.parts import Part, labels, stroke
from sparsedash.charts.scales import scale_of
from sparsedash.charts.text import as_text, text_width
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Results


def levels_chart(results: Results, look: Look) -> Chart:
    sweep, metric = results.sweep, results.sweep.metric
    scale, methods = scale_of(metric), [*sweep.solvers, *own_bounds(sweep)]
    names, edges = [as_text(label(results, method)) for method in methods], [len(methods) - 0.4, -0.6]
    traces: list[Part] = []
    levels: list[float] = []
    for place, (method, name) in enumerate(zip(methods, names, strict=True)):
        value, low, high = map(results.series[method.name].get(results.cursor, {}).get, metric.columns)
        if value is None or value == scale.zero:
            continue
        low, high = (value, value) if low is None or high is None else (low, high)
        said, is_solver = as_text(scale.say(value)), method in sweep.solvers
        trace = stroke(method.style, look, 0.8) | {"name": name, "meta": method.name, "showlegend": False}
        trace["hovertemplate"] = f"{name}  <b>{said}</b><extra></extra>"
        if is_solver:
            bar = {"array": [high - value], "arrayminus": [value - low], "color": look.hue(method), "width": 3}
            traces.append(trace | {"mode": "markers", "x": [value], "y": [place], "error_x": bar})
        else:
            traces.insert(0, trace | {"x": [value, value], "y": edges})
        levels += [value, *scale.room(value, low, high)]
        traces.append(labels([levels[-1] if is_solver else value], [place], [f"   {said}"], look.colour("ink")))
    horizontal = scale.axis(key := f"levels {metric.key}"[:56], levels, look)
    rows = {"showgrid": False, "ticklabelstandoff": 6, "tickfont": {"color": look.colour("ink")}}
    layout = look.layout(
        (4, 62, 44, round(12 + max((text_width(name, look.font_size) for name in names), default=0))),
        xaxis=look.axis(metric_title(metric, sweep.settings), **horizontal),
        yaxis=look.axis("", tickvals=list(range(len(names))), ticktext=names, range=edges) | rows,
        hovermode="closest",
        meta={"ranges": {key: horizontal["range"]}},
    )
    return {"data": traces, "layout": layout}
