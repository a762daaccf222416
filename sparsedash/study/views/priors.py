"""The thesis's two priors: draws from the true one, and the densities of the assumed one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import gammaln

from sparsedash import params
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.spikes import stacked_spikes_chart
from sparsedash.charts.text import with_minus
from sparsedash.experiment.task import Samples
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style
from sparsedash.params import Number, Values, spell
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel


class SparseDraws(Illustration):
    charts = ("draws",)
    inputs = (
        Number("rate", "Sparsity rate λ", 0.05, "The chance that an entry is nonzero.", (0.01, 1), step=0.01),
        params.SEED,
    )

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        rate, rng = self.settings["rate"], stream(self.settings["seed"], Purpose.SIGNAL)
        values, tickets = rng.standard_normal(100), rng.random(100)
        signals = {
            f"λ = {each:g}": values * (tickets < each) for each in (*(r for r in (1, 0.5, 0.2) if r != rate), rate)
        }
        rows = [{"entry": entry} | {name: float(x[entry]) + 0.0 for name, x in signals.items()} for entry in range(100)]
        words = (
            f"At λ = {rate:g}, this draw keeps {np.sum(tickets < rate)} of its 100 entries; {100 * rate:.0f} are"
            " expected."
        )
        panel = Panel("One Gaussian draw, thinned", stacked_spikes_chart(signals, canvas["draws"]), rows)
        return Drawing({"draws": panel}, words, f"Real values, seed {self.settings['seed']}.")


class Densities(Illustration):
    charts = ("marginal", "precision")
    inputs = (
        Number("a", "Shape a", 1.0, "Shape of the Gamma prior.", (1e-6, 10), log=True, step=0.25),
        replace(params.B, default=0.01),
    )

    def __init__(self, settings: Values, pairs: Sequence[tuple[float, float]]) -> None:
        super().__init__(settings)
        self.pairs = pairs

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        x, alpha = np.sinh(np.linspace(-9, 9, 241)) / np.sinh(9) * 3, np.geomspace(1e-2, 1e8, 301)
        styles = [Style(f"ramp-{rank}", dash) for rank, dash in enumerate(("dot", "dash", "longdash"))]
        own = (self.settings["a"], self.settings["b"])
        marginals, precisions = [], []
        for (a, b), style in [*zip(self.pairs, styles, strict=False), (own, Style("blue"))]:
            name = with_minus(f"a = {spell(a)}, b = {spell(b)}")
            marginals.append(Line(name, x, a * b**a / (np.pi * (b + x**2) ** (a + 1)), style))
            # The density of log α, so that equal areas on the logarithmic axis are equal chances.
            precisions.append(Line(name, alpha, np.exp(a * np.log(b * alpha) - b * alpha - gammaln(a)), style))
        top, low = canvas["marginal"], canvas["precision"]
        powers = {"type": "log", "exponentformat": "power", "dtick": 2}
        panels = {
            "marginal": Panel(
                "Gamma-Normal density of x (3.8)",
                lines_chart(marginals, top, top.axis("x, along the real axis"), top.axis("Density", **powers)),
            ),
            "precision": Panel(
                "Gamma density of the precision α",
                lines_chart(
                    precisions, low, low.axis("α", **powers), low.axis("Density of log α", exponentformat="power")
                ),
            ),
        }
        share = -math.expm1(own[0] * math.log(own[1] / (own[1] + 0.01)))
        words = f"With {name}, the prior gives |x| < 0.1 a chance of {100 * share:.3g}%."
        return Drawing(panels, words, "The solid curve follows the sliders.")
