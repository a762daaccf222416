"""The chance of a failure too rare to show in the trials, extrapolated from harder problems on the same matrix.

At high SNR one failure in a million can carry the MSE. With more nonzeros failures are common enough to count, and
the probit of their chance falls about linearly in √L, as it does through any phase transition of sparse recovery.
So a count at L′ > L gives

    chance(L) ≤ Φ(Φ⁻¹(chance(L′)) − slope·(√L′ − √L)).

`python -m benchmarks coverage` checks the bands that rest on this.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.task import Kernel, Samples, Task
from sparsedash.experiment.trials import Trials
from sparsedash.linalg.overlaps import is_clustered, real_dimensions
from sparsedash.model.priors.base import Spikes
from sparsedash.params import Values
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solver

_SNR_DB = 30.0
"""High enough to tell a failure from noise. One count then serves every SNR of a sweep."""
_FAILED = 0.05
"""A trial has failed if its squared error is more than this share of the signal's energy."""
_RUNGS = ((2.6, 4), (1.7, 16), (1.0, 48), (0.5, 64))
"""Each rung is a harder problem: √L′ − √L, and the most trials to run there. The hardest goes first."""
_FIRST_LOOK = 4
_SLOPE_COMPLEX, _SLOPE_REAL = 2.1, 1.7
"""About the gentlest slopes that the solvers show on random matrices."""
_SLOPE_CLUSTERED = 0.4
"""Where a few columns overlap far more than the rest, one unlucky pair can fail a trial, and pairs grow only as L²."""
_CONFIDENCE, _MARGIN = 0.85, 2
_NEGLIGIBLE = 1e-7
"""At 40 dB, such a chance moves a band by under 0.1 dB."""


@dataclass(frozen=True, eq=False)
class FailureChance(Task):
    trials: Trials
    most: int
    """The most trials on one rung, so that a sweep of a few costly trials does not wait for many more."""

    comes_first = False

    @classmethod
    def at(cls, solver: Solver, settings: Values) -> Self:
        probed = SOLVERS[solver.stand_in] if solver.stand_in else solver
        trials = replace(Trials.at(probed, {**settings, "snr": _SNR_DB}), metrics=(MSE,))
        return cls(trials, min(max(2 * settings["trials"], _FIRST_LOOK), _RUNGS[-1][1]))

    @property
    def label(self) -> str:
        return self.trials.label

    @property
    def kind(self) -> str:
        return f"failures of {self.trials.kind}"

    @property
    def private(self) -> bool:
        return self.trials.private

    @property
    def work(self) -> float:
        return self.most / 4 * self.trials.work

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return self.trials.kernels

    def identity(self) -> object:
        return self.trials.identity(), self.most

    def _count(self, L: int, most: int) -> tuple[int, int]:
        """The failures and the trials at this L. It stops early if nearly all fail, since that says little."""
        scenario = self.trials.scenario
        noise = replace(scenario.noise, given=L / (scenario.M * 10 ** (_SNR_DB / 10)))
        harder = replace(self.trials, scenario=replace(scenario, prior=replace(scenario.prior, L=L), noise=noise))  # type: ignore[call-arg]
        failures = trials = 0
        while trials < most and not (trials == _FIRST_LOOK and failures >= _FIRST_LOOK - 1):
            stop = min(harder.block_from(trials).stop, _FIRST_LOOK if trials < _FIRST_LOOK else most)
            failures, trials = failures + int(np.sum(harder.run(range(trials, stop))["error"] > _FAILED * L)), stop
        return failures, trials

    def _chance(self) -> float:
        scenario = self.trials.scenario
        assert isinstance(scenario.prior, Spikes)
        L, clustered = scenario.prior.L, is_clustered(scenario.matrix)
        if not clustered and (self.trials.hint == "exact" or scenario.M >= 2 * scenario.N):
            return 0  # Least squares on the known support, or on every column, is well posed.
        slope = (
            _SLOPE_CLUSTERED if clustered else _SLOPE_COMPLEX if real_dimensions(scenario.matrix) == 2 else _SLOPE_REAL
        )
        # With a gentle slope, extrapolating lowers the chance little, so even the far rungs need many trials.
        rungs = {
            min(max(round((math.sqrt(L) + step) ** 2), L + 1), scenario.M, scenario.N): self.most if clustered else most
            for step, most in _RUNGS
        }
        chance = 1.0
        for harder, most in rungs.items():
            failures, trials = self._count(harder, min(most, self.most))
            ceiling = betaincinv(failures + 1, trials - failures, _CONFIDENCE) if failures < trials else 1
            chance = min(chance, _MARGIN * ndtr(ndtri(ceiling) - slope * (math.sqrt(harder) - math.sqrt(L))))
            # Once failures are rare on a rung, a nearer one can only give a looser limit.
            if chance < _NEGLIGIBLE or (failures <= 1 and trials > _FIRST_LOOK):
                break
        return float(chance)

    def run(self, block: range) -> Samples:
        return {"value": np.array([self._chance()])}
