"""Vector AMP: it alternates the Bernoulli-Gaussian denoiser with an exact linear step, so A need not be i.i.d."""

from dataclasses import dataclass, replace

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy, total
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.linalg.matrix import Matrix, Spectrum
from sparsedash.linalg.overlaps import Neighbours, closest_overlaps, has_close_neighbours
from sparsedash.linalg.rotation import spectrum_for_products
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.learning import Learner
from sparsedash.solvers.message_passing import adapt_damping, reject_misfits, steady
from sparsedash.solvers.rows import Problem, by_rows
from sparsedash.solvers.support_search import Search

_ACCURACY = 0.01
_MOST_COLUMNS_COMPARED = 4000
_CLOSE = 0.6
_SEARCHED_LOAD, _SEARCHED_NOISE = 0.6, 0.005
"""The most nonzeros per measurement, and noise per nonzero's power, at which one support can stand out."""
_STEEPEST = 0.9
"""The denoiser's mean slope must stay under 1, or its message would have a negative variance."""


@dataclass
class Messages(State):
    rows: Array
    y: Array
    """In the basis of A's left singular vectors."""
    out_of_reach: Array
    """The energy of y outside that basis."""
    noise_var: Array
    prior_mean: Array
    prior_var: Array
    moved: Array
    damping: Array


def _pooled_linear_step(basis: Spectrum, state: Messages) -> tuple[Array, Array]:
    """What y adds to the Gaussian prior in `state`, as r = x + noise of one variance t for all entries."""
    s2, N = basis.s2, basis.D.N
    weight = 1 / (state.prior_var * s2 + state.noise_var)
    precision = (weight @ s2)[:, None] / N
    unexplained = 1 - len(s2) / N + state.noise_var * weight.sum(axis=1, keepdims=True) / N
    pull = basis.D.adjoint(weight * (state.y - basis.D.forward(state.prior_mean)))
    return state.prior_mean + pull / precision, unexplained / precision


def _entrywise_linear_step(basis: Spectrum, state: Messages) -> tuple[Array, Array]:
    """The same with a variance for each entry, which takes a factorisation per trial."""
    residual = state.y - basis.D.forward(state.prior_mean)
    S, Q = project(basis.D, residual, state.noise_var, state.prior_var)
    return state.prior_mean + Q / S, np.maximum(1 - state.prior_var * S, 1e-12) / S


def _linear_fit(basis: Spectrum, state: Messages, r: Array, t: Array) -> tuple[Array, Array]:
    """The squared residual of the linear step's estimate, and the degrees of freedom that it leaves."""
    determined = np.broadcast_to(state.prior_var / (state.prior_var + t), r.shape)
    residual = state.y - basis.D.forward(state.prior_mean + determined * (r - state.prior_mean))
    return energy(residual) + state.out_of_reach, np.maximum(len(basis.U) - determined.sum(axis=1, keepdims=True), 1e-9)


def _alternate(
    problem: Problem, tol: float | None, max_iter: int, pooled: bool, guess: Array | None = None
) -> Solution:
    matrix, rate = problem.matrix, (problem.L or 0) / problem.matrix.N
    basis = spectrum_for_products(matrix, len(problem.Y)) if pooled else matrix.spectrum
    learner = None if problem.fully_told else Learner(problem)

    def step(state: Messages) -> Array:
        r, t = (_pooled_linear_step if pooled else _entrywise_linear_step)(basis, state)
        mean, variance = learner.denoise(r, t, state.rows) if learner else bernoulli_gaussian(r, t, rate)
        slope = np.minimum((variance.mean(axis=1, keepdims=True) if pooled else variance) / t, _STEEPEST)
        damping, quiet = state.damping, np.array(True)
        if learner:
            state.noise_var, quiet = learner.revise_noise(*_linear_fit(basis, state, r, t), damping, state.rows)
        state.prior_mean += damping * ((mean - slope * r) / (1 - slope) - state.prior_mean)
        state.prior_var += damping * (t * slope / (1 - slope) - state.prior_var)

        moved = energy(mean - state.x) / damping**2
        error, before = total(variance), total(state.variance)
        done = steady(error, before, _ACCURACY * damping) & settled(moved, mean, error, tol, _ACCURACY)
        state.damping = adapt_damping(damping, moved > state.moved)
        state.x, state.variance, state.moved = mean, variance, moved
        return done & quiet

    x, ones = problem.blank(), np.ones((len(problem.Y), 1))
    U, power = basis.U, learner.rate * learner.slab if learner else rate
    y = Matrix(U).adjoint(problem.Y)
    start = Messages(
        x=x,
        variance=np.full(x.shape, power),
        rows=np.arange(len(x)),
        y=y,
        out_of_reach=energy(problem.Y - y @ U.T) if matrix.M > matrix.N else 0 * ones,
        noise_var=problem.noise_var,
        prior_mean=x.copy(),
        prior_var=power * (ones if pooled else np.ones(x.shape)),
        moved=np.inf * ones,
        damping=(0.8 if pooled else 0.5) * ones,
    )
    if guess is not None:
        start.prior_mean, start.prior_var = guess, np.where(guess == 0, 0.01 * problem.noise_var, power)
    solution = iterate(problem, start, step, max_iter)
    return reject_misfits(problem, learner.report(solution) if learner else solution)


