"""SBL from its papers, one problem at a time and through the N×N inverse. It shares no code with the product."""

import numpy as np


def em_sbl(A, y, xi, nu=0.0, lam=1.0, steps=200):
    """The slides' EM-SBL for real data and one snapshot, which is VB-SBL if nu > 0."""
    B, matched = A.T @ A / xi, A.T @ y / xi
    gamma = np.full(A.shape[1], y @ y / np.sum(A**2))
    for _ in range(steps):
        Phi = np.linalg.inv(B + np.diag(1 / gamma))
        gamma, previous = ((Phi @ matched) ** 2 + Phi.diagonal() + nu / lam) / (1 + nu), gamma
        if np.all(abs(gamma - previous) <= 1e-4 * previous):
            break
    return np.linalg.solve(B + np.diag(1 / gamma), matched)


def m_sbl(A, Y, noise_var, steps):
    """Wipf and Rao's M-SBL from γ = 1, with one snapshot to a column."""
    gamma = np.ones(A.shape[1])
    for _ in range(steps):
        Phi = np.linalg.inv(A.conj().T @ A / noise_var + np.diag(1 / gamma))
        mean = Phi @ A.conj().T @ Y / noise_var
        gamma = np.mean(abs(mean) ** 2, axis=1) + Phi.diagonal().real
    return mean
