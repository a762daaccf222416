"""Work that is one call of a function, and has no trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sparsedash.experiment.task import Kernel, Samples, Task
from sparsedash.params import Values

Outcome = dict[str, Any]
"""What a job's function returns: arrays, numbers and text, by name."""


@dataclass(frozen=True, eq=False)
class Job(Task):
    name: str
    compute: Callable[..., Outcome]
    multiplications: float
    arguments: Values
    needs: tuple[Kernel, ...] = ()

    @classmethod
    def of(cls, label: str, compute: Callable[..., Outcome], work: float, **arguments: Any) -> Self:
        return cls(label, compute, work, arguments)

    def needing(self, *kernels: Kernel) -> Self:
        return replace(self, needs=self.needs + kernels)

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return self.needs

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
