"""The Bayesian Cramér-Rao bound as the thesis prints it."""

from sparsedash.bounds.base import Bound
from sparsedash.linalg.matrix import Matrix
from sparsedash.method import Style


def value(matrix: Matrix, noise_var: float, L: int | None) -> float:
    """σ² / tr B (3.15)."""
    trace = matrix.total_power
    return noise_var / trace if trace else float("inf")


BCRB = Bound(
    key="bcrb",
    label="BCRB",
    summary="The Bayesian Cramér-Rao bound σ²/tr B, as printed. It ignores L, and so is loose.",
    source="thesis 3.15",
    style=Style("blue", dash="longdash"),
    compute=value,
    needs_L=False,
    seconds=lambda p: 1e-4 + 1e-8 * p["N"] * p["M"],
    caveat="it leaves out the prior, which carries most of the information when the noise is this strong",
)
