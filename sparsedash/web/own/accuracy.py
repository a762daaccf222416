"""The error that an estimate expects of itself, beside the least that its matrix and its noise allow."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sparsedash.bounds.bayes_limit import BAYES_LIMIT
from sparsedash.charts.text import plural
from sparsedash.experiment.kernels import of_chain, of_sampler
from sparsedash.experiment.task import Samples
from sparsedash.params import Values
from sparsedash.recovery import solve
from sparsedash.study.learned_limit import USUAL_WORK, learned_limit
from sparsedash.study.views.base import Panel
from sparsedash.study.views.job import Outcome
from sparsedash.web.own.jobs import PrivateJob, Selection

_LARGEST = 2e9
"""Of M·N·min(M, N), as at 1000 × 2000. The limit's job learns its settings again, and this bounds what that costs."""


@dataclass(frozen=True, eq=False)
class _LimitJob(PrivateJob):
    """It starts after the estimates, which are drawn without it."""

    comes_first = False


def _limit(selection: Selection, noise_var: float | None, joint: bool) -> Outcome:
    A, y, _ = selection.load()
    assert y is not None
    estimate = solve(A, y if joint or y.ndim == 1 else y[:, 0], noise_var=noise_var, joint=joint)
    return learned_limit(A, estimate)._asdict()


def _with_share(error: float, size: float, margin: str = "") -> str:
    return f"{error:.3g}{margin}" + (f", or {error / size:.1%} of the size of x" if size else "")


def _with_margin(limit: Outcome, size: float) -> str:
    margin = f"{1.96 * limit['standard_error']:.1g}"
    if "e" not in f"{limit['error']:.3g}":
        margin = np.format_float_positional(float(margin), trim="-")
    return _with_share(limit["error"], size, f" ± {margin}")


def _assumptions(limit: Outcome) -> str:
    return (
        f"This A, with {plural(int(limit['L']), 'Gaussian nonzero')} of typical size {limit['size']:.2g} at random"
        f" places, and noise of deviation {limit['noise_deviation']:.2g} in every row. It is the Bayes limit, from"
        f" below, averaged over {limit['trials']} such x (± is 95%). Your x may be easier or harder than the average."
    )


class Accuracy:
    def __init__(self, settings: Values, selection: Selection, sizes: Values) -> None:
        work = sizes["M"] * sizes["N"] * min(sizes["M"], sizes["N"])
        self.job: PrivateJob | None = None
        self.why_not = ""
        if "auto" not in settings["solvers"]:
            self.why_not = "it is set at what Auto learns, so add Auto to the solvers"
        elif settings["nonnegative"] == "yes":
            self.why_not = "it is for nonzeros of either sign, and knowing the sign can beat it"
        elif work > _LARGEST:
            self.why_not = 'A is too large for this page; in Python, sparsedash.bound("bayes-limit", …) takes it'
        else:
            given = {"selection": selection, "noise_var": settings["noise_var"], "joint": settings["joint"] == "yes"}
            is_complex = sizes["field"] == "complex"
            job = _LimitJob.of(BAYES_LIMIT.label, _limit, work + USUAL_WORK, **given).needing(of_chain(is_complex))
            self.job = job if selection.dataset.is_easy else job.needing(of_sampler(is_complex))

    def panel(self, auto: Outcome, samples: Mapping[str, Samples], running: bool) -> Panel:
        """`auto` is the outcome of Auto's job, or empty."""
        facts, size = {}, float(auto.get("size", 0))
        if math.isfinite(expected := auto.get("expected_miss", np.inf)):
            facts["Auto expects"] = _with_share(expected, size)
        if "miss" in auto:
            facts["Auto is off by"] = _with_share(auto["miss"], size)
        limit = self.job.outcome(samples) if self.job else {"fault": self.why_not}
        if "error" in limit:
            facts |= {"Best on average": _with_margin(limit, size), "That assumes": _assumptions(limit)}
        elif "fault" in limit:
            facts["Best on average"] = f"Not given: {limit['fault']}."
        else:
            facts["Best on average"] = "Being worked out…" if running else "Not worked out yet."
        rows = [{"Error": name, "‖estimate − x‖, in the units of x": fact} for name, fact in facts.items()]
        return Panel("How close anyone can get", None, rows)
