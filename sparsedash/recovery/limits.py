"""A bound for a matrix that the user brings."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound, as_sampled
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors import PRIORS
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values, parse_values, quote
from sparsedash.recovery import NOISE_VAR, PRIOR_OPTIONS, checked_L, checked_matrix, checked_noise_prior, numeric
from sparsedash.registry import named

_KEPT_UP_TO = 2**20
_COMPRESSIBLE_ONLY = {"nu", "lam", "tau", "gamma", "c", "d", "noise_known"}
_latest: list[Matrix] = []


def bound(key: str, A: ArrayLike, *, noise_var: ArrayLike | None = None, L: int | None = None, **options: Any) -> Any:
    """Compute a bound on the total mean squared error (MSE) of sparse recovery with your matrix.

    Parameters
    ----------
    key : str
        Which bound, such as "bayes-limit", "genie", "crb", "bcrb", "mbcrb" or "marginal-crb-x".
    A : array_like, shape (M, N)
        The measurement matrix. Rows with a masked entry are left out.
    noise_var : float or sequence of float, optional
        The variance of each entry of the noise. Most bounds need it. For a sequence, A is factored only once.
    L : int, optional
        The number of nonzeros, for the sparse model's bounds. Each nonzero has unit mean power.
    **options
        The sparse model's bounds take `amplitudes` (Gaussian by default), `T`, and their own settings, such as `b`.
        The compressible model's take what they need of `gamma`, `nu`, `lam`, `tau`, `T` and `noise_known`, with `c`
        and `d` for a random noise variance. "bayes-limit" is in both models: give it L, or `nu` and `lam`.

    Returns
    -------
    float or ndarray
        The bound, not in dB, or an array with one for each noise variance. It is inf where there is no finite,
        informative bound.

    Raises
    ------
    ValueError
        If the input is bad or incomplete, or the bound does not hold for this problem.

    References
    ----------
    docs/methods.md gives each bound's formula, its options, and the estimators for which it holds.

    A. Alhowaish, "Bayesian Framework for Sparse Vector Recovery and Parameter Bounds with Application to Compressive
    Sensing", MS thesis, Arizona State University, 2019.

    R. Prasad, "Cramér Rao-Type Bounds for Sparse Bayesian Learning", slides, 2012.

    Examples
    --------
    >>> import numpy as np, sparsedash
    >>> round(sparsedash.bound("crb", np.eye(8), noise_var=0.01, L=2), 6)
    0.02
    """
    method, matrix = named("bound", key, BOUNDS), _recalled(checked_matrix(A))
    if isinstance(noise_var, list | tuple) or (isinstance(noise_var, np.ndarray) and noise_var.ndim > 0):
        return np.array([_value(method, matrix, each, L, options) for each in noise_var])
    return _value(method, matrix, noise_var, L, options)


def _value(method: Bound, matrix: Matrix, noise_var: Any, L: int | None, options: Values) -> float:
    if (noise := None if noise_var is None else NOISE_VAR.parse(noise_var)) == 0:
        raise ValueError("noise_var must be positive")
    model = "compressible" if "compressible" in method.models and options.keys() & _COMPRESSIBLE_ONLY else method.model
    scenario, settings = (_sparse_case if model == "sparse" else _compressible_case)(
        method, matrix, noise, L, **options
    )
    # The other bounds of the compressible model take what they need of the options, and name what is missing.
    if "sparse" in method.models and (reason := method.declines(scenario)):
        raise ValueError(f"{method.key} does not apply to this problem: {reason}")
    return float(as_sampled(method.compute(scenario, **settings)).value)


def _recalled(A: Array) -> Matrix:
    """Calls often come in a loop with one A. The latest is kept if it is not large, and with it its factorisations."""
    if A.size > _KEPT_UP_TO:
        return Matrix(A)
    for matrix in _latest:
        if matrix.A.dtype == A.dtype and np.array_equal(matrix.A, A):
            return matrix
    _latest[:] = [matrix := Matrix(A.copy())]
    return matrix


def _sparse_case(
    method: Bound, matrix: Matrix, noise: float | None, L: int | None, /, **options: Any
) -> tuple[Scenario, Values]:
    priors = {key: prior for key, prior in PRIORS.items() if prior.model == "sparse"}
    prior = named("amplitudes", options.pop("amplitudes", None) or "gaussian", priors)
    known = {p.name: p for p in (params.T, *prior.reads, *(p for record in BOUNDS.values() for p in record.reads))}
    settings = {name: parameter.default for name, parameter in known.items()} | parse_values(options, known)
    if noise is None:
        raise ValueError(f"{method.key} needs noise_var")
    if L is None and method.needs_L:
        raise ValueError(f"{method.key} needs L, the number of nonzeros")
    settings["L"] = 1 if L is None else checked_L(L, matrix.N)
    scenario = Scenario(Ready.of(matrix), prior.at(settings), Noise(noise), settings["T"])
    return scenario, method.options_at(settings)


def _compressible_case(
    method: Bound,
    matrix: Matrix,
    noise: float | None,
    L: int | None,
    /,
    gamma: ArrayLike | None = None,
    noise_known: Any = True,
    **options: Any,
) -> tuple[Scenario, Values]:
    if matrix.is_complex:
        raise ValueError(f"{method.key} does not apply to this A: it is derived for real data only")
    if L is not None:
        raise ValueError(f"{method.key} does not use L: no entry of a compressible x is exactly zero")
    given = parse_values(options, PRIOR_OPTIONS | {"tau": params.TAU, "T": params.T})
    if not isinstance(noise_known, bool | np.bool_):
        raise ValueError(f"noise_known must be True or False, not {quote(noise_known)}")
    variances = None if gamma is None else tuple(_checked_variances(gamma, matrix.N).tolist())
    prior = Compressible(given.get("nu"), given.get("lam"), given.get("tau", 2), gamma is not None, variances)
    return Scenario(
        Ready.of(matrix), prior, Noise(noise, bool(noise_known), checked_noise_prior(given)), given.get("T", 1)
    ), {}


def _checked_variances(raw: ArrayLike, N: int) -> Array:
    gamma = numeric("gamma", raw)
    if gamma.shape != (N,):
        raise ValueError(f"gamma must have one variance for each of the {N} columns of A, not shape {gamma.shape}")
    if gamma.dtype.kind == "c" or (gamma < 0).any():
        raise ValueError("gamma must be real and not negative")
    return gamma
