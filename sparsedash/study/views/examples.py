"""Applications to show in a lecture: an MRI scan, a radar array and a seismic trace."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np

from sparsedash import params
from sparsedash.charts.images import images_chart
from sparsedash.charts.lines import Line
from sparsedash.charts.sources import sources_chart
from sparsedash.charts.text import plural, signed
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.kernels import of_sampler
from sparsedash.experiment.results import Row
from sparsedash.experiment.task import Samples
from sparsedash.method import Style
from sparsedash.params import Number, Values, listed
from sparsedash.recovery import DEFAULT_SOLVER
from sparsedash.solvers import SOLVERS
from sparsedash.study import examples
from sparsedash.study.sources import pairs
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel
from sparsedash.study.views.job import Job, Outcome
from sparsedash.study.views.trouble import trouble


def _rounded(compute: Callable[..., Outcome], **settings: Any) -> Outcome:
    """No more digits than a chart can show."""
    found = {name: np.asarray(value) for name, value in compute(**settings).items()}
    return {name: value.round(4) if value.dtype.kind == "f" else value for name, value in found.items()}


def _snr(default: float) -> Number:
    return Number("snr", "SNR", float(default), "Signal energy over noise energy.", (-10, 40), unit="dB")


def _chance(probability: float) -> str:
    return "over 0.99" if probability >= 0.995 else f"{probability:.2f}"


class Example(Illustration):
    compute: ClassVar[Callable[..., Outcome]]
    field: ClassVar[str | None] = None
    """Of its data, if its solver may need the sampler."""
    key: ClassVar[tuple[str, ...]] = ()
    """Sentences on how to read its chart."""

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        job = Job.of(self.charts[0], partial(_rounded, type(self).compute), work=2e9, **settings)
        self.job = job.needing(of_sampler(self.field == "complex")) if self.field else job
        self.demand = {self.job: 1}

    def show(self, found: Outcome, canvas: Canvas) -> tuple[dict[str, Panel], str]:
        raise NotImplementedError

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        if not (found := self.job.outcome(samples)):
            return Drawing()
        panels, words = self.show(found, canvas)
        evidence = " ".join([*self.key, f"Recovered by {found['method']}.", f"Seed {self.settings['seed']}."])
        return Drawing(panels, words, evidence, trouble(str(found["label"]), str(found["status"])))


class Scan(Example):
    charts = ("scan",)
    compute = examples.mri
    inputs = (examples.SAMPLING, params.SEED)

    def show(self, found: Outcome, canvas: Canvas) -> tuple[dict[str, Panel], str]:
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
        chart = images_chart({label: found[key].astype(float) for key, label in names.items()}, canvas["scan"])
        words = (
            f"From {found['mask'].mean():.0%} of the Fourier samples, filling the rest with zeros leaves an error of "
            f"{errors['zero_filled']:.1%}; sparse recovery leaves {errors['recovered']:.1%}."
        )
        rows = [{"image": names[key], "relative_error": error} for key, error in errors.items()]
        return {"scan": Panel("A 128 × 128 phantom", chart, rows)}, words


class Sources(Example):
    """Sources along an axis. They are scored by place, since a source one cell away is a near miss and no failure."""

    tables = ("sources",)
    noun: ClassVar[str]
    backdrop: ClassVar[str]
    titles: ClassVar[tuple[str, str, str]]
    """Of the chart, and of its two axes."""
    unit: ClassVar[str]
    decimals: ClassVar[int]
    """Of the grid."""
    finer: ClassVar[int]
    """Further decimals for a place that may lie between two columns."""
    reach: ClassVar[float]
    """How far outside a group a true source may lie, and still count as found."""

    def _place(self, value: float, on_grid: bool = False) -> str:
        return signed(value, self.decimals + (0 if on_grid else self.finer)) + self.unit

    def _where(self, found: Outcome, source: int) -> str:
        low, high = found["low"][source], found["high"][source]
        return self._place(low, True) if low == high else f"{signed(low, self.decimals)} to {self._place(high, True)}"

    def _row(self, found: Outcome, target: int | None, source: int | None) -> Row:
        row = dict.fromkeys(("True", "Found in", "Probability", "Estimate", "Error"), "")
        row["True"] = "none" if target is None else self._place(found["true_places"][target])
        if source is None:
            return row | {"Found in": "missed"}
        centre = found["centre"][source]
        row |= {"Found in": self._where(found, source), "Probability": _chance(found["probability"][source])}
        row["Estimate"] = self._place(centre)
        return row if target is None else row | {"Error": self._place(centre - found["true_places"][target])}

    def _doubt(self, found: Outcome) -> list[str]:
        """A sentence on the widest group, or on every place if each group is one column."""
        if not len(widths := found["high"] - found["low"]):
            return []
        source = int(np.lexsort((-found["probability"], widths))[-1])
        where, chance = self._where(found, source), _chance(found["probability"][source])
        if widths[source]:
            return [f"The widest group puts one somewhere from {where}, with probability {chance}."]
        places = listed([self._where(found, each) for each in range(len(widths))])
        return [f"Found at {places}; the lowest probability is {chance}."]

    def _finding(self, found: Outcome, paired: dict[int, int]) -> str:
        true, extra = found["true_places"], len(found["centre"]) - len(paired)
        if not (paired or extra):
            return f"Auto finds no {self.noun}, of the {len(true)} in the data."
        words = f"Auto finds {len(paired)} of {plural(len(true), self.noun)}"
        if paired:
            worst = max(abs(found["centre"][source] - true[target]) for target, source in paired.items())
            is_exact = self._place(worst) == self._place(0)
            words += " exactly in place" if is_exact else f" to within {self._place(worst)}"
        words += f", and {extra} where there is none." if extra else ", and nothing else."
        return " ".join([words, *self._doubt(found)])

    def _chart(self, found: Outcome, look: Look) -> Chart:
        places, sizes = found["places"], found["true_amplitudes"]
        backdrop = Line(self.backdrop, places, found["backdrop"], Style("grey"), weight=0.5)
        ring = Style("ink", marker="circle-open")
        true = Line(f"{self.noun.capitalize()}s", found["true_places"], sizes, ring, "markers", 1.9)
        descriptions = [
            f"{self._where(found, source)}, probability {_chance(chance)}"
            for source, chance in enumerate(found["probability"])
        ]
        heights = 1.08 * np.concatenate([[0], found["backdrop"], sizes, found["amplitude"]])
        span = look.steady_range("sources", heights.tolist(), 0.25)
        axes = look.axis(self.titles[1], showgrid=False), look.axis(self.titles[2], range=span)
        hue = SOLVERS[DEFAULT_SOLVER].style.hue
        chart = sources_chart(backdrop, true, found, descriptions, float(places[1] - places[0]), hue, look, axes)
        chart["layout"]["meta"]["ranges"] = {"sources": span}
        return chart

    def show(self, found: Outcome, canvas: Canvas) -> tuple[dict[str, Panel], str]:
        true, name = found["true_places"], self.charts[0]
        paired = pairs(true, found["low"], found["centre"], found["high"], self.reach)
        placed = [(place, self._row(found, target, paired.get(target))) for target, place in enumerate(true)]
        placed += [
            (place, self._row(found, None, source))
            for source, place in enumerate(found["centre"])
            if source not in paired.values()
        ]
        rows = [row for _, row in sorted(placed, key=lambda each: each[0])]
        panels = {
            name: Panel(self.titles[0], self._chart(found, canvas[name])),
            "sources": Panel(f"Each {self.noun}, and what was found", None, rows),
        }
        return panels, self._finding(found, paired)


class Radar(Sources):
    charts = ("radar",)
    compute, field = examples.radar, "complex"
    inputs = (examples.SEPARATION, examples.SENSORS, examples.SNAPSHOTS, _snr(25), examples.TARGETS, params.SEED)
    key = ("Each band is a group of angles that holds a target, and its stem has their summed echo.",)
    noun, backdrop, titles = "target", "Matched filter", ("Targets by angle", "Angle (°)", "Magnitude")
    unit, decimals, finer, reach = "°", 1, 1, 1.0


class Seismic(Sources):
    charts = ("trace",)
    compute, field = examples.seismic, "real"
    inputs = (examples.FREQUENCY, examples.REFLECTORS, _snr(20), params.SEED)
    key = ("Each band is a group of times that holds a reflector, and its stem has their summed amplitude.",)
    noun, backdrop, titles = "reflector", "Measured trace", ("Reflectors in a trace", "Time (s)", "Amplitude")
    unit, decimals, finer, reach = "\N{NO-BREAK SPACE}s", 3, 0, 0.005
