"""Demonstrations made by code: an MRI scan, radar targets from a line array, and a seismic trace."""

from typing import Any

import numpy as np
import scipy
from numpy.fft import fftfreq, fftshift
from scipy.sparse.linalg import LinearOperator

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.params import Choice, Number
from sparsedash.recovery import Estimate, solve
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Status
from sparsedash.study.sources import sources

SAMPLING = Number(
    "sampling", "Share sampled", 0.3, "The part of the Fourier plane that is measured.", (0.05, 0.8), step=0.05
)
SENSORS = Number("sensors", "Sensors", 24, "In a line, half a wavelength apart.", (8, 64), whole=True)
SEPARATION = Number("separation", "Separation", 3.0, "Between the two closest targets.", (1, 20), unit="°")
SNAPSHOTS = Number("snapshots", "Snapshots", 16, "Pulses, which are solved with one support.", (1, 64), whole=True)
TARGETS = Choice(
    "targets",
    "Targets lie",
    "on-grid",
    "The columns of A are half a degree apart. Real targets fall between them.",
    {"on-grid": "On the grid", "off-grid": "Off the grid"},
)
FREQUENCY = Number(
    "frequency", "Wavelet peak", 20.0, "A lower frequency is a wider pulse, and blurs more.", (10, 50), unit="Hz"
)
REFLECTORS = Number("reflectors", "Reflectors", 8, "Layers that send an echo back.", (1, 20), whole=True)

_SIDE, _LEVELS, _SCAN_NOISE = 128, 4, 0.003
_ELLIPSES = (
    (1.0, 0.69, 0.92, 0, 0, 0),
    (-0.8, 0.6624, 0.874, 0, -0.0184, 0),
    (-0.2, 0.11, 0.31, 0.22, 0, -18),
    (-0.2, 0.16, 0.41, -0.22, 0, 18),
    (0.1, 0.21, 0.25, 0, 0.35, 0),
    (0.1, 0.046, 0.046, 0, 0.1, 0),
    (0.1, 0.046, 0.046, 0, -0.1, 0),
    (0.1, 0.046, 0.023, -0.08, -0.605, 0),
    (0.1, 0.023, 0.023, 0, -0.606, 0),
    (0.1, 0.023, 0.046, 0.06, -0.605, 0),
)
"""Shepp and Logan's head, with raised contrast: brightness, half-axes, centre and tilt in degrees."""
_ANGLES = np.linspace(-60, 60, 241)
_TIMES = 0.004 * np.arange(216)
"""In seconds."""


def _about(estimate: Estimate, told: str) -> dict[str, str]:
    label = SOLVERS[estimate.solver].label
    route = f" ({estimate.route})" if estimate.route else ""
    return {"status": str(estimate.status), "label": label, "method": f"{label}{route}, {told}"}


def _phantom() -> Array:
    axis = np.linspace(-1, 1, _SIDE)
    plane, image = axis - 1j * axis[:, None], np.zeros((_SIDE, _SIDE))
    for brightness, width, height, right, up, tilt in _ELLIPSES:
        local = (plane - complex(right, up)) * np.exp(-1j * np.radians(tilt))
        image += brightness * ((local.real / width) ** 2 + (local.imag / height) ** 2 <= 1)
    return image


def _variable_density(sampling: float, seed: int) -> Array:
    """A mask that favours low frequencies, where images have their energy. More sampling only adds to it."""
    radius = np.hypot(fftfreq(_SIDE), fftfreq(_SIDE)[:, None])
    wait = stream(seed, Purpose.MATRIX).exponential(size=radius.shape) * radius**2.5
    return wait <= np.quantile(wait, sampling)


