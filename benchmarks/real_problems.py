"""`solve(A, y)` against other packages on problems from practice: error, time and whether its confidence is earned."""

import time
import warnings
from collections import Counter
from dataclasses import dataclass

import numpy as np

from benchmarks import regressors
from benchmarks.practice import APPLIED, DRAWS, KINDS, TEXTBOOK, Kind
from benchmarks.timing import ms, table, times
from sparsedash import solve

SURE = 0.9
CLOCK = "LassoCV"


@dataclass(frozen=True)
class Score:
    db: float
    """Over the draws that gave an answer."""
    seconds: float
    """Of CPU, for one draw."""
    failures: int

    def __str__(self):
        error = "" if self.failures == DRAWS else tenths(self.db)
        return f"{error} ({self.failures} failed)".strip() if self.failures else error


def attempts(call, draws, warm_ups):
    """What each draw returned, or None if it raised, and the CPU seconds for one."""

    def attempt(A, _, y):
        try:
            return call(A, y)
        except Exception:
            return None

    with warnings.catch_warnings(action="ignore"):
        for draw in draws[:warm_ups]:
            attempt(*draw)
        started = time.process_time()
        answers = [attempt(*draw) for draw in draws]
        return answers, (time.process_time() - started) / len(draws)


def score(kind, draws, answers, seconds):
    """An answer is x and a constant. One that is missing or not finite is a failure."""
    errors = [kind.error(A, x, *answer) for (A, x, _), answer in zip(draws, answers, strict=True) if answer]
    errors = [error for error in errors if np.isfinite(error)]
    return Score(10 * np.log10(np.mean(errors)) if errors else np.inf, seconds, len(draws) - len(errors))


def peer_score(call, kind, draws, warm_ups=0):
    return score(kind, draws, *attempts(lambda A, y: regressors.stacked(call, A, y, kind.offset), draws, warm_ups))


def covered(estimate, x):
    """For each true nonzero, or each of its two parts, whether the 95% interval holds it."""
    used = x != 0
    low, high = (edge[used] for edge in estimate.interval())
    parts = (np.real, np.imag) if np.iscomplexobj(x) else (np.real,)
    return np.concatenate([(part(low) <= part(x[used])) & (part(x[used]) <= part(high)) for part in parts])


def entries_in_use(estimate, x):
    return x[estimate.support_probability >= SURE] != 0


def groups_in_use(estimate, x):
    return [x[list(group.columns)].any() for group in estimate.groups if group.probability >= SURE]


def remarks(estimate):
    if estimate is None:
        return ["raised"]
    said = {estimate.status: estimate.status != "converged", "offset": estimate.offset, "outliers": estimate.outliers}
    return [remark for remark, applies in said.items() if applies]


@dataclass(frozen=True)
class Result:
    kind: Kind
    shape: tuple[int, int]
    ours: Score
    peers: dict[str, Score]
    claims: tuple[list[bool], ...]
    """Whether each was right: of the intervals, of the sure entries and of the sure groups."""
    remarks: Counter

    @classmethod
    def measure(cls, kind, peers):
        draws = kind.draws()
        # Any draw may be the first to need compiled code.
        estimates, seconds = attempts(solve, draws, warm_ups=DRAWS)
        answers = [estimate and (estimate.x, estimate.offset) for estimate in estimates]
        solved = [(estimate, x) for estimate, (_, x, _) in zip(estimates, draws, strict=True) if estimate]
        checks = (covered, kind.has_true_x), (entries_in_use, kind.sparse), (groups_in_use, kind.sparse)
        return cls(
            kind,
            draws[0][0].shape,
            score(kind, draws, answers, seconds),
            {name: peer_score(call, kind, draws, warm_ups=int(name == CLOCK)) for name, call in peers.items()},
            tuple([right for pair in solved if applies for right in check(*pair)] for check, applies in checks),
            Counter(remark for estimate in estimates for remark in remarks(estimate)),
        )

    @property
    def best(self):
        """A peer that failed on some draws competes with the rest of them."""
        return min(self.peers, key=lambda name: self.peers[name].db)

    @property
    def lead(self):
        return self.peers[self.best].db - self.ours.db

    @property
    def time_ratio(self):
        return self.ours.seconds / self.peers[CLOCK].seconds

    def row(self):
        return (
            self.kind.name + (" (fit)" if self.kind.fit else ""),
            self.kind.field,
            "×".join(map(str, self.shape)),
            self.ours,
            f"{self.peers[self.best]} {self.best}",
            tenths(self.lead, "+"),
            ms(self.ours.seconds),
            times(self.time_ratio),
            *map(share, self.claims),
            ", ".join(f"{remark} {count}" for remark, count in self.remarks.items()),
        )


def tenths(value, sign="-"):
    return f"{value:{sign}z.1f}".replace("-", "−")


def share(claims):
    return f"{np.mean(claims):.0%} of {len(claims)}" if claims else "–"


def averages(results):
    subsets = {
        "textbook": [result for result in results if result.kind in TEXTBOOK],
        "applied, coherent": [result for result in results if result.kind in APPLIED and result.kind.coherent],
        "all": results,
    }
    for name, subset in subsets.items():
        if subset:
            leads, ratios = [result.lead for result in subset], [result.time_ratio for result in subset]
            claims = zip(*(result.claims for result in subset), strict=True)
            yield (
                f"{name} ({len(subset)})",
                *(tenths(summary(leads), "+") for summary in (np.mean, np.median, np.min)),
                *(times(summary(ratios)) for summary in (np.mean, np.max)),
                *(share([right for claim in column for right in claim]) for column in claims),
            )


def report(*names):
    peers, results = regressors.installed(), []

    def rows():
        for name in names or KINDS:
            results.append(Result.measure(KINDS[name], peers))
            yield results[-1].row()

    claims = "Nonzeros in 95% intervals", f"Entries at {SURE} in use", f"Groups at {SURE} in use"
    errors = "`solve` (dB)", "Best peer (dB)", "Lead (dB)"
    header = "Problem", "Field", "M×N", *errors, "Time (ms)", f"Time over {CLOCK}'s", *claims, "Draws with a remark"
    table(f"Problems from practice, {DRAWS} draws of each", header, rows())
    header = "Problems", "Mean lead (dB)", "Median", "Least", f"Mean time over {CLOCK}'s", "Most", *claims
    table("Averages", header, averages(results))
    every = ((result.kind.name, result.ours, *result.peers.values()) for result in results)
    table("Every peer's error (dB)", ("Problem", "`solve`", *peers), every)
