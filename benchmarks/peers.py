"""Our solvers against other packages, on the same problems: `python -m benchmarks.peers`.

Needs `pip install ".[benchmark]"`. Ours go through `sparsedash.solve`, so its checks and scaling are timed too.
"""

import time
import warnings

import numpy as np
import pylops
from fastrvm import RVR
from sklearn.linear_model import ARDRegression, Lasso, orthogonal_mp_gram
from spgl1 import spg_bpdn
from threadpoolctl import threadpool_limits

import sparsedash
from sparsedash.experiments.settings import resolve
from sparsedash.model.matrices import matrix_at
from sparsedash.model.sparse import draw_truth, noise_variance


def each(solve_one):
    return lambda A, Y, noise_var, L: np.array([solve_one(A, y, noise_var, L) for y in Y.T]).T


def relevance_vectors(A, y, noise_var, L):
    """Its public interface wants a square kernel, so A and y get rows of zeros."""
    M, N = A.shape
    model = RVR(kernel="precomputed", noise_fixed=True, noise_std_init=noise_var**0.5)
    model.fit(np.pad(A, ((0, N - M), (0, 0))), np.pad(y, (0, N - M)))
    x = np.zeros(N)
    x[model.relevance_] = model.dual_coef_[0]
    return x


def gram_omp(A, Y, noise_var, L):
    return orthogonal_mp_gram(A.T @ A, A.T @ Y, n_nonzero_coefs=L).reshape(A.shape[1], -1)


def pylops_omp(A, y, noise_var, L):
    return pylops.optimization.sparsity.omp(pylops.MatrixMult(A, dtype=A.dtype), y, niter_outer=L, sigma=0)[0]


def lasso(A, Y, noise_var, L):
    penalty = np.sqrt(noise_var * np.log(A.shape[1]) / 2)
    return np.atleast_2d(Lasso(penalty / len(A), fit_intercept=False).fit(A, Y).coef_).T


def ard(A, y, noise_var, L):
    return ARDRegression(fit_intercept=False).fit(A, y).coef_


def bpdn(A, y, noise_var, L):
    return spg_bpdn(A, y, np.sqrt(len(y) * noise_var), iscomplex=True)[0]


# Peer, its data, our solver, and what both are told.
PAIRS = (
    ("fastrvm", each(relevance_vectors), "real", "sbl", ("noise_var",)),
    ("scikit-learn ARD", each(ard), "real", "vamp", ()),
    ("scikit-learn OMP", gram_omp, "real", "omp", ("noise_var", "L")),
    ("pylops OMP", each(pylops_omp), "complex", "omp", ("noise_var", "L")),
    ("scikit-learn Lasso", lasso, "real", "lasso", ("noise_var",)),
    ("spgl1", each(bpdn), "complex", "bpdn", ("noise_var",)),
)


def timed(function, *arguments, **keywords):
    """Seconds, as the best of up to five runs that fit in about half a second, and the result."""
    times = []
    while len(times) < 5 and sum(times) < 0.5:
        started = time.perf_counter()
        result = function(*arguments, **keywords)
        times.append(time.perf_counter() - started)
    return min(times), result


def compare(N, trials, peer, field, solver, told):
    point = resolve({"N": N, "snr": 30, "field": field, "seed": 11})
    matrix, truth, noise_var = matrix_at(point), draw_truth(point, range(trials)), noise_variance(point)
    A, Y, known = matrix.A, truth.measure(matrix, noise_var).T, {"noise_var": noise_var, "L": point["L"]}
    theirs, their_x = timed(peer, A, Y, noise_var, point["L"])
    ours, estimate = timed(sparsedash.solve, A, Y, solver, **{name: known[name] for name in told})
    errors = (np.sum(np.abs(x.reshape(N, -1) - truth.x.T) ** 2) / trials for x in (their_x, estimate.x))
    return theirs / ours, *(10 * np.log10(error) for error in errors)


def main():
    warnings.simplefilter("ignore")
    print(f"{'peer':20}{'ours':7}{'N':>5}{'batch':>7}{'speed-up':>10}{'alone':>8}{'their dB':>10}{'our dB':>8}")
    with threadpool_limits(1):
        for name, peer, *setting in PAIRS:
            for N, trials in ((100, 100), (1000, 5 if "ARD" in name else 16)):
                ratio, theirs, ours = compare(N, trials, peer, *setting)
                alone = compare(N, 1, peer, *setting)[0]
                print(f"{name:20}{setting[1]:7}{N:5}{trials:7}{ratio:9.2f}×{alone:7.2f}×{theirs:10.1f}{ours:8.1f}")


if __name__ == "__main__":
    main()
