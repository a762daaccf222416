"""Work that is one call of a function, and has no trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from sparsedash.experiment import kernels
from sparsedash.experiment.task import Samples, Task
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.params import Values

Outcome = dict[str, Any]
"""What a job's function returns: arrays, numbers and text, by name."""


@dataclass(frozen=True, eq=False)
class Job(Task):
    name: str
    compute: Callable[..., Outcome]
    multiplications: float
    arguments: Values
    loads: tuple[Callable[[], None], ...] = ()
    """Each loads a compiled kernel that the function may need."""

    @classmethod
    def of(cls, label: str, compute: Callable[..., Outcome], work: float, **arguments: Any) -> Self:
        return cls(label, compute, work, arguments)

    def with_sampler(self, field: str) -> Self:
        """For work that may run the sampler of `auto`, on "real" or "complex" data."""
        return replace(self, loads=(*self.loads, partial(kernels.load_sampler, field == "complex")))

    def with_support_chain(self, field: str) -> Self:
        """For work that may run the chain of `gibbs` and of the Bayes limit."""
        return replace(self, loads=(*self.loads, partial(kernels.load, GaussianSpikes.key, field == "complex")))

    @property
    def is_compiled(self) -> bool:
        return bool(self.loads)

    def prepare(self) -> None:
        for load in self.loads:
            load()

    @property
    def label(self) -> str:
        return self.name

    @property
    def work(self) -> float:
        return self.multiplications

    def identity(self) -> object:
        return self.arguments

    def call(self) -> Outcome:
        return self.compute(**self.arguments)

    def run(self, block: range) -> Samples:
        return {name: np.asarray(value)[None] for name, value in self.call().items() if value is not None}

    def outcome(self, samples: Mapping[str, Samples]) -> Outcome:
        """Empty until the job has run."""
        return {name: column[0] for name, column in samples.get(self.key, {}).items()}
