"""The metrics. To add one, write its file and list it here."""

from sparsedash.experiment.metrics import cost, error, support
from sparsedash.experiment.metrics.base import Metric
from sparsedash.registry import by_key

METRICS: dict[str, Metric] = by_key(
    (
        error.MSE,
        error.MEDIAN,
        support.SUPPORT,
        support.F1,
        cost.TIME,
        cost.MSE_AGAINST_TIME,
    )
)
