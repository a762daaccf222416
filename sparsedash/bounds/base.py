"""The record of a bound or a prediction."""

from dataclasses import dataclass

from sparsedash.method import Method


@dataclass(frozen=True, kw_only=True, eq=False)
class Bound(Method):
    """`compute` takes a Matrix, the noise variance and L. It returns a total MSE, linear, or inf.

    In the compressible model it takes a Matrix and `Assumptions`.
    """

    target: str = "x"
    holds_for: str = "any estimator"
    needs_L: bool = True
    caveat: str = ""
    """Why a solver can lie under it. Empty for a bound that holds for every estimator."""
