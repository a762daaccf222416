"""Makes a metric of a plain function of (x, estimate)."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sparsedash.experiment.metrics.base import Attempt, Metric
from sparsedash.experiment.own_file import origin_of
from sparsedash.linalg.arrays import Array, as_columns
from sparsedash.params import quote


def _as_metric(name: str, function: Callable[..., Any]) -> Metric:
    def score(attempt: Attempt) -> Array:
        pairs = zip(attempt.truth.x, attempt.solution.x, strict=True)
        values = np.array([function(as_columns(x), as_columns(estimate)) for x, estimate in pairs])
        if values.shape != (len(attempt.truth.x),) or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            raise ValueError(f"the metric {quote(name)} must return one finite real number")
        return values.astype(float)

    named = name, f"{name}_low", f"{name}_high"
    return Metric(
        key=name,
        label=name,
        score=score,
        scores=f"own {name}",
        named=named,
        supplied_by_user=True,
        origin=origin_of(function),
    )


def as_metrics(functions: Any) -> tuple[Metric, ...]:
    if not isinstance(functions, Mapping) or not all(isinstance(n, str) and callable(f) for n, f in functions.items()):
        raise ValueError("metrics must be a dict from names to functions of (x, estimate)")
    return tuple(_as_metric(name, function) for name, function in functions.items())
