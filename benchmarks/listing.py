"""SBL against Algorithm 1 as listed, on the same problems.

The listing runs until μ changes by less than 10⁻⁴ of itself, which is near its fixed point. The thesis stops at 10⁻²:
far sooner, and several dB short at high SNR. The ratios compare equal accuracy, and do not hold for that rule.
"""

from dataclasses import replace

import numpy as np

from benchmarks.timing import db, ms, table, timed, times
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.trials import Trials
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers import SOLVERS

TOL = 1e-4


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
    slow, listed = timed(lambda: [listing(A, y, noise_var, b) for y, b in zip(problem.Y[:, 0], rates, strict=True)])
    errors = (db(10 * np.log10(np.sum(np.abs(x - truth.x[:, 0]) ** 2) / trials)) for x in (np.array(listed), ours))
    return N, snr, trials, ms(slow / trials), ms(fast / trials), times(slow / fast), *errors


def report():
    cases = [(100, snr, 50) for snr in (0, 10, 20, 30, 40)] + [(130, 30, 50), (1000, 30, 1), (1000, 40, 2)]
    header = "N", "SNR (dB)", "Trials", "Listing (ms)", "Ours (ms)", "Ratio", "Listing (dB)", "Ours (dB)"
    title = f"SBL against its listing, run to a relative change of {TOL:g} (the thesis stops at 0.01)"
    table(title, header, (compare(*case) for case in cases))
