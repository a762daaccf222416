"""Sparse problems as their own fields pose them. Each `draw(rng)` returns A, x and y."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from scipy.integrate import odeint
from scipy.special import ndtri
from sklearn.datasets import load_digits

DRAWS = 12


@dataclass(frozen=True)
class Kind:
    name: str
    field: str
    draw: Callable
    fit: bool = False
    """The error is that of Ax, not of x."""
    coherent: bool = True
    """Some columns are nearly parallel."""
    sparse: bool = True
    """x is exactly zero outside a few entries."""
    offset: bool = False
    """y holds a constant that is no part of Ax."""

    @property
    def has_true_x(self):
        """Off the grid there is none, and x is only some vector for which Ax is the signal."""
        return self.sparse or not self.fit

    def draws(self, count=DRAWS):
        return [self.draw(np.random.default_rng([seed, *self.name.encode()])) for seed in range(count)]

    def error(self, A, x, found, offset=0.0):
        """Squared, as a share of the truth's energy."""
        truth, estimate = (A @ x, A @ found + offset) if self.fit else (x, found)
        return np.linalg.norm(estimate - truth) ** 2 / np.linalg.norm(truth) ** 2


def complex_normal(rng, size):
    return (rng.normal(size=size) + 1j * rng.normal(size=size)) / np.sqrt(2)


def noisy(rng, signal, snr):
    """`snr` is the signal's mean power over the noise's, in dB."""
    noise = complex_normal(rng, len(signal)) if np.iscomplexobj(signal) else rng.normal(size=len(signal))
    return signal + noise * np.sqrt(np.mean(np.abs(signal) ** 2) / 10 ** (snr / 10))


def measured(rng, A, x, snr):
    return A, x, noisy(rng, A @ x, snr)


def off_grid(A, signal, y):
    return A, np.linalg.lstsq(A, signal, rcond=1e-10)[0], y


def scattered(rng, N, values):
    x = np.zeros(N, values.dtype)
    x[rng.choice(N, len(values), replace=False)] = values
    return x


def signs(rng, size):
    return rng.choice([-1.0, 1.0], size)


def lags(N):
    return np.subtract.outer(np.arange(N), np.arange(N))


def gaussian(rng, M, N):
    return rng.normal(size=(M, N)) / np.sqrt(M)


def spikes(rng):
    return measured(rng, gaussian(rng, 50, 100), scattered(rng, 100, rng.normal(size=5)), 30)


def power_law(rng):
    sizes = np.arange(1, 257) ** -1.2
    return measured(rng, gaussian(rng, 100, 256), rng.permutation(sizes) * signs(rng, 256), 40)


def digit(rng):
    return measured(rng, gaussian(rng, 48, 64), rng.choice(load_digits().data), 30)


def ricker(N):
    u = (0.08 * np.pi * lags(N)) ** 2
    return (1 - 2 * u) * np.exp(-u)


def deconvolution(rng, N, count):
    return measured(rng, ricker(N), scattered(rng, N, rng.normal(size=count)), 20)


def sinc(rng):
    t = np.linspace(-10, 10, 100)
    A = np.column_stack([np.ones(100), np.exp(-(np.subtract.outer(t, t) ** 2))])
    signal = np.sin(t) / t
    return off_grid(A, signal, signal + 0.1 * rng.normal(size=100))


def steering(degrees):
    return np.exp(1j * np.pi * np.outer(np.arange(20), np.sin(np.radians(degrees))))


def radar(rng):
    signal = steering([-19.8, 9.8, 35.2]) @ np.exp(2j * np.pi * rng.random(3))
    return off_grid(steering(np.linspace(-90, 90, 361)), signal, noisy(rng, signal, 25))


def fine_mapping(rng):
    """600 people, 300 variants in 15 blocks of linkage. Three variants explain 20% of a gene's expression."""
    people, blocks, width = 600, 15, 20
    mixing = np.linalg.cholesky(0.98 ** np.abs(lags(width)))
    liability = rng.normal(size=(2, people, blocks, width)) @ mixing.T
    frequency = rng.uniform(0.1, 0.4, (blocks, 1)) * rng.uniform(0.8, 1.2, (blocks, width))
    genotypes = (liability < ndtri(frequency)).sum(axis=0).reshape(people, -1)
    A = (genotypes - genotypes.mean(axis=0)) / genotypes.std(axis=0)
    return measured(rng, A, scattered(rng, blocks * width, rng.normal(size=3)), 10 * np.log10(0.2 / 0.8))


def raman(rng):
    """Eight Lorentzian lines, eight channels wide at half height, in 300 channels."""
    return measured(rng, 1 / (1 + (lags(300) / 4) ** 2), scattered(rng, 300, rng.lognormal(0, 0.7, 8)), 25)


def calcium(rng):
    """400 frames at 30 Hz. Each of 12 spikes decays by 5% a frame, over an unknown baseline, in noise of 0.2."""
    A, x = np.tril(0.95 ** np.abs(lags(400))), scattered(rng, 400, rng.lognormal(0, 0.25, 12))
    return A, x, 1 + A @ x + 0.2 * rng.normal(size=400)


def change_points(rng):
    """The log ratio of copy numbers along 300 probes: three gains or losses, in noise of 0.2."""
    x = np.zeros(300)
    edges = np.sort(rng.choice(np.arange(1, 300), 6, replace=False)).reshape(3, 2)
    x[edges] = np.outer(rng.choice([-1, 0.58, 1], 3), [1, -1])
    A = np.tri(300)
    return A, x, A @ x + 0.2 * rng.normal(size=300)


