"""Loads compiled kernels ahead of the work that needs them, by running each on a small problem."""

from dataclasses import replace
from itertools import product

import numpy as np

from sparsedash.bounds.bayes_limit import walk_from_truth
from sparsedash.bounds.limit_chains import chain_for
from sparsedash.chains.learning import Chain
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.task import Kernel
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.priors import PRIORS
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario
from sparsedash.model.side_information import pose
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.accelerated.single_precision import PAYS_FROM
from sparsedash.solvers.base import Solver

_FIELDS = True, False


def _field(is_complex: bool) -> str:
    return "complex" if is_complex else "real"


def _walk_chain(prior: str, is_complex: bool) -> None:
    kind = {"amplitudes": prior, "field": _field(is_complex)} if PRIORS[prior].model == "sparse" else {"model": prior}
    scenario = Scenario.at(resolve(kind | {"N": 4, "M": 2}))
    if chain_for(scenario):
        walk_from_truth(scenario, range(1), 2)


def _walk_sampler(is_complex: bool) -> None:
    problem = Problem(Matrix(np.eye(2, dtype=complex if is_complex else float)), np.ones((1, 1, 2)), np.ones((1, 1, 1)))
    chain = Chain.of(replace(problem, Y=problem.Y.astype(problem.matrix.A.dtype)), most=2, coherent=False)
    chain.walk(chain.start(np.arange(1), np.ones((1, 1)), 1.0), 1, 1.0, stream(0, Purpose.CHAIN))


def _solve(key: str, is_complex: bool, is_large: bool) -> None:
    # `lasso` and `bpdn` run coordinate descent at M = 32 and AMP at M = 80, and both must be loaded.
    for M in (128,) if is_large else (32, 80):
        settings = resolve({"N": 2 * M, "M": M, "L": 1, "field": _field(is_complex)})
        scenario, solver = Scenario.at(settings), SOLVERS[key]
        solver.compute(pose(scenario, scenario.draw(range(1)), (), "none"), **solver.options_at(settings))


def of_chain(is_complex: bool, prior: str = GaussianSpikes.key) -> Kernel:
    """The chain of the Bayes limit, and with Gaussian nonzeros that of `gibbs`."""
    return Kernel(_walk_chain, (prior, is_complex))


def of_sampler(is_complex: bool) -> Kernel:
    """The chain of `auto`, which a problem with nothing to tell it about x may need."""
    return Kernel(_walk_sampler, (is_complex,))


def of_solver(solver: Solver, is_complex: bool, entries: int) -> tuple[Kernel, ...]:
    """Those of its own, for an A with so many entries. A large one is multiplied in single precision, if it can be."""
    if solver.walks_chain:
        return (of_chain(is_complex),)
    sizes = (False, True) if entries >= PAYS_FROM else (False,)
    return tuple(Kernel(_solve, (solver.key, is_complex, is_large)) for is_large in sizes if solver.has_kernel)


def of_every_chain() -> list[Kernel]:
    return [*map(of_sampler, _FIELDS), *(of_chain(*pair) for pair in product(_FIELDS, PRIORS))]


def of_every_solver() -> list[Kernel]:
    solvers = [solver for solver in SOLVERS.values() if solver.has_kernel]
    return [kernel for pair in product(solvers, _FIELDS) for kernel in of_solver(*pair, PAYS_FROM)]
