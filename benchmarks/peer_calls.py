"""How each peer is called. Every function takes a Batch and returns x, one problem to a column."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pylops
from fastrvm import RVR
from fastrvm._sparsebayes_bindings import Likelihood, SparseBayes
from sklearn.linear_model import ARDRegression, Lasso, lasso_path, orthogonal_mp, orthogonal_mp_gram

from benchmarks.spgl1_call import spgl1_bpdn


def each(batch, solve_one):
    return np.array([solve_one(y) for y in batch.Y.T]).T


def fastrvm(batch, private=False, prefer_adding=False):
    M, N = batch.A.shape
    deviation = batch.noise_var**0.5
    # The public interface wants a square kernel, so there A and y get rows of zeros.
    A = np.asfortranarray(batch.A) if private else np.pad(batch.A, ((0, N - M), (0, 0)))

    def solve_one(y):
        x = np.zeros(N)
        if private:
            model = SparseBayes(Likelihood.Gaussian, 10_000, False, False, prefer_adding, True, True, deviation)
            fit = model.inference(A, y)
            x[fit["relevant_idx"].ravel()] = fit["mean"].ravel()
        else:
            model = RVR(kernel="precomputed", noise_fixed=True, noise_std_init=deviation).fit(A, np.pad(y, (0, N - M)))
            x[model.relevance_] = model.dual_coef_[0]
        return x

    return each(batch, solve_one)


def ard(batch, tol=1e-3):
    return each(batch, lambda y: ARDRegression(fit_intercept=False, tol=tol).fit(batch.A, y).coef_)


def sklearn_omp(batch, gram=True, dtype=float):
    A, Y = np.asarray(batch.A, dtype), np.asarray(batch.Y, dtype)
    if gram:
        return orthogonal_mp_gram(A.T @ A, A.T @ Y, n_nonzero_coefs=batch.L, copy_Gram=False, copy_Xy=False)
    return orthogonal_mp(A, Y, n_nonzero_coefs=batch.L, precompute=False)


def pylops_omp(batch, niter_inner=40):
    operator, solve = pylops.MatrixMult(batch.A, dtype=batch.A.dtype), pylops.optimization.sparsity.omp
    return each(batch, lambda y: solve(operator, y, niter_outer=batch.L, niter_inner=niter_inner, sigma=0)[0])


def lasso(batch, unchecked=False, gram=False, dtype=float, tol=1e-4):
    M, N = batch.A.shape
    alpha = np.sqrt(batch.noise_var * np.log(N) / 2) / M
    if not unchecked:
        # One fit for all targets, with a Gram matrix, is its quickest public call for a batch.
        return Lasso(alpha, fit_intercept=False, precompute=batch.Y.shape[1] > 1).fit(batch.A, batch.Y).coef_.T
    A, alphas = np.asfortranarray(batch.A, dtype), np.array([alpha])
    options = {"alphas": alphas, "precompute": A.T @ A if gram else False, "tol": tol, "check_input": False}

    def solve_one(y):
        y = np.array(y, dtype)
        return lasso_path(A, y, Xy=y @ A if gram else None, copy_X=False, **options)[1][:, 0]

    return each(batch, solve_one)


def spgl1(batch, opt_tol=1e-4):
    allowed = np.sqrt(len(batch.A) * batch.noise_var)
    return each(batch, lambda y: spgl1_bpdn(batch.A, y, allowed, opt_tol=opt_tol))


def grid(**options):
    return tuple(dict(zip(options, values, strict=True)) for values in product(*options.values()))


@dataclass(frozen=True)
class Peer:
    name: str
    field: str
    ours: str
    told: tuple[str, ...]
    """What both sides are given."""
    call: object
    """Its public call, at its defaults."""
    settings: tuple[dict, ...] = ()
    """Tried beside the defaults."""


PRECISIONS = (np.float64, np.float32)
NOISE, BOTH = ("noise_var",), ("noise_var", "L")
LASSO_SETTINGS = grid(unchecked=[True], gram=[False, True], dtype=PRECISIONS, tol=[1e-4, 3e-4, 1e-3, 3e-3])
PEERS = (
    Peer("fastrvm", "real", "sbl", NOISE, fastrvm, grid(private=[True], prefer_adding=[False, True])),
    Peer("scikit-learn ARD", "real", "auto", (), ard, grid(tol=[1e-2])),
    Peer("scikit-learn OMP", "real", "omp", BOTH, sklearn_omp, grid(gram=[True, False], dtype=PRECISIONS)),
    Peer("pylops OMP", "complex", "omp", BOTH, pylops_omp, grid(niter_inner=[2, 4, 8])),
    Peer("scikit-learn Lasso", "real", "lasso", NOISE, lasso, LASSO_SETTINGS),
    Peer("spgl1", "complex", "bpdn", NOISE, spgl1, grid(opt_tol=[1e-3, 3e-3, 1e-2])),
)
