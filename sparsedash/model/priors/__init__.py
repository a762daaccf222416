"""The priors that x is drawn from. To add one, write its file and list it here."""

from sparsedash.model.priors import amplitudes, compressible
from sparsedash.model.priors.base import Prior
from sparsedash.params import Values
from sparsedash.registry import by_key

PRIORS: dict[str, type[Prior]] = by_key(
    (
        amplitudes.GaussianSpikes,
        amplitudes.UnitSpikes,
        amplitudes.SpreadSpikes,
        compressible.Compressible,
    )
)


def prior_kind(settings: Values) -> type[Prior]:
    """In the sparse model, `amplitudes` chooses among the priors."""
    return PRIORS[settings["amplitudes"] if settings["model"] == "sparse" else settings["model"]]
