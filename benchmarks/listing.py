"""SBL against Algorithm 1 as listed, on the same problems.

The thesis stops once μ changes by less than 10⁻² of itself, which is several dB short at high SNR. At 10⁻⁴ the listing
is near its fixed point, and as accurate as ours. Both are timed.
"""

from dataclasses import replace

import numpy as np

from benchmarks.timing import db, ms, table, timed, times
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.trials import Trials
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers import SOLVERS

TOL, PUBLISHED_TOL = 1e-4, 1e-2


def listing(A, y, noise_var, b, a=1e-6, tol=TOL):
    """One problem, an N×N inverse per step and the EM update. Products that never change are hoisted."""
    B, matched = A.conj().T @ A / noise_var, A.conj().T @ y / noise_var
    alpha, mu = np.ones(A.shape[1]), 0
    while True:
        Phi = np.linalg.inv(B + np.diag(alpha))
        mu, previous = Phi @ matched, mu
        alpha = (a + 1) / (b + np.abs(mu) ** 2 + Phi.diagonal().real)
        if np.linalg.norm(mu - previous) <= tol * np.linalg.norm(mu):
            return mu


def compare(N, snr, trials):
    task = Trials.at(SOLVERS["sbl"], resolve({"N": N, "snr": snr, "seed": 7}))
    truth, problem = task.pose(range(trials))
    A, noise_var, rates = problem.matrix.A, problem.noise_var.flat[0], np.where(problem.support[:, 0], 0.1, 1e-6)
    # A fresh Matrix each time, so that nothing worked out from A is kept.
    fast, ours = timed(lambda: task.solver.compute(replace(problem, matrix=Matrix(A)), **task.options).x[:, 0])

    def mse(x):
        return db(10 * np.log10(np.sum(np.abs(np.array(x) - truth.x[:, 0]) ** 2) / trials))

    def listed(tol):
        pairs = list(zip(problem.Y[:, 0], rates, strict=True))
        slow, x = timed(lambda: [listing(A, y, noise_var, b, tol=tol) for y, b in pairs])
        return times(slow / fast), mse(x)

    return N, snr, ms(fast / trials), mse(ours), *listed(TOL), *listed(PUBLISHED_TOL)


def report():
    cases = [(100, snr, 50) for snr in (0, 20, 40)] + [(1000, 30, 1)]
    header = "N", "SNR (dB)", "Our ms", "Our dB", "Run to 1e-4", "Its dB", "Stopped at 0.01", "Its dB"
    table("SBL against its listing", header, (compare(*case) for case in cases))
