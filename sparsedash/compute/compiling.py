"""Compiles every kernel ahead of its first use."""

import loky

from sparsedash.experiment import kernels
from sparsedash.experiment.task import Kernel, load


def _load_each(group: list[Kernel]) -> None:
    for kernel in group:
        load(kernel)


def compile_all() -> None:
    """In two processes. No function is in both groups, since Numba does not lock a function's cache."""
    with loky.ProcessPoolExecutor(1) as other:
        chains = other.submit(_load_each, kernels.of_every_chain())
        _load_each(kernels.of_every_solver())
        chains.result()
