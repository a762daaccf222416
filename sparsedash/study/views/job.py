"""Work that is one call of a function, and has no trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sparsedash.experiment.cell import Cell, Samples
from sparsedash.method import Method

Outcome = dict[str, Any]
"""What a job's function returns: arrays, numbers and text, by name."""


@dataclass(frozen=True, eq=False)
class Job(Cell):
    @classmethod
    def of(cls, label: str, compute: Callable[..., Outcome], seconds: float, **arguments: Any) -> Self:
        return cls(Method(key=label, label=label, compute=compute, seconds=lambda _: seconds), arguments)

    def call(self) -> Outcome:
        outcome: Outcome = self.method.compute(**self.point)
        return outcome

    def run(self, trials: range) -> Samples:
        return {name: np.asarray(value)[None] for name, value in self.call().items() if value is not None}

    def outcome(self, samples: Mapping[str, Samples]) -> Outcome:
        """Empty until the job has run."""
        return {name: column[0] for name, column in samples.get(self.key, {}).items()}
