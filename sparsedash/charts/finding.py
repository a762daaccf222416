"""The headline over the charts, and the evidence line under them, worded from the numbers."""

from collections.abc import Sequence
from itertools import groupby

from sparsedash.bounds.base import Bound
from sparsedash.charts.bracket import BEST, Bracket, Score
from sparsedash.charts.curves import measured, metric_name, own_bounds, shows_bounds
from sparsedash.charts.readings import BEHIND, Reading, bound_reading, has_trials, in_db, is_clear, relative, was_run
from sparsedash.charts.scales import scale_of
from sparsedash.charts.text import SYMBOLS, in_sentence, plural, position
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.precision import reason
from sparsedash.experiment.results import COLLAPSED_SHARE, Results, Row, has_collapsed
from sparsedash.params import Values, listed, spell
from sparsedash.solvers.base import Solver

WHOSE_TIMES = "Times are CPU time per solve of our accelerated solvers, on the machine that computed this."
_WIDE_SHARE = 0.35
"""A band this wide, relative to its value, spans 3 dB of an amplitude."""
_NO_BAND = " (no band yet)"
_MOST_BESIDE_LIMIT, _MOST_ON_OWN_PROBLEM = 3, 4
"""Solvers that the headline has room for."""


def _gap(results: Results, row: Row, bound: Bound | None) -> list[str]:
    level = bound and bound_reading(results, bound, results.cursor)
    return [relative(Reading.of(row) - level, f"the {in_sentence(bound.label)}")] if bound and level else []


def _versus(row: Row, rival: Row, name: str) -> list[str]:
    if has_collapsed(rival) or not Reading.of(rival).has_band:
        return []
    difference = Reading.of(row) - Reading.of(rival)
    return [relative(difference, name, BEHIND) if is_clear(difference) else f"too close to {name} to call"]


def _clause(results: Results, solver: Solver, row: Row, comparisons: list[str], beside_penalties: bool) -> str:
    name, bound = solver.label_at(results.sweep.settings), results.sweep.own_bound(solver, results.cursor)
    subject, reading = name + "," * ("," in name), Reading.of(row)
    if has_collapsed(row):
        return (
            f"{subject} has collapsed towards zero, with under {COLLAPSED_SHARE:.0%} of the true"
            f" {SYMBOLS[row['target']]} in {row['collapsed']:,} of {plural(row['trials'], 'trial')}"
        )
    if not reading.has_band:
        return f"{subject} is at {in_db(reading)}{_NO_BAND}"
    own = _gap(results, row, bound) if beside_penalties or bound in results.sweep.methods else []
    if own and row["penalty_db"] < 0 and row.get("collapsed"):
        own[0] += f" (it collapses towards zero in {row['collapsed']:,} of {plural(row['trials'], 'trial')})"
    return f"{subject} is {' and '.join([*own, *comparisons] or [f'at {in_db(reading)}'])}"


def _beside_bounds(results: Results, rows: dict[Solver, Row], beside_penalties: bool) -> str:
    (first, row), *others = rows.items()
    clauses = [_clause(results, first, row, _gap(results, row, results.sweep.floor), beside_penalties)]
    clauses += [_clause(results, s, its, _versus(its, row, first.label), beside_penalties) for s, its in others]
    return "; ".join(clauses)


def _beside_limit(results: Results, rows: dict[Solver, Row]) -> str:
    """Compares solvers with the Bayes limit. Until that is computed, it compares them with the oracle bound."""
    sweep, bracket = results.sweep, Bracket.at(results, results.cursor)
    verdicts: list[tuple[str, str]] = []
    for solver, row in rows.items():
        name, score, reading = solver.label_at(sweep.settings), Score(results, solver, results.cursor), Reading.of(row)
        if not reading.has_band:
            said = f"at {in_db(reading)}{_NO_BAND}"
        elif bracket and score.is_known:
            said = bracket.distance(score, "it" if verdicts and verdicts[-1][1].endswith((BEST, " it")) else BEST)
        else:
            (said,) = _gap(results, row, sweep.floor) or [f"at {in_db(reading)}"]
        verdicts.append((name, said))
    clauses = []
    for (told, said), group in groupby(verdicts, lambda verdict: (verdict[0].partition(", ")[2], verdict[1])):
        names = [name.partition(", ")[0] for name, _ in group]
        clauses.append(f"{listed(names)}{f', {told},' * bool(told)} {'is' if len(names) == 1 else 'are'} {said}")
    return "; ".join(clauses) + (f". The best possible lies {bracket.span}" if bracket and bracket.is_open else "")


