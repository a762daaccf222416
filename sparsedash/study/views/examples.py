"""Two applications to show in a lecture: an MRI scan and a radar array."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np

from sparsedash import params
from sparsedash.charts.images import images_chart
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.theme import Look
from sparsedash.experiment.task import Samples
from sparsedash.method import Style
from sparsedash.params import Number, Values
from sparsedash.study import examples
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel
from sparsedash.study.views.job import Job, Outcome


def _rounded(compute: Callable[..., Outcome], **settings: Any) -> Outcome:
    """No more digits than a chart can show."""
    found = {name: np.asarray(value) for name, value in compute(**settings).items()}
    return {name: value.round(4) if value.dtype.kind == "f" else value for name, value in found.items()}


class Example(Illustration):
    compute: ClassVar[Callable[..., Outcome]]

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        self.job = Job.of(self.charts[0], partial(_rounded, type(self).compute), work=2e9, **settings)
        self.demand = {self.job: 1}

    def show(self, found: Outcome, look: Look) -> tuple[Panel, str]:
        raise NotImplementedError

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        if not (found := self.job.outcome(samples)):
            return Drawing()
        name = self.charts[0]
        panel, words = self.show(found, canvas[name])
        evidence = f"Recovered by {found['method']}; status: {found['status']}. Seed {self.settings['seed']}."
        return Drawing({name: panel}, words, evidence)


class Scan(Example):
    charts = ("scan",)
    compute = examples.mri
    inputs = (examples.SAMPLING, params.SEED)

    def show(self, found: Outcome, look: Look) -> tuple[Panel, str]:
        names = {
            "truth": "True image",
            "mask": "Fourier samples",
            "zero_filled": "Zero-filled",
            "recovered": "Recovered",
        }
        truth = found["truth"]
        errors = {
            key: float(np.linalg.norm(found[key] - truth) / np.linalg.norm(truth))
            for key in ("zero_filled", "recovered")
        }
        chart = images_chart({label: found[key].astype(float) for key, label in names.items()}, look)
        words = (
            f"From {found['mask'].mean():.0%} of the Fourier samples, filling the rest with zeros leaves an error of "
            f"{errors['zero_filled']:.1%}; sparse recovery leaves {errors['recovered']:.1%}."
        )
        rows = [{"image": names[key], "relative_error": error} for key, error in errors.items()]
        return Panel("A 128 × 128 phantom", chart, rows), words


class Radar(Example):
    charts = ("radar",)
    compute = examples.radar
    inputs = (
        examples.SEPARATION,
        examples.SENSORS,
        Number("snr", "SNR", 25.0, params.SNR.help, (-10, 40), unit="dB"),
        params.SEED,
    )

    def show(self, found: Outcome, look: Look) -> tuple[Panel, str]:
        angles, truth = found["angles"], found["truth"]
        lines = [
            Line("Matched filter", angles, found["matched"], Style("grey"), weight=0.7),
            Line("Sparse estimate", angles, found["recovered"], Style("vermilion"), weight=0.8),
            Line("Targets", angles[truth > 0], truth[truth > 0], Style("ink", marker="circle-open"), "markers", 1.4),
        ]
        chart = lines_chart(lines, look, look.axis("Angle (°)"), look.axis("Magnitude"))
        shares = [
            np.sum(found[key][truth > 0] ** 2) / (np.sum(found[key] ** 2) or 1) for key in ("recovered", "matched")
        ]
        words = (
            f"The sparse estimate puts {shares[0]:.0%} of its energy exactly on the targets; the matched filter,"
            f" {shares[1]:.0%}."
        )
        return Panel("Targets by angle", chart), words
