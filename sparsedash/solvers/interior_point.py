"""The ℓ1 programmes as second-order cone programmes, by a primal-dual interior-point method.

It is Mehrotra's predictor-corrector with Nesterov-Todd scaling (Vandenberghe, "The CVXOPT linear and quadratic cone
program solvers", 2010). With A = U·diag(s)·Vᴴ, b = Uᴴy/s and the residual r in the basis U, the primal is

    the least Σ w_i·t_i   with   Vᴴx + r/s = b   and   ‖x_i‖ ≤ t_i.

Basis pursuit has w = 1 and r = 0. BPDN adds the cone ‖r‖ ≤ ε. The LASSO has w = λ and adds ½‖r‖² to the objective.
The multiplier v of the equation gives the dual points z_i = (w_i, −(Vv)_i), which lie in the same cones as the primal
points p_i = (t_i, x_i). Both stay feasible, so the duality gap Σ p_iᵀz_i bounds how far the objective is above its
minimum. Newton steps close it in 10 to 25 steps, however nearly parallel the columns are.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from sparsedash.linalg.arrays import Array, abs2, trial_energy
from sparsedash.linalg.cones import Scaling, determinant, dot, jordan_product
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.l1_program import Iterate, Program

_GAP, _STALLED_GAP = 1e-7, 1e-3
"""The duality gap at which to stop, and one that will do if rounding ends the run, in units of the objective's change
when one entry moves by σ. Moving a nonzero to a column with an overlap of 1 − δ changes it by about √δ such units."""
_RESOLVED = 1e-12
"""The least gap that double precision resolves, relative to the objective."""
_MISFIT = 1e-7
"""Relative to b. A step that leaves the equation further off than this was spoilt by rounding."""
_TO_BOUNDARY = 0.99
"""The share of the longest step that is taken."""
_NEGLIGIBLE = 1e-3
"""An entry under this many σ, times its relative dual slack, is zero at the minimiser, and is reported as zero."""
_MOST_STEPS = 60

Solve = Callable[[Array], Array]


def _parts(z: Array) -> Array:
    """A (T, n) array as real rows."""
    return np.concatenate([z.real, z.imag]) if z.dtype.kind == "c" else z


def _whole(parts: Array, is_complex: bool) -> Array:
    half = len(parts) // 2
    return parts[:half] + 1j * parts[half:] if is_complex else parts


def _cone(head: Array | float, tail: Array) -> Array:
    point = np.empty((len(tail) + 1, tail.shape[1]))
    point[0], point[1:] = head, tail
    return point


def _guarded(system: Array) -> Array:
    """With its diagonal raised by its own rounding error, which would otherwise make it indefinite near the end."""
    system[np.diag_indices_from(system)] *= 1 + DEPENDENT
    return system


def _normal_equations(basis: Array, scaling: Scaling, ridge: Array) -> Solve:
    """The inverse of v ↦ Vᴴ·W²·Vv + ridge·v, on real rows. `basis` is Vᴴ.

    That map is C = Vᴴ·diag(η²)·V + diag(ridge) on each snapshot, plus one term of rank one for each column. It is
    factored whole, or by the Woodbury identity if there are fewer columns than unknowns.
    """
    (rank, N), is_complex = basis.shape, basis.dtype.kind == "c"
    weighted = basis * scaling.eta
    C, u = weighted @ weighted.conj().T + np.diag(ridge), _whole(np.sqrt(2) * scaling.u[1:], is_complex)
    if (len(scaling.u) - 1) * rank <= N:
        terms, C = _parts((u[:, None] * weighted).reshape(-1, N)), np.kron(np.eye(len(u)), C)
        whole = terms @ terms.T + (np.block([[C.real, -C.imag], [C.imag, C.real]]) if is_complex else C)
        factor = cho_factor(_guarded(whole), check_finite=False)
        return lambda b: cho_solve(factor, b.ravel(), check_finite=False).reshape(b.shape)
    whiten = solve_triangular(np.linalg.cholesky(_guarded(C)), np.eye(rank), lower=True, check_finite=False)
    white = whiten @ weighted
    factor = cho_factor(_guarded(np.eye(N) + ((white.conj().T @ white) * (u.conj().T @ u)).real), check_finite=False)

    def solve(b: Array) -> Array:
        c = _whole(b, is_complex) @ whiten.T
        amounts = cho_solve(factor, ((c.conj() @ white) * u).real.sum(axis=0), check_finite=False)
        return _parts((c - (amounts * u) @ white.T) @ whiten.conj())

    return solve


def _less_rank_one(solve: Solve, g: Array) -> Solve:
    """The inverse of H − ggᵀ from that of H, by the Sherman-Morrison formula."""
    h = solve(g)
    return lambda b: solve(b) + h * (np.vdot(h, b) / (1 - np.vdot(h, g)))


class _Path:
    """One trial's primal and dual points. Complex snapshots are held as real rows.

    `p` and `z` list the cones of the entries and then, for BPDN, the cone of the residual.
    """

    def __init__(self, basis: Array, s: Array, b: Array, weights: Array, radius: float, penalised: bool) -> None:
        self.basis, self.s, self.b, self.penalised = basis, s, _parts(b), penalised
        self.is_complex, self.v = basis.dtype.kind == "c", np.zeros_like(self.b)
        # The fit of least ℓ2 norm and v = 0 are feasible, and the heads put them well inside their cones.
        x = self.adjoint(self.b)
        for _ in range(3):
            # Rounding leaves the singular vectors of an ill-conditioned A only nearly orthogonal.
            x += self.adjoint(self.b - self.forward(x))
        cost = weights * np.sqrt(dot(x, x))
        self.p, self.z = [_cone((cost + cost.max()) / weights, x)], [_cone(weights, 0 * x)]
        if radius:
            self.p.append(_cone(radius, np.zeros((self.b.size, 1))))
            self.z.append(_cone(cost.max() / radius, np.zeros((self.b.size, 1))))

    def forward(self, x: Array) -> Array:
        return _parts(_whole(x, self.is_complex) @ self.basis.T)

    def adjoint(self, v: Array) -> Array:
        return _parts((_whole(v, self.is_complex).conj() @ self.basis).conj())

    def gap(self) -> float:
        return float(sum(map(np.vdot, self.p, self.z, strict=True)))

    def objective(self) -> float:
        return float(self.p[0][0] @ self.z[0][0])

    def estimate(self, sigma: float) -> Array:
        x, z = self.p[0][1:], self.z[0]
        slack = 1 - np.sqrt(dot(z[1:], z[1:])) / z[0]
        return _whole(x * (np.sqrt(dot(x, x)) > _NEGLIGIBLE * sigma * slack), self.is_complex)

    def _image(self, p: list[Array], v: Array) -> Array:
        """Vᴴx + r/s. The LASSO's residual is v/s."""
        residual = p[1][1:].reshape(v.shape) if len(p) > 1 else self.penalised * v / self.s
        return self.forward(p[0][1:]) + residual / self.s

    def _newton(self, scalings: list[Scaling]) -> Callable[[list[Array]], tuple[Array, list[Array], list[Array]]]:
        """From each cone's d = W⁻¹Δp + WΔz to Δv, Δp and Δz. The heads w and ε stay as they are."""
        ball, misfit = scalings[1] if len(scalings) > 1 else None, self.b - self._image(self.p, self.v)
        solve = _normal_equations(self.basis, scalings[0], (ball.eta**2 if ball else self.penalised) / self.s**2)
        if ball:
            corner = 2 * ball.u[0] ** 2 - 1
            solve = _less_rank_one(solve, (ball.eta * np.sqrt(2 / corner) * ball.u[1:]).reshape(misfit.shape) / self.s)

        def response(d: list[Array], dv: Array) -> tuple[list[Array], list[Array]]:
            dz = [_cone(0, -self.adjoint(dv))]
            if ball:
                tail = -(dv / self.s).reshape(-1, 1)
                head = (ball(d[1])[0] / ball.eta**2 - 2 * ball.u[0] * dot(ball.u[1:], tail)) / corner
                dz.append(_cone(head, tail))
            return [W(each - W(step)) for W, each, step in zip(scalings, d, dz, strict=True)], dz

        def direction(d: list[Array]) -> tuple[Array, list[Array], list[Array]]:
            dv = np.zeros_like(misfit)
            # The second pass is iterative refinement, since the system grows ill-conditioned as the gap closes.
            for _ in range(2):
                dv = dv + solve(misfit - self._image(response(d, dv)[0], dv))
            return dv, *response(d, dv)

        return direction

    def advance(self) -> bool:
        """Take one predictor-corrector step, unless rounding error leaves none to take."""
        scalings = list(map(Scaling, self.p, self.z, strict=True))
        try:
            direction = self._newton(scalings)
        except np.linalg.LinAlgError:
            return False

        def overshoot(d: list[Array], dz: list[Array]) -> float:
            scaled = ((W, each, W(step)) for W, each, step in zip(scalings, d, dz, strict=True))
            return max(max(W.overshoot(each - step), W.overshoot(step)) for W, each, step in scaled)

        # The predictor aims at a gap of zero. How far it gets sets the point on the central path to aim at.
        affine = [-W.lam for W in scalings]
        dz = direction(affine)[2]
        mu = (1 - 1 / max(1, overshoot(affine, dz))) ** 3 * self.gap() / sum(p.shape[1] for p in self.p)
        corrected = []
        for W, step in zip(scalings, dz, strict=True):
            target = jordan_product(W.lam + W(step), W(step))
            target[0] += mu
            corrected.append(W.divide(target) - W.lam)
        dv, dp, dz = direction(corrected)
        length = _TO_BOUNDARY / max(_TO_BOUNDARY, overshoot(corrected, dz))
        v, *points = (old + length * step for old, step in zip((self.v, *self.p, *self.z), (dv, *dp, *dz), strict=True))
        p, z = points[: len(dp)], points[len(dp) :]
        if feasible := self._is_feasible(v, p, z):
            self.v, self.p, self.z = v, p, z
        return feasible

    def _is_feasible(self, v: Array, p: list[Array], z: list[Array]) -> bool:
        """The gap proves nothing unless the equation holds, ε has not moved, and every point is inside its cone."""
        misfit = np.linalg.norm(self.b - self._image(p, v)) + (len(p) > 1 and abs(p[1][0, 0] - self.p[1][0, 0]))
        inside = all((determinant(point) > 0).all() and (point[0] > 0).all() for point in (*p, *z))
        return bool(inside and misfit <= _MISFIT * np.linalg.norm(self.b))