def _affords_retry(N: int, M: int) -> bool:
    return N * min(M, N) ** 2 <= 10**7


def _overlapping(matrix: Matrix) -> bool:
    """Whether a typical column overlaps another beyond chance, or by much, as chance allows with few rows."""
    if matrix.N > _MOST_COLUMNS_COMPARED:
        return False
    A = matrix.A / np.sqrt(matrix.column_energy)
    closest = closest_overlaps(A)
    return has_close_neighbours(A, closest) or bool(np.median(closest) > _CLOSE)


def _reconsidered(problem: Problem, solution: Solution, tol: float | None) -> Solution:
    """Run again, from a clearly more probable support, each trial for which a search finds one."""
    assert solution.variance is not None
    matrix, neighbours, guess = problem.matrix, Neighbours.of(problem.matrix), problem.blank()
    if solution.noise_var is not None:
        problem = replace(problem, noise_var=np.where(solution.noise_var > 0, solution.noise_var, problem.noise_var))
    for row, (y, nonzero) in enumerate(zip(problem.Y, abs2(solution.x) > 4 * solution.variance, strict=True)):
        if 1 < len(found := np.flatnonzero(nonzero)) < _SEARCHED_LOAD * min(matrix.M, matrix.N):
            slab = energy(y).item() / (matrix.mean_column_energy * len(found))
            search = Search(matrix, neighbours, y / slab**0.5, problem.noise_var[row, 0] / slab, len(found) / matrix.N)
            if search.noise_var < _SEARCHED_NOISE and (rival := search.rival(found)) is not None:
                guess[row] = rival * slab**0.5
    rows = np.count_nonzero(guess, axis=1) > 0
    return solution.retry(problem, rows, lambda rest: _alternate(rest, tol, 150, pooled=False, guess=guess[rows]))


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """Columns that overlap their neighbours need a variance each, and can trap a run on a wrong support."""
    if max_iter is not None or not _affords_retry(problem.matrix.N, problem.matrix.M):
        return _alternate(problem, tol, max_iter or 300, pooled=True)
    overlapping = _overlapping(problem.matrix)
    if overlapping and not problem.fully_told:
        # A learned prior widens to fit a wrong support, so the pooled run would settle there unnoticed.
        first = _alternate(problem, tol, 300, pooled=False)
        diverged = first.status == Status.DIVERGED
        solution = first.retry(problem, diverged, lambda rest: _alternate(rest, tol, 300, pooled=True))
    else:
        first = _alternate(problem, tol, 80, pooled=True)
        unsettled = first.status != Status.CONVERGED
        solution = first.retry(problem, unsettled, lambda rest: _alternate(rest, tol, 150, pooled=False))
    return _reconsidered(problem, solution, tol) if overlapping and not problem.joint else solution


VAMP = Solver(
    key="vamp",
    label="VAMP",
    summary="Vector message passing with the true prior, told L, for matrices on which GAMP fails.",
    source="Rangan, Schniter and Fletcher, vector approximate message passing",
    style=Style("teal", marker="triangle-left"),
    compute=by_rows(run),
    reads=(TOL, MAX_ITER),
    told=("L",),
    learns=True,
    takes_joint=True,
    operations=lambda p: p["N"] * p["M"],
)
