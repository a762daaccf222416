"""The Bayesian Cramér-Rao bound as the thesis prints it."""

from sparsedash.bounds.base import GAUSSIAN, Bound, unless
from sparsedash.method import Style
from sparsedash.model.scenario import Scenario


def value(scenario: Scenario) -> float:
    """σ² / tr B (3.15)."""
    trace = scenario.matrix.total_power
    return scenario.noise.variance / trace if trace else float("inf")


BCRB = Bound(
    key="bcrb",
    label="BCRB",
    summary="The Bayesian Cramér-Rao bound σ²/tr B, as printed. It ignores L, and so is loose.",
    source="thesis 3.15",
    style=Style("blue", dash="longdash"),
    compute=value,
    needs_L=False,
    declines=unless(GAUSSIAN),
    caveat="it leaves out the prior, which carries most of the information when the noise is this strong",
)