def interior_point(program: Program) -> Solution:
    """Stop by the duality gap. With `tol`, stop when both it and the step are that small, relative to the whole."""
    problem, tol = program.problem, program.tol
    s2, y = program.in_singular_basis()
    count, s, penalised = len(y), np.sqrt(s2[s2 > 0]), program.penalties is not None
    basis, b = problem.matrix.spectrum.D.A[s2 > 0] / s[:, None], y[..., s2 > 0] / s
    weights = np.broadcast_to(1.0 if program.penalties is None else program.penalties, (count, 1, problem.matrix.N))
    # The energy of y that no x can explain comes out of the allowance.
    allowance = 0 if program.allowance is None else program.allowance - (trial_energy(problem.Y) - trial_energy(y))
    radius = np.broadcast_to(np.sqrt(np.maximum(allowance, 0)).ravel(), count)
    # The noise in one entry, or all of x if that is smaller.
    sigma = np.sqrt(np.minimum(program.error_scale() / problem.matrix.N, trial_energy(b))).ravel()
    unit = sigma * np.median(weights, axis=2).ravel()
    at_zero = trial_energy(y).ravel() <= radius**2
    if penalised:
        at_zero = (abs2(problem.matrix.adjoint(problem.Y)).sum(axis=1, keepdims=True) <= weights**2).all(axis=(1, 2))
    paths = {k: _Path(basis, s, b[k], weights[k, 0], radius[k], penalised) for k in range(count) if not at_zero[k]}
    # With independent columns and no room for a residual, the path starts at the one feasible point.
    is_only_fit = (radius == 0) & (len(s) == problem.matrix.N) & (not penalised)
    stalled = np.zeros(count, bool)

    def advance(trial: int, x: Array) -> bool:
        path, before = paths[trial], x.copy()
        if is_only_fit[trial]:
            x[:] = path.estimate(0)
            return True
        advanced = path.advance()
        x[:], gap, objective = path.estimate(sigma[trial]), path.gap(), path.objective()
        if not advanced:
            stalled[trial] = not gap <= max(_STALLED_GAP * unit[trial], _RESOLVED / _STALLED_GAP * objective)
            return True
        if tol is None:
            return bool(gap <= max(_GAP * unit[trial], _RESOLVED * objective))
        met = gap <= tol * objective and np.linalg.norm(x - before) <= tol * np.linalg.norm(x)
        return bool(met or gap <= _RESOLVED * objective)

    def step(state: Iterate) -> Array:
        return np.array([at_zero[trial] or advance(trial, x) for trial, x in zip(state.trials, state.x, strict=True)])

    start = Iterate(problem.zeros(), program.error_scale(), np.arange(count))
    solution = program.run(start, step, _MOST_STEPS, "interior point")
    solution.status[stalled] = Status.ITERATION_LIMIT
    return solution
