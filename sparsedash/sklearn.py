"""`solve` as a scikit-learn regressor. Nothing else in the package needs scikit-learn."""

from typing import Any, Self

import numpy as np

from sparsedash.interactive import solve
from sparsedash.linalg.arrays import Array
from sparsedash.recovery import DEFAULT_SOLVER, numeric
from sparsedash.recovery.prediction import Spread

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError('sparsedash.sklearn needs scikit-learn 1.6 or later: pip install "scikit-learn>=1.6"') from error

_SPARSE = ("csr", "csc", "coo")


class SparseRegressor(RegressorMixin, BaseEstimator):
    """Sparse linear regression that learns its noise and sparsity, so it has no penalty to tune.

    Parameters
    ----------
    solver : str, default "auto"
        A solver's key, as in `sparsedash.solve`.
    noise_var : float, optional
        The variance of the noise in y. It is learned if left out.
    L : int, optional
        The number of nonzero coefficients. It is learned if left out.
    nonnegative : bool, default False
        Whether the coefficients are known not to be negative.
    fit_intercept : bool, default True
        Whether to centre X and y. The intercept is never shrunk, and may be negative even with `nonnegative`.

    Attributes
    ----------
    coef_ : ndarray, shape (n_features,)
        The coefficients. Samples that were set aside as outliers count in neither these nor the next two.
    intercept_ : float
        The constant term.
    noise_var_ : float
        The noise variance, as given or as learned.
    estimate_ : Estimate or None
        The whole result, with its intervals, probabilities and groups. None if no feature varies.

    References
    ----------
    docs/solving.md, under "With scikit-learn".
    """

    def __init__(
        self,
        solver: str = DEFAULT_SOLVER,
        *,
        noise_var: float | None = None,
        L: int | None = None,
        nonnegative: bool = False,
        fit_intercept: bool = True,
    ) -> None:
        self.solver = solver
        self.noise_var = noise_var
        self.L = L
        self.nonnegative = nonnegative
        self.fit_intercept = fit_intercept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the coefficients with `sparsedash.solve`.

        Parameters
        ----------
        X : array_like or sparse matrix, shape (n_samples, n_features)
            The features, which must be real. Sparse input is made dense.
        y : array_like, shape (n_samples,)
            The target.

        Returns
        -------
        SparseRegressor
            This estimator, fitted.
        """
        X, y = validate_data(self, X, y, accept_sparse=_SPARSE, dtype=float, y_numeric=True)
        X, y = numeric("X", X), numeric("y", y)
        A, target = (_centred(X), _centred(y)) if self.fit_intercept else (X, y)
        self.estimate_, self._spread, inliers = None, None, np.ones(len(y), bool)
        self.coef_, offset = np.zeros(X.shape[1]), 0.0
        if A.any():
            known = {name: getattr(self, name) for name in ("noise_var", "L", "nonnegative")}
            self.estimate_ = found = solve(
                A, target, self.solver, names=getattr(self, "feature_names_in_", None), **known
            )
            self.coef_, self.noise_var_, offset = found.x, found.noise_var, found.offset
            inliers[list(found.outliers)] = False
            self._spread = Spread.of(A[inliers], found)
        else:
            self.noise_var_ = float(np.mean(target**2)) if self.noise_var is None else self.noise_var
        self.intercept_, self._centre, self._intercept_var = offset, np.zeros(X.shape[1]), 0.0
        if self.fit_intercept:
            self._centre = X[inliers].mean(axis=0)
            self.intercept_ = float(y[inliers].mean() - self._centre @ self.coef_)
            self._intercept_var = self.noise_var_ / inliers.sum()
        return self

    def predict(self, X: Any, return_std: bool = False) -> Array | tuple[Array, Array]:
        """Predict the target for new samples.

        Parameters
        ----------
        X : array_like or sparse matrix, shape (n_samples, n_features)
            The features.
        return_std : bool, default False
            Whether to return the standard deviations too.

        Returns
        -------
        mean : ndarray, shape (n_samples,)
            The predictions.
        std : ndarray, shape (n_samples,)
            Only with `return_std`: the standard deviation of a new measurement, from the fit and the noise together.
        """
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse=_SPARSE, dtype=float, reset=False)
        mean = X @ self.coef_ + self.intercept_
        if not return_std:
            return mean
        of_fit = np.zeros(len(mean)) if self._spread is None else self._spread.variance(numeric("X", X) - self._centre)
        return mean, np.sqrt(of_fit + self._intercept_var + self.noise_var_)


def _centred(values: Array) -> Array:
    """A constant column becomes exactly zero. Its rounding error would be scaled up into a feature."""
    shifted = values - values[0]
    return shifted - shifted.mean(axis=0)
