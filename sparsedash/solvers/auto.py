"""The default of `solve`: VAMP where that can be shown to have worked, and otherwise the sampler.

1. VAMP runs on all trials at once, and `quick_route` says which of its answers stand.
2. For each of the rest, `screening` looks for an offset, outliers and uneven noise, and VAMP runs again if any.
3. The sampler starts from the answers of VAMP and forward selection. Its support is then screened again.
4. As far as sampling error explains the difference between the sampler's answer and VAMP's, they are averaged. So on
   a problem too large for long chains, the answer moves back to VAMP's by degrees.

A problem that comes with its whole prior, as in a sweep, has nothing to learn and goes to `cascade`. A LinearOperator
has no singular vectors to offer, so it gets GAMP. `max_iter` limits a trial's steps and sweeps together.
"""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.operator import Operator
from sparsedash.method import Style
from sparsedash.model.problem import Problem, floored
from sparsedash.solvers import cascade, gamp, vamp
from sparsedash.solvers.base import Group, Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.nuisance import Cleaned
from sparsedash.solvers.quick_route import have_rivals, is_clean, worked
from sparsedash.solvers.sampler import Budget, Sampled, Start, sample
from sparsedash.solvers.screening import repeated_rows, screened
from sparsedash.solvers.spike_and_slab import is_given

_MOST_STEPS = 5000
"""More than all the stages take together, unless a tight `tol` keeps one going."""
_LEAST_PATIENCE, _MOST_PATIENCE = 50, 200
"""VAMP is given up if it has not come to rest in so many steps."""
_FEWEST_SWEEPS = 50
_MOST_FITS = 3
_AVERAGED = ("x", "variance", "support_probability", "extrinsic_mean", "extrinsic_var", "noise_var")


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    if isinstance(problem.matrix, Operator):
        return replace(gamp.run(_floored(problem), tol, max_iter), route="gamp")
    if is_given(problem) and problem.scale_known and not problem.nonnegative:
        return cascade.run(_floored(problem), tol, max_iter)
    limit = max_iter or _MOST_STEPS
    solution = _vamp(problem, tol, limit)
    if len(doubtful := np.flatnonzero(~worked(problem, solution))):
        solution.offset, solution.outliers = np.zeros_like(problem.Y[..., :1]), np.zeros_like(problem.Y)
        solution.groups, routes = np.full(len(problem.Y), None), {solution.route: None}
        for done, trial in enumerate(doubtful.tolist()):
            one = replace(problem.only(np.array([trial])), progress=problem.progress_of_part(done, len(doubtful)))
            better = _with_care(one, solution.only(trial), tol, limit)
            solution.put(trial, better)
            routes |= dict.fromkeys(better.route.split(", "))
        solution.route = ", ".join(routes)
    return solution


def _floored(problem: Problem) -> Problem:
    return replace(problem, noise_var=floored(problem.noise_var, problem.Y, 1))


