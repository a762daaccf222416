"""The Donoho-Tanner threshold: how many nonzeros ℓ1 recovers exactly, without noise, as an i.i.d. matrix grows large.

Recovery succeeds when M/N exceeds the minimax risk of soft thresholding, the least over τ of ε(1 + τ²) + (1 − ε)·g(τ).
Here ε = L/N, and g(τ) = E(|z| − τ)₊² for unit noise z, real or complex (Donoho, Maleki and Montanari, 2009; Maleki,
Anitori, Yang and Baraniuk, 2013). The amplitudes do not matter.
"""

import numpy as np
import scipy


def threshold(M_over_N: float, is_complex: bool) -> float:
    """The largest L/M, for M/N up to 1."""
    tau = np.geomspace(1e-5, 6, 2000)
    if is_complex:
        g = np.exp(-(tau**2)) - np.pi**0.5 * tau * scipy.special.erfc(tau)
    else:
        g = (1 + tau**2) * scipy.special.erfc(tau / 2**0.5) - (2 / np.pi) ** 0.5 * tau * np.exp(-(tau**2) / 2)
    return float(((M_over_N - g) / (1 + tau**2 - g)).max()) / M_over_N
