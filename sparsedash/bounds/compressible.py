"""The hybrid, Bayesian and marginal Cramér-Rao bounds on x, its variances γ and the noise variance ξ."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sparsedash.bounds.base import Bound
from sparsedash.bounds.gaussian_information import marginal_bounds, posterior_trace
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import DEPENDENT, Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style
from sparsedash.model.compressible import has_fixed_variances, has_variances, ill_posed
from sparsedash.model.heavy_tails import gcp_information, student_information, variances_at
from sparsedash.params import Values

_ORACLE_ENTRIES = 2048
"""Variances drawn in all for the oracle bound. A longer x averages over more of them in each draw."""


@dataclass(frozen=True, kw_only=True)
class Assumptions:
    """What these bounds take after the Matrix. Each asks for the parts it needs, and names any that is missing."""

    noise_var: float | None = None
    noise_known: bool = True
    noise_prior: tuple[float, float] | None = None
    """(c, d) of a random ξ."""
    gamma: Array | None = None
    nu: float | None = None
    lam: float | None = None
    tau: float = 2
    T: int = 1

    def fixed_noise(self) -> float:
        if self.noise_var is None:
            raise ValueError("this bound needs noise_var")
        return self.noise_var

    def effective_noise(self) -> float:
        """1/E[1/ξ], which is how the noise enters the information on x."""
        return self.noise_prior[1] / self.noise_prior[0] if self.noise_prior else self.fixed_noise()

    def fixed_variances(self) -> Array:
        if self.tau != 2:
            raise ValueError("this bound needs tau = 2, since gamma exists only there")
        if self.gamma is None:
            raise ValueError("this bound needs gamma, the variance of each entry")
        return self.gamma

    def tails(self) -> tuple[float, float]:
        if self.nu is None or self.lam is None:
            raise ValueError("this bound needs nu and lam, the parameters of the prior")
        return self.nu, self.lam

    def student(self) -> tuple[float, float]:
        if self.tau != 2:
            raise ValueError("the variances γ, and snapshots that share them, exist only at tau = 2")
        return self.tails()


@lru_cache(maxsize=8)
def _stratified_variances(N: int, nu: float) -> Array:
    """Rows of γ at λ = 1, with one value in all from each quantile. They are fixed, so the bound is repeatable."""
    rng, size = stream(0, Purpose.BOUND), N * math.ceil(_ORACLE_ENTRIES / N)
    return variances_at((rng.permutation(size) + 0.5) / size, nu, 1).reshape(-1, N)


def hybrid_x(matrix: Matrix, given: Assumptions) -> float:
    """The MMSE with γ known, averaged over the prior unless γ is given."""
    if given.gamma is None and given.nu is not None:
        nu, lam = given.student()
        draws = _stratified_variances(matrix.N, nu) / lam
    else:
        draws = given.fixed_variances()[None]
    return float(np.mean([posterior_trace(matrix, gamma, given.effective_noise()) for gamma in draws]))


def _ridge_trace(matrix: Matrix, noise_var: float, information: float) -> float:
    """tr (AᵀA/ξ + J·I)⁻¹. An infinite J leaves no informative bound."""
    if math.isinf(information):
        return math.inf
    s2 = matrix.gram_eigenvalues
    s2 = s2[s2 > DEPENDENT * s2.max()]
    return float((1 / (s2 / noise_var + information)).sum() + (matrix.N - len(s2)) / information)


def bayesian_x(matrix: Matrix, given: Assumptions) -> float:
    return _ridge_trace(matrix, given.effective_noise(), given.student()[1])


def marginal_x(matrix: Matrix, given: Assumptions) -> float:
    if given.T == 1:
        return _ridge_trace(matrix, given.effective_noise(), gcp_information(*given.tails(), given.tau))
    return _ridge_trace(matrix, given.effective_noise(), student_information(*given.student(), given.T))


def hybrid_gamma(matrix: Matrix, given: Assumptions) -> float:
    return 2 * float(np.square(given.fixed_variances()).sum()) / given.T


def bayesian_gamma(matrix: Matrix, given: Assumptions) -> float:
    nu, lam = given.student()
    return 2 * nu * matrix.N / (lam**2 * (nu + 2) * (nu + given.T + 6))


def marginal_gamma(matrix: Matrix, given: Assumptions) -> float:
    bounds = marginal_bounds(matrix, given.fixed_variances(), given.fixed_noise())
    return (bounds.gamma_with_known_noise if given.noise_known else bounds.gamma) / given.T


def hybrid_noise(matrix: Matrix, given: Assumptions) -> float:
    return 2 * given.fixed_noise() ** 2 / (matrix.M * given.T)


def bayesian_noise(matrix: Matrix, given: Assumptions) -> float:
    if given.noise_prior is None:
        raise ValueError("this bound needs c and d, the parameters of the prior on the noise variance")
    c, d = given.noise_prior
    return d**2 / (c * (c + 1) * (matrix.M * given.T / 2 + c + 3))


def marginal_noise(matrix: Matrix, given: Assumptions) -> float:
    return marginal_bounds(matrix, given.fixed_variances(), given.fixed_noise()).noise / given.T


Need = tuple[Callable[[Values], bool], str]
"""A condition on the point, and the reason to give when it fails."""

_STUDENT: Need = (has_variances, "it is built on the variances γ, which exist only at τ = 2")
_FIXED_GAMMA: Need = (has_fixed_variances, "it needs the variances γ to be fixed, not redrawn")
_RANDOM_GAMMA: Need = (lambda p: not has_fixed_variances(p), "it needs the variances γ to be redrawn each trial")
_FIXED_NOISE: Need = (lambda p: p["noise"] != "random", "it needs the noise variance ξ to be fixed, not random")
_RANDOM_NOISE: Need = (lambda p: p["noise"] == "random", "it needs the noise variance ξ to be random")
_SOFT_CUSP: Need = (lambda p: p["tau"] > 0.5, "the prior's information is infinite for τ ≤ 1/2, so it says nothing")

_FAMILIES = {
    "hcrb": ("HCRB", Style("ink", dash="dashdot")),
    "bcrb": ("BCRB", Style("blue", dash="longdash")),
    "marginal-crb": ("Marginal CRB", Style("purple", dash="dot")),
}
_SYMBOLS = {"x": "x", "gamma": "γ", "noise": "ξ"}


def _record(
    key: str,
    compute: Callable[[Matrix, Assumptions], float],
    summary: str,
    *needs: Need,
    unbiased: bool = False,
    seconds: Callable[[Values], float] = lambda point: 5e-5 + 1.5e-6 * point["N"] * has_fixed_variances(point),
) -> Bound:
    family, target = key.rsplit("-", 1)
    label, style = _FAMILIES[family]

    def declines(point: Values) -> str | None:
        if point["target"] != target:
            return f"it bounds the error in {_SYMBOLS[target]}, not in {_SYMBOLS[point['target']]}"
        return ill_posed(point) or next((reason for holds, reason in needs if not holds(point)), None)

    return Bound(
        key=key,
        label=label,
        model="compressible",
        target=target,
        summary=summary,
        source="Prasad's slides",
        style=style,
        compute=compute,
        needs_L=False,
        holds_for="unbiased estimators" if unbiased else "any estimator",
        caveat="it holds for unbiased estimators only, and a biased one can do better" if unbiased else "",
        seconds=seconds,
        declines=declines,
    )


def _hybrid_seconds(point: Values) -> float:
    N, M = point["N"], point["M"]
    draws = 1 if has_fixed_variances(point) else math.ceil(_ORACLE_ENTRIES / N)
    return float(3e-4 + draws * (5e-5 + 8e-9 * N * M + 1.2e-10 * N * M * min(M, N)))


def _ridge_seconds(point: Values) -> float:
    N, M = point["N"], point["M"]
    return float(1e-4 + 3e-8 * min(M, N) ** 2 + 1.2e-10 * N * M * min(M, N))


def _marginal_seconds(point: Values) -> float:
    size = max(point["N"], point["M"])
    return float(3e-4 + 8e-8 * size**2 + 8e-11 * (point["N"] ** 3 + 2 * size**2 * point["M"]))


NINE = (
    _record(
        "hcrb-x",
        hybrid_x,
        "The least MSE of x with the variances γ known. With γ redrawn it is averaged over them: the oracle bound.",
        _STUDENT,
        seconds=_hybrid_seconds,
    ),
    _record(
        "bcrb-x",
        bayesian_x,
        "The Bayesian bound on x, with x and γ both random.",
        _STUDENT,
        _RANDOM_GAMMA,
        seconds=_ridge_seconds,
    ),
    _record(
        "marginal-crb-x",
        marginal_x,
        "The Bayesian bound on x with γ integrated out. It is never under the BCRB.",
        _RANDOM_GAMMA,
        _SOFT_CUSP,
        seconds=_ridge_seconds,
    ),
    _record(
        "hcrb-gamma",
        hybrid_gamma,
        "The bound on fixed variances γ as if x were seen exactly, so it ignores A and the noise.",
        _FIXED_GAMMA,
        unbiased=True,
    ),
    _record(
        "bcrb-gamma",
        bayesian_gamma,
        "The Bayesian bound on redrawn variances γ. It ignores A and the noise, and is loose.",
        _RANDOM_GAMMA,
    ),
    _record(
        "marginal-crb-gamma",
        marginal_gamma,
        "The bound on fixed variances γ with x integrated out. It is never under the HCRB.",
        _FIXED_GAMMA,
        _FIXED_NOISE,
        unbiased=True,
        seconds=_marginal_seconds,
    ),
    _record(
        "hcrb-noise",
        hybrid_noise,
        "The bound on a fixed noise variance ξ as if x were seen exactly.",
        _FIXED_NOISE,
        unbiased=True,
    ),
    _record(
        "bcrb-noise",
        bayesian_noise,
        "The Bayesian bound on a noise variance ξ that is redrawn each trial.",
        _RANDOM_NOISE,
    ),
    _record(
        "marginal-crb-noise",
        marginal_noise,
        "The bound on a fixed noise variance ξ with x integrated out and γ unknown. It is never under the HCRB.",
        _STUDENT,
        _FIXED_GAMMA,
        _FIXED_NOISE,
        unbiased=True,
        seconds=_marginal_seconds,
    ),
)
