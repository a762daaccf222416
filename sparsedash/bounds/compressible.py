"""The hybrid, Bayesian and marginal Cramér-Rao bounds on x, its variances γ and the noise variance ξ."""

import math
from collections.abc import Callable

import numpy as np

from sparsedash.bounds.base import Bound, Condition, Sampled, unless
from sparsedash.bounds.gaussian_information import MarginalBounds, marginal_bounds, posterior_trace
from sparsedash.bounds.random_variances import mean_posterior_trace
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.method import Style, factorisation
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.priors.heavy_tails import gcp_information, student_information
from sparsedash.model.scenario import Scenario


def prior_of(scenario: Scenario) -> Compressible:
    assert isinstance(scenario.prior, Compressible)
    return scenario.prior


def hybrid_x(scenario: Scenario) -> float:
    """The MMSE with a fixed γ known."""
    gamma = prior_of(scenario).fixed_variances(scenario.N)
    return posterior_trace(scenario.matrix, gamma, scenario.noise.effective_variance)


def mean_hybrid_x(scenario: Scenario) -> float | Sampled:
    """The same, averaged over the prior unless γ is fixed."""
    prior = prior_of(scenario)
    if prior.fixed or prior.nu is None:
        return hybrid_x(scenario)
    return mean_posterior_trace(scenario.matrix, *prior.student(), scenario.noise.effective_variance)


def _ridge_trace(scenario: Scenario, information: float) -> float:
    """tr (AᵀA/ξ + J·I)⁻¹. An infinite J leaves no informative bound."""
    noise_var = scenario.noise.effective_variance
    if math.isinf(information):
        return math.inf
    s2 = scenario.matrix.gram_eigenvalues
    s2 = s2[s2 > DEPENDENT * s2.max()]
    return float((1 / (s2 / noise_var + information)).sum() + (scenario.N - len(s2)) / information)


def bayesian_x(scenario: Scenario) -> float:
    return _ridge_trace(scenario, prior_of(scenario).student()[1])


def marginal_x(scenario: Scenario) -> float:
    prior = prior_of(scenario)
    if scenario.T == 1:
        return _ridge_trace(scenario, gcp_information(*prior.tails(), prior.tau))
    return _ridge_trace(scenario, student_information(*prior.student(), scenario.T))


def hybrid_gamma(scenario: Scenario) -> float:
    return 2 * float(np.square(prior_of(scenario).fixed_variances(scenario.N)).sum()) / scenario.T


def bayesian_gamma(scenario: Scenario) -> float:
    nu, lam = prior_of(scenario).student()
    return 2 * nu * scenario.N / (lam**2 * (nu + 2) * (nu + scenario.T + 6))


def _marginal(scenario: Scenario) -> MarginalBounds:
    return marginal_bounds(scenario.matrix, prior_of(scenario).fixed_variances(scenario.N), scenario.noise.variance)


def marginal_gamma(scenario: Scenario) -> float:
    bounds = _marginal(scenario)
    return (bounds.gamma_with_known_noise if scenario.noise.known else bounds.gamma) / scenario.T


def hybrid_noise(scenario: Scenario) -> float:
    return 2 * scenario.noise.variance**2 / (scenario.M * scenario.T)


def bayesian_noise(scenario: Scenario) -> float:
    if scenario.noise.prior is None:
        raise ValueError("this bound needs c and d, the parameters of the prior on the noise variance")
    c, d = scenario.noise.prior
    return d**2 / (c * (c + 1) * (scenario.M * scenario.T / 2 + c + 3))


def marginal_noise(scenario: Scenario) -> float:
    return _marginal(scenario).noise / scenario.T


_COMPRESSIBLE: Condition = (lambda s: isinstance(s.prior, Compressible), "it holds only for compressible signals")
_STUDENT: Condition = (lambda s: prior_of(s).has_variances, "it is built on the variances γ, which exist only at τ = 2")
_FIXED_GAMMA: Condition = (lambda s: prior_of(s).fixed, "it needs the variances γ to be fixed, not redrawn")
_RANDOM_GAMMA: Condition = (lambda s: not prior_of(s).fixed, "it needs the variances γ to be redrawn each trial")
_FIXED_NOISE: Condition = (lambda s: not s.noise.prior, "it needs the noise variance ξ to be fixed, not random")
_RANDOM_NOISE: Condition = (lambda s: bool(s.noise.prior), "it needs the noise variance ξ to be random")
_SOFT_CUSP: Condition = (
    lambda s: prior_of(s).tau > 0.5,
    "the prior's information is infinite for τ ≤ 1/2, so it says nothing",
)

_CLOSED_FORMS = hybrid_gamma, bayesian_gamma, hybrid_noise, bayesian_noise
"""They ignore A, so they cost next to nothing at any size."""
_FAMILIES = {
    "hcrb": ("HCRB", Style("ink", dash="dashdot")),
    "bcrb": ("BCRB", Style("blue", dash="longdash")),
    "marginal-crb": ("Marginal CRB", Style("purple", dash="dot")),
}


def _record(
    key: str,
    compute: Callable[[Scenario], float | Sampled],
    summary: str,
    *conditions: Condition,
    unbiased: bool = False,
) -> Bound:
    family, target = key.rsplit("-", 1)
    label, style = _FAMILIES[family]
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
        work=lambda scenario: scenario.N if compute in _CLOSED_FORMS else 4 * factorisation(scenario),
        declines=unless(_COMPRESSIBLE, *conditions),
    )


NINE = (
    _record(
        "hcrb-x",
        mean_hybrid_x,
        "The least MSE of x with the variances γ known. With γ redrawn it is averaged over them: the oracle bound.",
        _STUDENT,
    ),
    _record(
        "bcrb-x",
        bayesian_x,
        "The Bayesian bound on x, with x and γ both random.",
        _STUDENT,
        _RANDOM_GAMMA,
    ),
    _record(
        "marginal-crb-x",
        marginal_x,
        "The Bayesian bound on x with γ integrated out. It is never under the BCRB.",
        _RANDOM_GAMMA,
        _SOFT_CUSP,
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
    ),
)