def _value(row: Row, metric: Metric, brief: bool) -> str:
    """A value with its interval. With `brief`, only the value, or only the interval if that is wide."""
    reading, scale = Reading.of(row, metric), scale_of(metric)
    if not reading.has_band:
        return scale.say(reading.value) + _NO_BAND
    if metric.unit == "error":
        return in_db(reading)
    if brief:
        is_wide = reading.high - reading.low > _WIDE_SHARE * abs(reading.value)
        return scale.between(reading.low, reading.high) if is_wide else scale.say(reading.value)
    return f"{scale.say(reading.value)} ({scale.between(reading.low, reading.high)})"


def _side_by_side(results: Results, rows: dict[Solver, Row]) -> str:
    """A metric's record does not say which way is better, so this only says whether the two differ."""
    metric, values = results.sweep.metric, []
    for solver, row in rows.items():
        other = metric.against and scale_of(metric.against).say(row[metric.against.columns[0]])
        value = _value(row, metric, brief=len(rows) > 2)
        values.append(f"{value}{f' at {other}' if other else ''} for {solver.label_at(results.sweep.settings)}")
    readings = [Reading.of(row, metric) for row in rows.values()]
    overlap = len(readings) == 2 and all(r.has_band for r in readings) and not (readings[0] - readings[1]).excludes_zero
    joined = listed(values) if len(values) > 2 else (", and " if "," in values[0] else " and ").join(values)
    verdict = ": too close to call" if overlap and not metric.against else ""
    return f"the {metric_name(measured(results.sweep))} is {joined}{verdict}"


def finding(results: Results, beside_penalties: bool = True) -> str | None:
    """The headline: the first solvers at the cursor, of different priors if possible. Until they exist, the bounds.

    Without a chart of penalties beside it, it names only the bounds that are drawn. The user's own come last.
    """
    said, metric = _headline(results, beside_penalties), results.sweep.metric
    rows = {bound.label: results.series[bound.name].get(results.cursor, {}) for bound in own_bounds(results.sweep)}
    levels = [
        f" {label}: {scale_of(metric).say(value)}."
        for label, row in rows.items()
        if (value := row.get(metric.columns[0])) is not None
    ]
    return said and said + "".join(levels)


def _headline(results: Results, beside_penalties: bool) -> str | None:
    sweep, cursor = results.sweep, results.cursor
    noise = "snr" if sweep.settings["noise_var"] is None else "noise_var"
    if sweep.problem and noise not in sweep.problem.parameters:
        noise = sweep.axis
    axes = dict.fromkeys([noise if sweep.axis == "snr" else sweep.axis, sweep.settings["across"] or noise, noise])
    where = listed([position(sweep.settings, axis) for axis in axes])
    needed = [metric.columns[0] for metric in (sweep.metric, sweep.metric.against) if metric]
    rows = {solver: results.series[solver.name].get(cursor, {}) for solver in sweep.solvers}
    if known := [solver for solver, row in rows.items() if None not in map(row.get, needed)]:
        if sweep.problem:
            return f"At {where}, {_side_by_side(results, {s: rows[s] for s in known[:_MOST_ON_OWN_PROBLEM]})}."
        first, *others = known
        others.sort(key=lambda solver: solver.bound == first.bound)
        if shows_bounds(sweep) and cursor in sweep.limit_trials:
            named = {solver: rows[solver] for solver in (first, *others)[:_MOST_BESIDE_LIMIT]}
            return f"At {where}, {_beside_limit(results, named)}."
        pair = {solver: rows[solver] for solver in (first, *others[:1])}
        said = _beside_bounds(results, pair, beside_penalties) if shows_bounds(sweep) else _side_by_side(results, pair)
        return f"At {where}, {said}."
    levels = [
        f"the {in_sentence(method.label)} is at {in_db(Reading.of(row))}"
        for method in sweep.methods
        if shows_bounds(sweep) and (row := results.series[method.name].get(cursor, {})).get("mse_db") is not None
    ]
    return f"At {where}, {', '.join(levels[:3])}." if levels else None


