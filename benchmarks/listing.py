"""SBL against Algorithm 1 as listed, on the same problems: `python -m benchmarks.listing [N]`."""

import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from sparsedash.experiments.settings import resolve
from sparsedash.experiments.sparse_cell import SparseCell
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
    """The listing's time, ours, and the MSE of each in dB."""
    cell = SparseCell.at(SOLVERS["sbl"], resolve({"N": N, "snr": snr, "seed": 7}))
    truth, problem, _ = cell.solve(range(trials))
    started = time.process_time()
    ours = cell.method.compute(problem, **cell.options()).x
    middle = time.process_time()
    rates = np.where(problem.support, 0.1, 1e-6)
    listed = [listing(problem.matrix.A, y, problem.noise_var[0, 0], b) for y, b in zip(problem.Y, rates, strict=True)]
    times = (time.process_time() - middle) / trials, (middle - started) / trials
    return *times, *(10 * np.log10(np.sum(np.abs(x - truth.x) ** 2) / trials) for x in (np.array(listed), ours))


def main(N=100):
    trials = 50 if N <= 200 else 2
    print(f"N = {N}, complex, {trials} trials, one thread\nSNR  listing ms  ours ms  ratio  listing dB  ours dB")
    with threadpool_limits(1):
        for snr in (0, 10, 20, 30, 40):
            slow, fast, theirs, ours = compare(N, snr, trials)
            print(f"{snr:3} {1e3 * slow:11.1f} {1e3 * fast:8.2f} {slow / fast:5.0f}× {theirs:11.2f} {ours:8.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
