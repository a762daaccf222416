"""Views of the compressible model that the slides' figures and tables need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparsedash import params
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.text import plural
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.settings import parameters, scaled
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples, merged
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style
from sparsedash.model.priors.heavy_tails import sample_gcp, scale_for_power
from sparsedash.params import Parameter, Values
from sparsedash.solvers import SOLVERS
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel, View
from sparsedash.study.views.sweeps import Curves

SLIDES_N = 2048


def _up_to_the_slides_size() -> dict[str, Parameter]:
    return parameters() | {p.name: replace(p, page_limits=(16, SLIDES_N), step=16) for p in (params.N, params.M)}


class SlideCurves(Curves):
    """Against M, `values` are for N = 128 and grow with N."""

    def __init__(self, settings: Values, values: Sequence[float]) -> None:
        grown = [scaled(int(M), settings["N"], 128) for M in values] if settings["sweep"] == "M" else values
        super().__init__(settings, grown)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return super().parameters() | _up_to_the_slides_size()


@dataclass(frozen=True)
class Printed:
    """One cell of a printed table."""

    name: str
    method: str
    at: Values
    value: float
    digit: float
    """The place of its last printed digit. The slides cut numbers off there, and do not round."""

    def verdict(self, ours: float) -> str:
        if 0 <= ours - self.value < self.digit:
            return "Agrees to the printed digits"
        ratio = ours / self.value
        if abs(ratio - 1) < 0.025:
            return f"Agrees within {abs(ratio - 1):.1%}"
        return f"Ours is {abs(ratio - 1):.0%} {'higher' if ratio > 1 else 'lower'}"


class PrintedTable(View):
    """Bounds are computed at the slides' size. The estimator is too slow for that, and runs at the chosen N."""

    tables = ("comparison",)

    def __init__(self, settings: Values, cells: Sequence[Printed]) -> None:
        super().__init__(settings)
        self.cells = []
        for cell in cells:
            N = settings["N"] if cell.method in SOLVERS else SLIDES_N
            point = {**settings, **cell.at, "N": N, "M": scaled(cell.at["M"], N, SLIDES_N), "methods": (cell.method,)}
            point["scale"] = "total"
            self.cells.append((cell, Sweep(point, (point,))))
        self.demand = merged(*(sweep.demand for _, sweep in self.cells))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return _up_to_the_slides_size()

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        rows: list[Row] = []
        failed = 0
        for cell, sweep in self.cells:
            found = next(iter(Results(sweep, samples).rows), {})
            ours = None if found.get("mse_db") is None else 10 ** (found["mse_db"] / 10)
            N, failed = sweep.settings["N"], failed + found.get("failed", 0)
            if ours is None:
                verdict = found.get("note", "")
            else:
                verdict = cell.verdict(ours) if N == SLIDES_N else f"Not comparable: run at N = {N}"
            where = {"SNR (dB)" if name == "snr" else name: value for name, value in cell.at.items()}
            rows.append({"Row": cell.name, **where, "Printed": cell.value, "Ours": ours, "Agreement": verdict})
        compared = [row["Agreement"] for row in rows if row["Agreement"].startswith(("Agrees", "Ours"))]
        exact, near = (sum(word in verdict for verdict in compared) for word in ("digits", "within"))
        words = (
            f"Of {plural(len(compared), 'cell')} computed at the slides' size, {exact} agree to the printed digits and"
            f" {near} more within 2.5%."
        )
        evidence = (
            f"MSE rows: {plural(self.settings['trials'], 'trial')}, seed {self.settings['seed']}; {failed} runs failed."
        )
        return Drawing({"comparison": Panel("Printed and recomputed", None, rows)}, words, evidence)


class Decay(Illustration):
    charts = ("decay",)
    inputs = (replace(params.NU, default=2.5), params.TAU, params.SEED)

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        nu, tau, seed = (self.settings[parameter.name] for parameter in self.inputs)
        rng, ranks = stream(seed, Purpose.SIGNAL), np.unique(np.geomspace(1, SLIDES_N, 160).round().astype(int))
        draws = {
            "Gaussian": (rng.standard_normal(SLIDES_N), Style("grey", "dot")),
            "Laplace": (rng.laplace(scale=0.5**0.5, size=SLIDES_N), Style("blue", "dash")),
            "Compressible": (sample_gcp(rng, SLIDES_N, nu, scale_for_power(nu, tau, 1), tau), Style("vermilion")),
        }
        sizes = {name: np.sort(np.abs(x))[::-1] for name, (x, _) in draws.items()}
        lines = [Line(name, ranks, sizes[name][ranks - 1], style) for name, (_, style) in draws.items()]
        guide = np.array([1, 200])
        tail = 1.6 * sizes["Compressible"][19] * (guide / 20) ** (-1 / nu)
        lines.append(Line("Slope −1/ν", guide, tail, Style("ink", "longdash"), weight=0.5))
        look, log = canvas["decay"], {"type": "log", "dtick": 1, "exponentformat": "power"}
        chart = lines_chart(lines, look, look.axis("Rank", **log), look.axis("Sorted |x|", **log))
        share = {name: np.sum(size[: SLIDES_N // 100] ** 2) / np.sum(size**2) for name, size in sizes.items()}
        words = (
            f"The largest 1% of entries hold {share['Compressible']:.0%} of the compressible draw's energy, against "
            f"{share['Laplace']:.0%} for Laplace and {share['Gaussian']:.0%} for Gaussian."
        )
        evidence = f"{SLIDES_N} entries of each, with expected power 1. Seed {seed}."
        return Drawing({"decay": Panel("How fast the sorted magnitudes fall", chart)}, words, evidence)
