"""Orthogonal matching pursuit (Pati, Rezaiifar and Krishnaprasad, 1993).

For T snapshots it is simultaneous OMP with the ℓ2 norm (Cotter, Rao, Engan and Kreutz-Delgado, 2005). From an empty
support S and r = y, repeat

    i = argmax ‖a_iᴴr‖/‖a_i‖;   S = S ∪ {i};   x_S = argmin ‖y − A_S·x_S‖;   r = y − A_S·x_S.

Gram-Schmidt turns the k-th chosen column into a unit vector q_k, so that the refit is r = r − q_k·q_kᴴr. Only Aᴴr and
the Aᴴq_k are kept. These also hold the R of A_S = QR, and x_S = R⁻¹Qᴴy is found at the end.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.compiled.products import adjoint, energy, row_energy
from sparsedash.solvers.compiled.runs import CONVERGED, DIVERGED, Runs, behind, plain, run_record
from sparsedash.solvers.row_norms import noise_peak

_DOUBLE, _SINGLE = (1e-24, 1e-12), (1e-10, 1e-3)
"""Rounding error, by precision: in a squared correlation as a share of ‖y‖², and in a column's energy."""
_GRAM_PAYS, _GRAM_FITS = 8, 8
"""Forming AᴴA takes as long as finding an eighth of its rows one by one. It may be 8 times as large as A, or
any size if more than N rows are needed."""
_RUN, _NOBODY = run_record(), -1


@part
def _best_column(correlation: Array, column_energy: Array, score: Array) -> int:
    row_energy(correlation, score)
    for i in range(len(score)):
        score[i] /= column_energy[i]
    best = 0
    for i in range(len(score)):
        if score[i] > score[best]:
            best = i
    return best


@part
def _orthogonalise(A: Array, gram: Array, atom: int, earlier: Array, overlap: Array) -> None:
    """Sets `overlap` to Aᴴv, for the part v of a column that is orthogonal to the q so far. `earlier` has their Aᴴq.

    `gram` is AᴴA, or is empty if that was not worth forming.
    """
    if len(gram):
        row = gram[atom]
    else:
        column = np.empty(len(A), A.dtype)
        for m in range(len(A)):
            column[m] = A[m, atom].conjugate()
        row = np.dot(column, A)
    along = np.empty(len(earlier), A.dtype)
    for k in range(len(earlier)):
        along[k] = earlier[k, atom].conjugate()
    inside = np.dot(along, earlier)
    for i in range(len(overlap)):
        overlap[i] = row[i].conjugate() - inside[i]


@part
def _back_substitute(atoms: Array, overlaps: Array, coordinates: Array, x: Array) -> None:
    """x_S = R⁻¹Qᴴy, where R_jk = q_jᴴa_k."""
    for t in range(len(x)):
        for j in range(len(atoms) - 1, -1, -1):
            rest = coordinates[j, t]
            for k in range(j + 1, len(atoms)):
                rest -= overlaps[j, atoms[k]].conjugate() * x[t, atoms[k]]
            x[t, atoms[j]] = rest * (1 / overlaps[j, atoms[j]].real)


@compiled
def _advance(data: Any, rule: Any, factors: Any, atoms: Array, x: Array, runs: Array, until: int, budget: int) -> bool:
    """The factors are too large to keep for a batch. Only their `owner` can resume, and other trials start again."""
    (A, gram, column_energy, Y), (floors, rounding, in_span, is_single) = data, rule
    AhY, owner, correlation, overlaps, coordinates = factors
    most, (T, N) = atoms.shape[1], x.shape[1:]
    score, trials = np.empty(N), behind(runs, until)
    if owner[0] == _NOBODY:
        adjoint(A, Y, trials, AhY)
    for trial in trials:
        run = runs[trial]
        if owner[0] != trial:
            owner[0], run.steps = trial, 0
            for t in range(T):
                for i in range(N):
                    correlation[t, i] = AhY[trial, t, i]
        # There are no floors if L is given. Only rounding error can then end a run early.
        floor = floors[trial, 0, 0] if len(floors) else rounding * energy(Y[trial])
        while run.steps < until:
            if budget == 0:
                return False
            k, budget = run.steps, budget - 1
            atom, overlap = _best_column(correlation, column_energy, score), overlaps[k]
            if not score[atom] > floor:
                run.state = DIVERGED if is_single and not len(floors) else CONVERGED
                break
            _orthogonalise(A, gram, atom, overlaps[:k], overlap)
            outside = overlap[atom].real
            if not outside > in_span * column_energy[atom]:
                run.state = DIVERGED if is_single else CONVERGED
                break
            for i in range(N):
                overlap[i] *= 1 / math.sqrt(outside)
            for t in range(T):
                along = coordinates[k, t] = correlation[t, atom] * (1 / math.sqrt(outside))
                for i in range(N):
                    correlation[t, i] -= along * overlap[i]
            atoms[trial, k], run.steps = atom, k + 1
        _back_substitute(atoms[trial, : run.steps], overlaps, coordinates, x[trial])
        if not math.isfinite(energy(x[trial])):
            run.state = DIVERGED
        elif run.steps == most:
            run.state = CONVERGED
    return True


def _refit(matrix: Matrix, Y: Array, atoms: Array, counts: Array) -> Array:
    """The least-squares fit of each trial's first atoms, in double precision."""
    unused = np.arange(counts.max()) >= counts[:, None]
    # The spare last entry of x takes the zeros of the unused places.
    atoms, x = np.where(unused, -1, atoms[:, : counts.max()]), np.zeros((*Y.shape[:2], matrix.N + 1), Y.dtype)
    columns = matrix.columns(atoms)
    columns[unused] = 0
    system, conjugates = np.eye(atoms.shape[1]) * unused[:, None], columns.conj()
    x[np.arange(len(Y))[:, None], :, atoms] = np.linalg.solve(system + conjugates @ columns.mT, conjugates @ Y.mT)
    return x[..., :-1]


def orthogonal_matching_pursuit(problem: Problem, single: bool = False) -> Solution:
    """Take L atoms if L is given, and otherwise those that stand above the noise.

    With `single` they are chosen in single precision, and a trial that meets its limits is marked as diverged.
    """
    matrix, Y, x = problem.matrix.single if single else problem.matrix, problem.Y, problem.zeros()
    A, M, N, T = plain(matrix.A), matrix.M, matrix.N, problem.T
    most = min(M, N, problem.L or N)
    steps = len(Y) * (problem.L or max(2, M // 16))
    gram = plain(matrix.gram) if _GRAM_PAYS * steps > N and (N <= _GRAM_FITS * M or steps > N) else A[:0]
    floors = problem.noise_var[:0] if problem.L else noise_peak(problem)

    atoms, runs = np.empty((len(Y), most), int), np.zeros(len(Y), _RUN)
    data = A, gram, matrix.column_energy, plain(Y)
    rule = floors, *(_SINGLE if single else _DOUBLE), single
    # Aᴴy for every trial, and then the one trial that is under way, with its Aᴴr, Aᴴq_k and q_kᴴy.
    AhY, owner = np.empty(x.shape, A.dtype), np.array([_NOBODY])
    factors = AhY, owner, np.empty((T, N), A.dtype), np.empty((most, N), A.dtype), np.empty((most, T), x.dtype)
    kernel = partial(_advance, data, rule, factors, atoms, x, runs)
    pursuit = Runs(runs, kernel, (M + most + T) * N, problem.keep_history)
    pursuit.take(most, x, np.zeros((len(x), 1, 1)))
    return pursuit.solution(_refit(problem.matrix, Y, atoms, runs["steps"]) if single else x, None, "")
