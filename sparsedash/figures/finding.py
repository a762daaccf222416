"""The sentences around the charts, worded from the numbers."""

from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound
from sparsedash.experiments.results import Results, Row
from sparsedash.figures.text import db, in_sentence, plural, position
from sparsedash.solvers.base import Solver


def _gap(difference: float, name: str) -> str:
    if abs(difference) < 0.05:
        return f"level with the {name}"
    return f"{db(abs(difference))} dB {'above' if difference > 0 else 'below'} the {name}"


def _versus(row: Row, rival: Row, name: str) -> str:
    difference = row["mse_db"] - rival["mse_db"]
    better, worse = (rival, row) if difference > 0 else (row, rival)
    if None not in (better["ci_high_db"], worse["ci_low_db"]) and better["ci_high_db"] >= worse["ci_low_db"]:
        return f"too close to {name} to call"
    return f"{db(abs(difference))} dB {'behind' if difference > 0 else 'ahead of'} {name}"


def _clause(results: Results, solver: Solver, row: Row, comparisons: list[str], beside_penalties: bool) -> str:
    name, bound = solver.label_at(results.sweep.settings), results.own_bound(solver, results.cursor)
    shown = row["penalty_db"] is not None and (beside_penalties or bound in results.sweep.methods)
    own = [_gap(row["penalty_db"], in_sentence(bound.label))] if shown else []
    facts = [*own, *comparisons] or [f"at {db(row['mse_db'])} dB"]
    return f"{name}{',' if ',' in name else ''} is {' and '.join(facts)}"


def finding(results: Results, beside_penalties: bool = True) -> str | None:
    """Two solvers at the cursor, of different priors if possible; before they report, the bounds.

    Without a chart of penalties beside it, it names only the bounds that are drawn.
    """
    sweep, cursor = results.sweep, results.cursor
    noise = "snr" if sweep.settings["noise_var"] is None else "noise_var"
    axes = dict.fromkeys([noise if sweep.axis == "snr" else sweep.axis, noise])
    where = " and ".join(position(sweep.settings, axis) for axis in axes)
    rows = {s: row for s in sweep.solvers if (row := results.series[s.key].get(cursor, {})).get("trials")}
    if rows:
        first, *others = rows
        genie = results.bound_db(sweep.model.baseline, cursor) if sweep.model.baseline else None
        above_genie = [] if genie is None else [_gap(rows[first]["mse_db"] - genie, "genie")]
        clauses = [_clause(results, first, rows[first], above_genie, beside_penalties)]
        for second in sorted(others, key=lambda solver: solver.bound == first.bound)[:1]:
            versus = [_versus(rows[second], rows[first], first.label)]
            clauses.append(_clause(results, second, rows[second], versus, beside_penalties))
        return f"At {where}, {'; '.join(clauses)}."
    levels = [
        f"the {in_sentence(method.label)} is at {db(value)} dB"
        for method in sweep.methods
        if method.key in BOUNDS and (value := results.bound_db(method.key, cursor)) is not None
    ]
    return f"At {where}, {', '.join(levels[:3])}." if levels else None


def evidence(results: Results, *others: Results) -> str:
    """The trials, the seed and the runs that went wrong."""
    settings = results.sweep.settings
    rows = [row for each in (results, *others) for row in each.rows if "trials" in row]
    model = results.sweep.model.describe(settings)
    if not rows:
        return f"Seed {settings['seed']}. {model}"
    fewest, failed = min(row["trials"] for row in rows), sum(row["failed"] for row in rows)
    asked = [point["trials"] for point in results.sweep.points]
    so_far = "" if fewest == max(asked) else f"{fewest:,} {'of' if min(asked) == max(asked) else 'to'} "
    trials = so_far + plural(max(asked), "trial")
    runs = f"{failed:,} of {sum(row['trials'] for row in rows):,} runs failed"
    if failed:
        runs += " (hollow markers; scored as an estimate of zero)"
    if unsettled := sum(row["unsettled"] for row in rows):
        runs += f", {unsettled:,} hit the iteration limit"
    return f"{trials} per point, seed {settings['seed']}; {runs}. Bands are 95% intervals. {model}"


def remarks(results: Results) -> list[str]:
    """Why a method is missing, and why a curve lies under its bound."""
    sweep, notes = results.sweep, []
    if sweep.axis == "snr" and sweep.settings["noise_var"] is not None:
        notes.append("ξ is fixed, so the SNR setting has no effect. Clear “Fixed ξ” to use it.")
    for method in sweep.methods:
        rows = results.series[method.key]
        missing = [row["note"] for row in rows.values() if "note" in row]
        if missing:
            extent = "" if len(missing) == len(sweep.points) else f" at {plural(len(missing), 'point')}"
            notes.append(f"{method.label} is not shown{extent}: {missing[0]}.")
    for bound in (method for method in sweep.methods if isinstance(method, Bound) and method.caveat):
        under = [
            solver.label
            for solver in sweep.solvers
            if any(
                row.get("ci_high_db") is not None
                and (level := results.bound_db(bound.key, number)) is not None
                and row["ci_high_db"] < level
                for number, row in results.series[solver.key].items()
            )
        ]
        if under:
            verb = "goes" if len(under) == 1 else "go"
            notes.append(
                f"{' and '.join(under)} {verb} under the {in_sentence(bound.label)} here. That can happen:"
                f" {bound.caveat}."
            )
    return notes
