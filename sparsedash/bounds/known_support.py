"""Bounds for an estimator that knows the support S."""

import math
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from sparsedash.bounds.base import GAUSSIAN, SPARSE, Bound, Condition, Sampled, sparse_case, unless
from sparsedash.bounds.rare_supports import tail_index, weighted_sample
from sparsedash.bounds.sampling import Draws, block_eigenvalues, entries_needed, plain_draws
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import DEPENDENT, Matrix
from sparsedash.method import Style, factorisation
from sparsedash.model.scenario import Scenario

_ENUMERATE_UP_TO = 2048

_latest: WeakKeyDictionary[Matrix, tuple[Array, Draws | None]] = WeakKeyDictionary()


def _is_enumerated(N: int, L: int) -> bool:
    return L == 1 or math.comb(N, L) <= _ENUMERATE_UP_TO


def _spectra(matrix: Matrix, L: int) -> tuple[Array, Draws | None]:
    """The eigenvalues of B_SS, one support per row, and the draws behind them unless they are of every support."""
    if _is_enumerated(matrix.N, L):
        return block_eigenvalues(matrix, np.array(list(combinations(range(matrix.N), L)))), None
    if sample := weighted_sample(matrix, L):
        return sample.eigenvalues, sample.draws
    draws = plain_draws(matrix.N, L, 3 * entries_needed(matrix.M, L))
    return block_eigenvalues(matrix, draws.supports), draws


def _kept_spectra(matrix: Matrix, L: int) -> tuple[Array, Draws | None]:
    """Cached, since the eigenvalues serve every SNR."""
    if matrix not in _latest or _latest[matrix][0].shape[1] != L:
        _latest[matrix] = _spectra(matrix, L)
    return _latest[matrix]


def _mean_trace(terms: Array, draws: Draws | None) -> float | Sampled:
    traces = terms.sum(axis=1)
    return float(traces.mean()) if draws is None else draws.mean(traces)


def genie(scenario: Scenario) -> float | Sampled:
    """E_S[σ² tr (B_SS + σ²I)⁻¹], the MMSE with S known."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    values, draws = _kept_spectra(matrix, L)
    return _mean_trace(noise_var / (values.clip(0) + noise_var), draws)


def _has_parallel_columns(matrix: Matrix) -> bool:
    power = matrix.column_energy
    return bool(np.triu(abs2(matrix.gram) >= (1 - DEPENDENT) * np.outer(power, power), 1).any())


def crb(scenario: Scenario) -> float | Sampled:
    """E_S[σ² tr B_SS⁻¹], which one support with dependent columns makes infinite."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    values, draws = _kept_spectra(matrix, L)
    # A sample of supports can miss the few that hold both copies of a column.
    if (values[:, 0] <= DEPENDENT * values[:, -1]).any() or (L > 1 and _has_parallel_columns(matrix)):
        return float("inf")
    return _mean_trace(noise_var / values, draws)


def _can_be_averaged(scenario: Scenario) -> bool:
    """At a tail index of 1 or less, a sample mean of tr B_SS⁻¹ grows with the sample until that holds every support."""
    L = sparse_case(scenario)[1]
    return L not in (scenario.M - 1, scenario.M) or _is_enumerated(scenario.N, L) or tail_index(scenario.matrix, L) > 1


_CAN_BE_AVERAGED: Condition = (
    _can_be_averaged,
    "with L this close to M, a few nearly singular supports carry it, and there are too many supports to find them",
)
GENIE = Bound(
    key="genie",
    label="Genie",
    summary="The least MSE with the support known. No estimator goes under it.",
    source="known-support MMSE",
    style=Style("ink"),
    compute=genie,
    declines=unless(GAUSSIAN),
    work=lambda scenario: 10 * factorisation(scenario),
)
CRB = Bound(
    key="crb",
    label="CRB",
    summary="The Cramér-Rao bound for unbiased estimators that know the support.",
    source="thesis Table 2.1",
    style=Style("grey", dash="dashdot"),
    compute=crb,
    holds_for="unbiased estimators",
    declines=unless(SPARSE, _CAN_BE_AVERAGED),
    work=lambda scenario: 10 * factorisation(scenario),
    caveat="it holds for unbiased estimators only, and shrinking towards zero pays when the noise is strong",
)