def lorenz(state, _):
    u, v, w = state
    return 10 * (v - u), 28 * u - v - u * w, u * v - 8 / 3 * w


def sindy(rng):
    """Lorenz's second equation among the 56 monomials up to degree 5, each scaled to unit power. Noise of 1."""
    states = odeint(lorenz, rng.normal([-8, 7, 27]), np.arange(500) * 0.02)
    terms = [term for degree in range(6) for term in combinations_with_replacement(range(3), degree)]
    library = np.column_stack([states[:, term].prod(axis=1) for term in terms])
    scale = np.sqrt(np.mean(library**2, axis=0))
    x = scale * [{(0,): 28, (1,): -1, (0, 2): -1}.get(term, 0) for term in terms]
    A = library / scale
    return A, x, A @ x + rng.normal(size=500)


def multipath(rng):
    """48 pilots among 256 subcarriers. Six paths that fade with delay, on a grid of thirds of a sample."""
    delays = np.arange(120) / 3
    A = np.exp(-2j * np.pi * np.outer(np.sort(rng.choice(256, 48, replace=False)), delays) / 256)
    return measured(rng, A, scattered(rng, 120, complex_normal(rng, 6)) * np.exp(-delays / 30), 20)


def radial_velocity(rng):
    """80 nights in two seasons. Three planets of 2 to 10 m/s, off a grid of 200 frequencies, in noise of 1 m/s."""
    nights = rng.choice(np.r_[:200, 365:565], 80, replace=False) + rng.uniform(-0.1, 0.1, 80)
    phases = 2 * np.pi * np.outer(nights, np.arange(1, 201) / 2000)
    periods = np.exp(rng.uniform(np.log(10), np.log(300), 3))
    signal = np.cos(2 * np.pi * (nights[:, None] / periods + rng.random(3))) @ rng.uniform(2, 10, 3)
    return off_grid(np.hstack([np.cos(phases), np.sin(phases)]), signal, signal + rng.normal(size=80))


def cap(count, lowest):
    """Points spread evenly over the unit sphere above the height `lowest`."""
    height, turn = np.linspace(1, lowest, count), np.pi * (3 - np.sqrt(5)) * np.arange(count)
    radius = np.sqrt(1 - height**2)
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height])


def eeg(rng):
    """64 electrodes with an average reference, and three of 300 tilted dipoles in a uniform conductor."""
    places = cap(300, 0)
    moments = places + 0.3 * rng.normal(size=places.shape)
    paths = cap(64, -0.2)[:, None] - 0.7 * places
    A = np.sum(paths * moments, axis=2) / np.linalg.norm(paths, axis=2) ** 3
    A -= A.mean(axis=0)
    x = scattered(rng, 300, signs(rng, 3) * rng.uniform(0.5, 1.5, 3))
    return measured(rng, A / np.linalg.norm(A, axis=0), x, 15)


def pooled_tests(rng):
    """384 samples, each in 6 of 48 pools. Four carry a virus. A reading is off by 10% of itself, and a little more."""
    A = rng.permuted(np.tile(np.arange(48)[:, None] < 6, 384), axis=0).astype(float)
    x = scattered(rng, 384, rng.lognormal(0, 1, 4))
    return A, x, A @ x * rng.lognormal(0, 0.1, 48) + 0.01 * rng.normal(size=48)


def holdings(rng):
    """A fund's 12 holdings among 200 stocks, from a year of daily returns with a market, ten sectors and fat tails."""
    market = np.outer(rng.standard_t(5, 250), rng.uniform(0.6, 1.4, 200))
    sectors = np.repeat(rng.standard_t(5, (250, 10)), 20, axis=1)
    A = 0.008 * market + 0.005 * sectors + 0.01 * rng.standard_t(5, (250, 200))
    return measured(rng, A, scattered(rng, 200, rng.dirichlet(np.full(12, 3))), 20)


TEXTBOOK = (
    Kind("spikes", "compressed sensing", spikes, coherent=False),
    Kind("power-law", "compressed sensing", power_law, coherent=False, sparse=False),
    Kind("digits", "imaging", digit, coherent=False, sparse=False),
    Kind("deconvolution-216", "seismology", partial(deconvolution, N=216, count=10)),
    Kind("deconvolution-400", "seismology", partial(deconvolution, N=400, count=20)),
    Kind("sinc", "kernel regression", sinc, fit=True, sparse=False),
    Kind("radar", "array processing", radar, fit=True, sparse=False),
)
APPLIED = (
    Kind("fine-mapping", "genetics", fine_mapping),
    Kind("raman", "spectroscopy", raman),
    Kind("calcium", "neuroscience", calcium, offset=True),
    Kind("change-points", "genomics", change_points, fit=True),
    Kind("sindy", "dynamical systems", sindy),
    Kind("multipath", "wireless", multipath),
    Kind("radial-velocity", "astronomy", radial_velocity, fit=True, sparse=False),
    Kind("eeg", "brain imaging", eeg),
    Kind("pooled-tests", "epidemiology", pooled_tests, coherent=False),
    Kind("holdings", "finance", holdings, coherent=False),
)
KINDS = {kind.name: kind for kind in (*TEXTBOOK, *APPLIED)}
