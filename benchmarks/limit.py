"""The bracket on the MMSE: the Bayes limit from below and `gibbs` from above, and what each costs."""

import json
import time
from pathlib import Path

import sparsedash
from benchmarks.timing import db, figure, table
from sparsedash.experiment.limit_trials import LimitTrials
from sparsedash.experiment.settings import resolve
from sparsedash.model.scenario import Scenario

TRIALS = 3000
REFERENCE = json.loads((Path(__file__).parents[1] / "tests/reference/limit.json").read_text())["finite"]


def bracket(trials=TRIALS, **settings):
    return sparsedash.sweep(**settings, trials=trials, methods=["bayes-limit", "gibbs"]).rows


def milliseconds(trials, **settings):
    """Of a trial, with its share of the pilot's."""
    task = LimitTrials.at(Scenario.at(resolve(settings)))
    task.prepare()
    _ = task.scenario.matrix.gram
    started = time.process_time()
    task.run(range(trials))
    return figure(1e3 * (time.process_time() - started) / trials)


def default_size():
    for snr in range(-10, 41, 10):
        costs = milliseconds(100, snr=snr, seed=2), milliseconds(20, snr=snr, N=1000)
        lower, upper = bracket(snr=snr)
        gap = upper["mse_db"] - lower["mse_db"]
        yield db(snr), db(lower["mse_db"]), db(upper["mse_db"]), db(gap), lower["sweeps"], *costs


def references():
    for row in REFERENCE:
        settings = {name: row[name] for name in ("matrix", "field", "N", "M", "L")}
        lower, upper = bracket(row["trials"], **settings, snr=row["snr_db"])
        where = "{matrix}, {field}, ({N}, {M}, {L}), {snr_db} dB".format(**row).replace("-", "−")
        yield where, *map(db, (lower["mse_db"], row["lower_db"], upper["mse_db"], row["upper_db"]))


def report():
    header = "SNR", "`bayes-limit`", "`gibbs`", "Bracket", "Sweeps", "ms a trial", "ms at N = 1000"
    table(f"The bracket at the default size in dB, with {TRIALS} trials", header, default_size())
    table("Against the reference", ("Setting", "`bayes-limit`", "Its lower", "`gibbs`", "Its upper"), references())