def _vamp(problem: Problem, tol: float | None, limit: int) -> Solution:
    patience = max(min(problem.matrix.M // 4, problem.matrix.N // 4, _MOST_PATIENCE), _LEAST_PATIENCE)
    solution = vamp.run(_floored(problem), tol, limit, patience, learns=True)
    if problem.nonnegative:
        solution.x = np.maximum(solution.x, 0)
    solution.route = "vamp"
    return solution


def _with_care(problem: Problem, quick: Solution, tol: float | None, limit: int) -> Solution:
    """One trial that VAMP's answer did not settle."""
    steps, tried, solution = int(quick.iterations.item()), set(), quick
    if limit - steps < _FEWEST_SWEEPS:
        return replace(quick, status=np.where(quick.status == Status.DIVERGED, quick.status, Status.ITERATION_LIMIT))
    if repeats := repeated_rows(problem):
        solution = _without_rows(problem, repeats, tol, limit - steps)
        return replace(solution, iterations=solution.iterations + steps)
    selection, cleaned = screened(problem)
    while cleaned.kind not in tried and limit - steps >= _FEWEST_SWEEPS:
        tried.add(cleaned.kind)
        solution = quick
        if not cleaned.is_whole:
            solution = _vamp(cleaned.problem, tol, (limit - steps) // 2)
            steps += int(solution.iterations.item())
        if not worked(cleaned.problem, solution, screened=True).item():
            start = selection.columns, selection.x / cleaned.unit[selection.columns], selection.noise_var
            solution, sweeps = _sampled(cleaned.problem, solution, start, limit - steps)
            steps += sweeps
        residual = cleaned.problem.Y - cleaned.problem.matrix.forward(solution.x)
        solution = cleaned.restored(solution)
        if len(tried) == _MOST_FITS or (not (cleaned.offset or cleaned.outliers) and is_clean(residual).item()):
            break
        if not np.array_equal(columns := _found(solution), np.sort(selection.columns)):
            selection, cleaned = screened(problem, columns)
    return replace(solution, iterations=np.array([steps]))


def _without_rows(problem: Problem, repeats: tuple[int, ...], tol: float | None, limit: int) -> Solution:
    solution = run(Cleaned(problem, False, repeats).problem, tol, limit)
    if (found := solution.outliers) is not None:
        solution.outliers = np.zeros_like(problem.Y)
        solution.outliers[..., np.delete(np.arange(problem.matrix.M), repeats)] = found
    return replace(solution, route=f"{solution.route}, repeated rows left out")


def _found(solution: Solution) -> Array:
    """The likeliest column of each group."""
    assert solution.support_probability is not None
    probability = solution.support_probability.ravel()
    groups = () if solution.groups is None else solution.groups[0] or ()
    leaders = [max(group.columns, key=probability.__getitem__) for group in groups]
    return np.union1d(np.flatnonzero(probability > 0.5), leaders).astype(int)


def _sampled(problem: Problem, quick: Solution, selected: Start, steps: int) -> tuple[Solution, int]:
    """The answer, and the sweeps that it took."""
    assert quick.support_probability is not None and quick.noise_var is not None
    matrix, found, starts = problem.matrix, _found(quick), [selected]
    budget = Budget.of(problem, bool(have_rivals(matrix, selected[0][:32]).sum() > len(selected[0][:32]) / 2), steps)
    if quick.status.item() == Status.CONVERGED and quick.support_probability.sum() > budget.most_nonzeros:
        return quick, 0
    if len(found):
        starts.append((found, quick.x[0][:, found], quick.noise_var.item()))
    if min(matrix.M, budget.most_nonzeros / 2) > matrix.N:
        x = np.linalg.lstsq(matrix.A, problem.Y[0].T)[0].T
        misfit = abs2(problem.Y[0] - matrix.forward(x)).sum()
        starts.append((np.arange(matrix.N), x, misfit / (problem.T * (matrix.M - matrix.N))))
    sampled = sample(problem, starts, budget)
    if problem.nonnegative:
        # Among snapshots, only an entry's mean is held above zero.
        sampled.x = np.maximum(sampled.x, 0)
    return _averaged(problem, sampled, quick), int(sampled.iterations.item())


def _averaged(problem: Problem, sampled: Sampled, quick: Solution) -> Solution:
    """With the weight that gives the least expected error, if the sampler is unbiased."""
    assert sampled.noise_var is not None
    distance = float(abs2(quick.x - sampled.x).sum())
    misfit = abs2(problem.Y - problem.matrix.forward(quick.x)).mean()
    if quick.status.item() == Status.DIVERGED or misfit > 2 * sampled.noise_var.item() or not distance:
        return sampled
    if (weight := min(sampled.sampling_error / distance, 1)) < 0.05:
        return sampled
    mixed = {name: (1 - weight) * getattr(sampled, name) + weight * getattr(quick, name) for name in _AVERAGED}
    assert sampled.groups is not None
    chance, found = mixed["support_probability"].ravel(), sampled.groups[0]
    sampled.groups[0] = tuple(Group(at, float(chance[at[0]]) if len(at) == 1 else was) for at, was in found)
    return replace(sampled, **mixed)


AUTO = Solver(
    key="auto",
    label="Auto",
    summary="Message passing where that can be shown to work, and otherwise a sampler that learns the prior. Told L.",
    source="VAMP, then EP or a sampler over supports",
    style=Style("teal", marker="star"),
    compute=run,
    reads=(TOL, MAX_ITER),
    told=("L",),
    learns=True,
    may_sample=True,
    takes_joint=True,
    takes_operator=True,
    takes_nonnegative=True,
    takes_any_noise=True,
)