def matrices_covered(counts: Sequence[int]) -> str:
    if max(counts) == 1:
        return "one matrix"
    return f"{max(counts):,} matrices" if min(counts) == max(counts) else f"{min(counts):,} to {max(counts):,} matrices"


def wrong_noise(points: Sequence[Values]) -> str:
    """A sentence if solvers are told a wrong noise variance, and otherwise nothing."""
    errors = {point["noise_error_db"] for point in points if point["noise"] == "known"}
    if errors <= {0}:
        return ""
    if len(errors) > 1:
        return "A positive noise error means that solvers are told too high a variance."
    (error,) = errors
    return f"Solvers are told a noise variance {spell(abs(error))} dB too {'high' if error > 0 else 'low'}."


def _chains(results: Results) -> str:
    """A sentence on the Bayes limit's trials, where they are not those of the solvers."""
    sweep = results.sweep
    rows = results.series[sweep.limit.name] if sweep.limit and shows_bounds(sweep) else {}
    counts = [(row["trials"], sweep.points[number]["trials"]) for number, row in rows.items() if has_trials(row)]
    if not counts or (sweep.trials and all(done == asked for done, asked in counts)):
        return ""
    return f"The Bayes limit has {plural(min(counts)[0], 'trial')} per point."


def evidence(results: Results, *others: Results) -> str:
    """The trials, the seed, the runs that went wrong, and what the bands cover."""
    sweep, settings = results.sweep, results.sweep.settings
    rows = [row for each in (results, *others) for row in each.rows if was_run(row)]
    model = "" if sweep.problem else sweep.model.describe(settings)
    if not rows:
        return " ".join(filter(None, [f"Seed {settings['seed']}.", _chains(results), model]))
    points = [point for each in (results, *others) for point in each.sweep.points]
    fewest, failed = min(row["trials"] for row in rows), sum(row["failed"] for row in rows)
    asked = [point["trials"] for point in points]
    so_far = "" if fewest == max(asked) else f"{fewest:,} {'of' if min(asked) == max(asked) else 'to'} "
    trials = so_far + plural(max(asked), "trial")
    runs = f"{failed:,} of {sum(row['trials'] for row in rows):,} runs failed"
    if failed:
        runs += " (hollow markers; scored as an estimate of zero)"
    if unsettled := sum(row["unsettled"] for row in rows):
        runs += f", {unsettled:,} hit the iteration limit"
    if poor := sum(row.get("poor_fit", 0) for row in rows):
        runs += f", {poor:,} gave a poor fit"
    timed = any(metric and metric.unit == "seconds" for metric in (sweep.metric, sweep.metric.against))
    bands = "Bands are 95% intervals."
    if not sweep.problem:
        # A matrix that no trial has reached yet is not covered.
        most = max(row["trials"] for row in rows)
        counts = [min(scenario.source.count, most) for each in (results, *others) for scenario in each.sweep.scenarios]
        bands = f"Bands are 95% intervals, over {matrices_covered(counts)}."
    sentences = reason(points), _chains(results), bands, model, wrong_noise(points), WHOSE_TIMES * timed
    return " ".join([f"{trials} per point, seed {settings['seed']}; {runs}.", *filter(None, sentences)])