def _haar(image: Array, inverse: bool = False) -> Array:
    """The orthonormal Haar transform. Each level turns 2×2 cells into four quadrants of sums and differences."""
    image = image.copy()
    for level in reversed(range(_LEVELS)) if inverse else range(_LEVELS):
        size = _SIDE >> level
        block, halves = image[:size, :size], (slice(size // 2), slice(size // 2, size))
        cells = [block[i::2, j::2] for i in (0, 1) for j in (0, 1)]
        quadrants = [block[i, j] for i in halves for j in halves]
        (a, b, c, d), targets = (quadrants, cells) if inverse else (cells, quadrants)
        for target, value in zip(targets, (a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d), strict=True):
            target[:] = value / 2
    return image


def mri(sampling: float, seed: int) -> dict[str, Any]:
    """A phantom, its k-space mask, and its images by zero filling and by sparse recovery, all 128×128."""
    truth, mask = _phantom(), _variable_density(SAMPLING.parse(sampling), seed)

    # A sample's real and imaginary parts are two measurements, which keeps the unknown image real.
    def scan(image: Array) -> Array:
        return scipy.fft.fft2(image, norm="ortho")[mask].view(float)

    def zero_fill(samples: Array) -> Array:
        spectrum = np.zeros(mask.shape, complex)
        spectrum[mask] = np.ascontiguousarray(samples).ravel().view(complex)
        return scipy.fft.ifft2(spectrum, norm="ortho", overwrite_x=True).real

    def image_of(coefficients: Array) -> Array:
        return _haar(coefficients.reshape(mask.shape), inverse=True)

    def coefficients_of(samples: Array) -> Array:
        return _haar(zero_fill(samples)).ravel()

    y = scan(truth)
    y += _SCAN_NOISE * stream(seed, Purpose.NOISE).standard_normal(len(y))
    A = LinearOperator((len(y), truth.size), lambda x: scan(image_of(x)), coefficients_of, dtype=float)
    # Coefficients already share one unit. Rescaling would favour those that the mask barely sees.
    # GAMP is the route of `auto` on an operator. Its next step, writing out A, would take a gigabyte here.
    estimate = solve(A, y, "gamp", rescale=False)
    told = "which is Auto's route when A is a transform, on Haar wavelets and told only that the image is real"
    if estimate.status != Status.CONVERGED:
        estimate = solve(A, y, "lasso", noise_var=_SCAN_NOISE**2, rescale=False, tol=3e-4, max_iter=500)
        told = "on Haar wavelets and told the noise variance, since GAMP does not settle with so few samples"
    return _about(estimate, told) | {
        "truth": truth,
        "zero_filled": zero_fill(y),
        "recovered": image_of(estimate.x),
        "mask": fftshift(mask).astype(float),
    }


def _steering(sensors: int, angles: Array) -> Array:
    return np.exp(1j * np.pi * np.outer(np.arange(sensors), np.sin(np.radians(angles))))


def radar(
    sensors: int,
    snr: float,
    separation: float,
    seed: int,
    snapshots: int = SNAPSHOTS.default,
    targets: str = TARGETS.default,
) -> dict[str, Any]:
    """Four targets, and the sources found on a half-degree grid. `snr` is that of one sensor, in dB."""
    A, T = _steering(SENSORS.parse(sensors), _ANGLES), SNAPSHOTS.parse(snapshots)
    rng, half = stream(seed, Purpose.SIGNAL), SEPARATION.parse(separation) / 2
    centre = rng.integers(-5, 6) + 0.1  # Off the midpoints of the grid, so that both of the pair round alike.
    bearings = np.array([centre - half, centre + half, rng.uniform(-45, -30), rng.uniform(30, 45)])
    if not (off_grid := TARGETS.parse(targets) == "off-grid"):
        bearings = _ANGLES[np.abs(_ANGLES - bearings[:, None]).argmin(axis=1)]
    sizes = np.array([1, 1, 0.7, 0.5])
    echoes = sizes[:, None] * np.exp(2j * np.pi * rng.random((len(bearings), T)))
    noise = np.sqrt(np.sum(sizes**2) / 10 ** (snr / 10)) * gaussian(stream(seed, Purpose.NOISE), (len(A), T), True)
    y = _steering(len(A), bearings) @ echoes + noise
    estimate = solve(A, y, joint=True)
    matched = np.sqrt(abs2(A.conj().T @ y / len(A)).mean(axis=1))
    scene = {"places": _ANGLES.copy(), "backdrop": matched, "true_places": bearings, "true_amplitudes": sizes}
    return (
        scene
        | sources(estimate, _ANGLES, off_grid)
        | _about(estimate, "told only that the snapshots share their targets")
    )


def seismic(frequency: float, reflectors: int, snr: float, seed: int) -> dict[str, Any]:
    """A trace, which is Gaussian spikes blurred by a Ricker wavelet, and the reflectors found in it."""
    u = (np.pi * FREQUENCY.parse(frequency) * (_TIMES - _TIMES[:, None])) ** 2
    A, rng, L = (1 - 2 * u) * np.exp(-u), stream(seed, Purpose.SIGNAL), REFLECTORS.parse(reflectors)
    # One more reflector leaves the others where they were.
    support, sizes = rng.permutation(len(_TIMES))[:L], rng.standard_normal(L)
    echo = A[:, support] @ sizes
    noise_deviation = np.sqrt(np.mean(echo**2) / 10 ** (snr / 10))
    y = echo + noise_deviation * stream(seed, Purpose.NOISE).standard_normal(len(echo))
    estimate = solve(A, y)
    scene = {"places": _TIMES.copy(), "backdrop": y, "true_places": _TIMES[support], "true_amplitudes": sizes}
    return scene | sources(estimate, _TIMES) | _about(estimate, "told only the wavelet")
