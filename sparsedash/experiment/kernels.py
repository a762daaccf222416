"""Loads the compiled chains ahead of the work that needs them, by walking each on a tiny problem."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from sparsedash.bounds.bayes_limit import walk_from_truth
from sparsedash.bounds.limit_chains import chain_for
from sparsedash.chains.learning import Chain
from sparsedash.experiment.settings import resolve
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.priors import PRIORS
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario


@cache
def load(prior: str, is_complex: bool) -> None:
    """It takes about two seconds in each process, and ten if it has to compile."""
    field = "complex" if is_complex else "real"
    kind = {"amplitudes": prior, "field": field} if PRIORS[prior].model == "sparse" else {"model": prior}
    scenario = Scenario.at(resolve(kind | {"N": 4, "M": 2}))
    if chain_for(scenario):
        walk_from_truth(scenario, range(1), 2)


@cache
def load_sampler(is_complex: bool) -> None:
    """The chain of `auto`, which a problem with nothing to tell it about x may need."""
    problem = Problem(Matrix(np.eye(2, dtype=complex if is_complex else float)), np.ones((1, 1, 2)), np.ones((1, 1, 1)))
    chain = Chain.of(replace(problem, Y=problem.Y.astype(problem.matrix.A.dtype)), most=2, coherent=False)
    chain.walk(chain.start(np.arange(1), np.ones((1, 1)), 1.0), 1, 1.0, stream(0, Purpose.CHAIN))


def load_all() -> None:
    for is_complex in (True, False):
        load_sampler(is_complex)
    for prior, is_complex in product(PRIORS, (True, False)):
        load(prior, is_complex)
