"""Integrals of the compressible model's densities. They use no closed form, so they can judge between two."""

import math

import numpy as np
import scipy

from sparsedash.model.priors.heavy_tails import gcp_density


def inverse_gamma_moment(order: float, shape: float, scale: float) -> float:
    """E[γ^order], integrated over u = log(γ/scale) so that a heavy tail falls exponentially."""

    def integrand(u: float) -> float:
        return math.exp((order - shape) * u - math.exp(-u) - math.lgamma(shape))

    peak = -math.log(shape - order)
    parts = (scipy.integrate.quad(integrand, *ends)[0] for ends in ((peak - 12, peak), (peak, math.inf)))
    return float(scale**order * sum(parts))


def gamma_information(nu: float, lam: float) -> float:
    """The mean squared score of γ in p(x, γ): 1/(2γ²) from x, and (b/γ² − (a + 1)/γ)² from the prior."""
    a, b = nu / 2, nu / (2 * lam)
    second, third, fourth = (inverse_gamma_moment(-order, a, b) for order in (2, 3, 4))
    return second / 2 + (a + 1) ** 2 * second - 2 * (a + 1) * b * third + b**2 * fourth


def gcp_information(nu: float, lam: float, tau: float, cut: float) -> tuple[float, float]:
    """The means of the squared score and of minus the Hessian, over |x| > `cut`, which leaves out the cusp."""
    log_x = np.linspace(math.log(cut), 30, 6000)
    x = np.exp(log_x)
    share = scipy.special.expit(math.log(lam / nu) + tau * log_x)
    score = (nu + 1) * share / x
    curvature = score / x * (tau * (1 - share) - 1)
    weight = 2 * x * gcp_density(x, nu, lam, tau)
    return float(np.trapezoid(weight * score**2, log_x)), float(np.trapezoid(weight * curvature, log_x))
