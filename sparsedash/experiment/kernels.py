"""Loads the compiled chains ahead of the work that needs them, by walking each on a tiny problem."""

from functools import cache
from itertools import product

from sparsedash.bounds.bayes_limit import walk_from_truth
from sparsedash.bounds.limit_chains import chain_for
from sparsedash.experiment.settings import resolve
from sparsedash.model.priors import PRIORS
from sparsedash.model.scenario import Scenario


@cache
def load(prior: str, is_complex: bool) -> None:
    """It takes about two seconds in each process, and ten if it has to compile."""
    field = "complex" if is_complex else "real"
    kind = {"amplitudes": prior, "field": field} if PRIORS[prior].model == "sparse" else {"model": prior}
    scenario = Scenario.at(resolve(kind | {"N": 4, "M": 2}))
    if chain_for(scenario):
        walk_from_truth(scenario, range(1), 2)


def load_all() -> None:
    for prior, is_complex in product(PRIORS, (True, False)):
        load(prior, is_complex)
