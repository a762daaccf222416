"""Estimation of a single unknown: costs, bias against variance, and the four bounds."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from sparsedash import params
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.text import db, position, signed, with_minus
from sparsedash.experiment.scalar import Posterior, four_bounds
from sparsedash.experiment.task import Samples
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.method import Style
from sparsedash.params import Number, listed
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel


class Costs(Illustration):
    charts = ("posterior", "risk")
    inputs = (
        Number("centre", "Prior centre", 0.0, "Where the Laplace prior peaks.", (-3, 3), step=0.1),
        Number("width", "Prior width", 0.6, "The scale of the Laplace prior.", (0.2, 3), step=0.1),
        Number("observed", "Observation y", 1.6, "The one measurement.", (-3, 3), step=0.1),
        Number("deviation", "Noise deviation", 1.0, "Standard deviation of the noise.", (0.2, 2), step=0.1),
    )
    _COSTS: ClassVar = {
        "mean": ("Squared error", Style("blue", marker="square")),
        "median": ("Absolute error", Style("vermilion", "dash", "circle")),
        "mode": ("Hit or miss", Style("purple", "dot", "diamond")),
    }

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        posterior = Posterior.of(**self.settings)
        centres, shown = posterior.centres(), slice(1750, 4251, 5)
        theta = posterior.theta[shown]
        densities = [
            Line("Prior", theta, posterior.prior[shown], Style("grey", "dash"), weight=0.7),
            Line("Likelihood", theta, posterior.likelihood[shown], Style("grey", "dot"), weight=0.7),
            Line("Posterior", theta, posterior.density[shown], Style("ink")),
        ]
        guesses = centres["mean"] + np.linspace(-1.2, 1.2, 97)
        risks, minima = [], []
        for name, risk in posterior.risks(guesses, window=0.2).items():
            label, style = self._COSTS[name]
            at = [centres[name]]
            densities.append(
                Line(name.title(), at, np.interp(at, theta, posterior.density[shown]), style, "markers", 1.5)
            )
            risks.append(Line(label, guesses, risk, style))
            minima.append(Line(name.title(), at, np.interp(at, guesses, risk), style, "markers", 1.5))
        top, low = canvas["posterior"], canvas["risk"]
        cursor = ("centre", self.settings["centre"])
        panels = {
            "posterior": Panel(
                "Prior and posterior", lines_chart(densities, top, top.axis("θ"), top.axis("Density"), cursor)
            ),
            "risk": Panel(
                "The cost of each guess", lines_chart(risks + minima, low, low.axis("Guess"), low.axis("Expected cost"))
            ),
        }
        mean, median, mode = (signed(value, 2) for value in centres.values())
        words = (
            f"Squared error picks the mean, {mean}; absolute error the median, {median}; hit or miss the mode, {mode}."
        )
        return Drawing(panels, words, "Drag in the upper chart to move the prior. A hit is a guess within 0.1 of θ.")


class BiasVariance(Illustration):
    charts = ("trade", "target")
    inputs = (
        Number("shrink", "Shrinkage k", 0.7, "The estimate is k·y.", (0, 1.2), step=0.05),
        Number("deviation", "Noise deviation", 0.7, "Standard deviation of the noise.", (0.1, 1.5), step=0.05),
        params.SEED,
    )

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        shrink, deviation, seed = (self.settings[parameter.name] for parameter in self.inputs)
        k = np.linspace(0, 1.2, 25)
        bias2, variance = (1 - k) ** 2, (k * deviation) ** 2
        estimates = shrink * (1 + deviation * gaussian(stream(seed, Purpose.NOISE), (200,), True))
        measured = float(np.mean(np.abs(estimates - 1) ** 2))
        lines = [
            Line("Bias²", k, bias2, Style("vermilion", "dash")),
            Line("Variance", k, variance, Style("blue", "dot")),
            Line("MSE", k, bias2 + variance, Style("ink")),
            Line("Measured MSE", [shrink], [measured], Style("ink", marker="circle"), "markers", 1.4),
        ]
        shots = [
            Line("Estimates", estimates.real, estimates.imag, Style("blue", marker="circle"), "markers", 0.6),
            Line(
                "Their mean",
                [estimates.real.mean()],
                [estimates.imag.mean()],
                Style("vermilion", marker="diamond"),
                "markers",
                1.6,
            ),
            Line("True θ", [1], [0], Style("ink", marker="x"), "markers", 1.5),
        ]
        top, low = canvas["trade"], canvas["target"]
        reach = max(1.5, 1.05 * float(np.abs(estimates - 1).max()))
        plane = (
            low.axis("Real part", range=[1 - reach, 1 + reach]),
            low.axis("Imaginary part", range=[-reach, reach], scaleanchor="x"),
        )
        trade = lines_chart(lines, top, top.axis("Shrinkage k"), top.axis("Squared error"), ("shrink", shrink))
        panels = {
            "trade": Panel("Bias against variance", trade),
            "target": Panel("200 estimates", lines_chart(shots, low, *plane)),
        }
        words = (
            f"At k = {shrink:g}, a squared bias of {(1 - shrink) ** 2:.2f} and a variance of"
            f" {(shrink * deviation) ** 2:.2f} add up to the MSE; it is least at k = {1 / (1 + deviation**2):.2f}, not"
            " at the unbiased k = 1."
        )
        return Drawing(panels, words, f"θ = 1, y = θ + complex Gaussian noise, and the estimate is k·y. Seed {seed}.")


class FourBounds(Illustration):
    charts, tables = ("bounds",), ("values",)
    main_table = "values"
    inputs = (replace(params.SNR, default=0.0, page_limits=(-10, 20)), replace(params.B, default=0.3), params.SEED)
    _SERIES: ClassVar = {
        "crb": ("CRB", "unbiased estimators", Style("grey", "dashdot")),
        "bcrb": ("BCRB", "every estimator", Style("blue", "longdash")),
        "mcrb": ("MCRB", "the spread of the wrong-prior MAP, averaged over x", Style("pink", "dot")),
        "mbcrb": ("MBCRB", "the same spread, with x averaged first", Style("vermilion", "dash")),
        "ml": ("Maximum likelihood", "simulated MSE", Style("grey", marker="triangle-up")),
        "mmse": ("Posterior mean", "simulated MSE", Style("blue", marker="square")),
        "map": ("Wrong-prior MAP", "simulated spread about its own mean", Style("vermilion", marker="circle")),
    }

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        here, b, seed = (self.settings[parameter.name] for parameter in self.inputs)
        values = {snr: four_bounds(10 ** (-snr / 10), b, seed) for snr in sorted({*range(-10, 21, 5), here})}
        levels = {
            key: {snr: 10 * math.log10(v[key]) if v[key] else -math.inf for snr, v in values.items()}
            for key in self._SERIES
        }
        lines = [
            Line(name, values, levels[key].values(), style, "markers" if style.dash == "solid" else "lines", 1.1)
            for key, (name, _, style) in self._SERIES.items()
        ]
        rows = [
            {"Quantity": name, "dB": db(levels[key][here]), "Applies to": scope}
            for key, (name, scope, _) in self._SERIES.items()
        ]
        look, where = canvas["bounds"], position(self.settings, "snr")
        chart = lines_chart(lines, look, look.axis("SNR (dB)"), look.axis("Error (dB)"), ("snr", here))
        words = (
            f"At {where}, knowing the prior is worth {db(levels['crb'][here] - levels['bcrb'][here])} dB: the gap from"
            " the CRB to the BCRB."
        )
        remarks = []
        if under := [with_minus(f"{snr:g}") for snr in values if levels["map"][snr] < levels["mbcrb"][snr] - 0.5]:
            remarks = [
                f"The MAP estimate spreads less than the MBCRB at {listed(under)} dB SNR: it snaps to zero, which the"
                " bound's linearisation about the true x does not see."
            ]
        evidence = f"y = x + w with x ~ CN(0, 1); the wrong prior is the Gamma-Normal one. 40,000 trials, seed {seed}."
        return Drawing(
            {"bounds": Panel("Four bounds on one unknown", chart), "values": Panel(f"At {where}", None, rows)},
            words,
            evidence,
            remarks,
        )
