"""SBL against Algorithm 1 as listed, on the same problems."""

from dataclasses import replace

import numpy as np
from sparsedash.experiment.sparse_cell import SparseCell

from benchmarks.timing import db, ms, table, timed, times
from sparsedash.experiment.settings import resolve
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers import SOLVERS


def listing(A, y, noise_var, b, a=1e-6, tol=1e-4):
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
    cell = SparseCell.at(SOLVERS["sbl"], resolve({"N": N, "snr": snr, "seed": 7}))
    truth, problem, _ = cell.solve(range(trials))
    A, noise_var, rates = problem.matrix.A, problem.noise_var[0, 0], np.where(problem.support, 0.1, 1e-6)
    # A fresh Matrix each time, so that nothing worked out from A is kept.
    fast, ours = timed(lambda: cell.method.compute(replace(problem, matrix=Matrix(A)), **cell.options()).x)
    slow, listed = timed(lambda: [listing(A, y, noise_var, b) for y, b in zip(problem.Y, rates, strict=True)])
    errors = (db(10 * np.log10(np.sum(np.abs(x - truth.x) ** 2) / trials)) for x in (np.array(listed), ours))
    return N, snr, trials, ms(slow / trials), ms(fast / trials), times(slow / fast), *errors


def report():
    cases = [(100, snr, 50) for snr in (0, 10, 20, 30, 40)] + [(130, 30, 50), (1000, 30, 1), (1000, 40, 2)]
    header = "N", "SNR (dB)", "Trials", "Listing (ms)", "Ours (ms)", "Ratio", "Listing (dB)", "Ours (dB)"
    table("SBL against its listing", header, (compare(*case) for case in cases))
