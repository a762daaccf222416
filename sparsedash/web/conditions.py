"""When each setting of Explore has an effect, as conditions for `controls.when`. They follow from the records."""

from collections.abc import Iterable

from sparsedash.bounds.base import Bound
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.models import MODELS
from sparsedash.experiment.settings import methods
from sparsedash.method import Method
from sparsedash.model.priors import PRIORS
from sparsedash.params import Parameter
from sparsedash.web.controls import both

_IN_VIEWS = {
    **dict.fromkeys(("trials", "precision_db", "methods", "metric", "across"), "view=curves"),
    **dict.fromkeys(("cell_trials", "success"), "view=phase"),
    "scale": "view=curves,draw",
}


def _one_of(name: str, keys: Iterable[str]) -> str:
    return f"{name}={listed}" if (listed := ",".join(keys)) else ""


def readers_of(parameter: Parameter) -> list[str]:
    return [key for key, method in methods().items() if parameter in method.reads]


def with_prior(parameter: Parameter) -> str:
    """Empty unless it is a sparse prior's own."""
    priors = (key for key, prior in PRIORS.items() if prior.model == "sparse" and parameter in prior.reads)
    return _one_of("amplitudes", priors)


def has_effect(parameter: Parameter) -> str:
    readers = readers_of(parameter)
    # One draw has solvers of its own, whatever the methods are.
    read = f"view=curves&{_one_of('methods', readers)}|view=phase&{_one_of('solver', readers)}|view=draw"
    return both(
        _IN_VIEWS.get(parameter.name, ""),
        _one_of("model", (key for key, model in MODELS.items() if parameter.name in {p.name for p in model.own()})),
        with_prior(parameter),
        "=".join(parameter.only_with or ()),
        read if readers else "",
    )


def has_slider(parameter: Parameter) -> str:
    """Empty if no model gives it one."""
    return _one_of("model", (key for key, model in MODELS.items() if parameter in model.sliders))


def lacks_slider(parameter: Parameter) -> str:
    """Empty if every model gives it one."""
    return _one_of("model", (key for key, model in MODELS.items() if parameter not in model.sliders))


def is_offered(method: Method) -> str:
    """A solver runs in either model, and a bound holds in its own."""
    return f"model={','.join(method.models)}&target={method.target}" if isinstance(method, Bound) else ""


def of_metrics() -> dict[str, str]:
    return {key: "model=sparse" for key, metric in METRICS.items() if metric.needs_support}
