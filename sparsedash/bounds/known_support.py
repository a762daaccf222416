"""Bounds for an estimator that knows the support S."""

from weakref import WeakKeyDictionary

import numpy as np

from sparsedash.bounds.base import GAUSSIAN, Bound, sparse_case, unless
from sparsedash.bounds.sampling import draw_supports
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import DEPENDENT, Matrix
from sparsedash.method import Style, factorisation
from sparsedash.model.scenario import Scenario

_latest: WeakKeyDictionary[Matrix, Array] = WeakKeyDictionary()


def _eigenvalues(matrix: Matrix, L: int) -> Array:
    """The eigenvalues of B_SS, one support per row. They serve every SNR, so the latest are kept."""
    values = _latest.get(matrix)
    if values is None or values.shape[1] != L:
        supports = draw_supports(matrix.N, matrix.M, L)
        parts = np.array_split(supports, min(len(supports), 1 + supports.size * L // 2**20))
        values = np.concatenate([np.linalg.eigvalsh(matrix.gram_blocks(part, len(supports))) for part in parts])
        _latest[matrix] = values
    return values


def genie(scenario: Scenario) -> float:
    """E_S[σ² tr (B_SS + σ²I)⁻¹], the MMSE with S known."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    return float((noise_var / (_eigenvalues(matrix, L).clip(0) + noise_var)).sum(axis=1).mean())


def _has_parallel_columns(matrix: Matrix) -> bool:
    power = matrix.column_energy
    return bool(np.triu(abs2(matrix.gram) >= (1 - DEPENDENT) * np.outer(power, power), 1).any())


def crb(scenario: Scenario) -> float:
    """E_S[σ² tr B_SS⁻¹], which one support with dependent columns makes infinite."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    values = _eigenvalues(matrix, L)
    # A sample of supports can miss the few that hold both copies of a column.
    if (values[:, 0] <= DEPENDENT * values[:, -1]).any() or (L > 1 and _has_parallel_columns(matrix)):
        return float("inf")
    return float((noise_var / values).sum(axis=1).mean())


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
    work=lambda scenario: 10 * factorisation(scenario),
    caveat="it holds for unbiased estimators only, and shrinking towards zero pays when the noise is strong",
)
