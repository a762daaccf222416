"""A bound for any law of the amplitudes.

An oracle who is told the support and every other entry sees x_j in noise of variance σ²/‖a_j‖². More knowledge never
raises the MMSE, so every estimator's MSE is at least (L/N)·Σ_j mmse(σ²/‖a_j‖²). The prior supplies mmse.
"""

import math

import numpy as np

from sparsedash.bounds.base import Bound, Condition, sparse_case, unless
from sparsedash.method import Style
from sparsedash.model.priors.base import Spikes
from sparsedash.model.scenario import Scenario


def value(scenario: Scenario) -> float:
    prior, (noise_var, L) = scenario.prior, sparse_case(scenario)
    assert isinstance(prior, Spikes)
    # Columns whose energies differ only by rounding share one quadrature.
    fraction, exponent = np.frexp(scenario.matrix.column_energy)
    energies, counts = np.unique(np.ldexp(fraction.round(12), exponent), return_counts=True)
    errors = [prior.scalar_mmse(noise_var / e if e else math.inf, scenario.is_complex) for e in energies.tolist()]
    return float(counts @ np.array(errors)) * L / scenario.N


_HAS_SCALAR_MMSE: Condition = (
    lambda s: isinstance(s.prior, Spikes) and s.prior.scalar_mmse(1, s.is_complex) is not None,
    "the least MSE of one entry is not known for these amplitudes",
)
ORACLE = Bound(
    key="oracle",
    label="Oracle",
    summary="The least MSE of each nonzero with the support and all the others known. No estimator goes under it.",
    source="scalar MMSE",
    style=Style("ink", dash="dash"),
    compute=value,
    declines=unless(_HAS_SCALAR_MMSE),
    work=lambda scenario: scenario.N * scenario.M,
)
