"""The evidence for each departure from the slides: the printed form beside the one in use, with numbers."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sparsedash import params
from sparsedash.bounds import as_printed, compressible, quadrature
from sparsedash.charts.lines import Line, chart_rows, lines_chart
from sparsedash.charts.partition import partition_chart
from sparsedash.charts.text import db, position, with_minus
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import with_defaults
from sparsedash.experiment.task import Samples
from sparsedash.method import Style
from sparsedash.model.noise import Noise
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.priors.heavy_tails import gcp_information, gcp_power, inverse_gamma_at
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel
from sparsedash.study.views.slides import Printed

_PRINTED, _USED = Style("vermilion", "dash", "circle"), Style("blue", marker="square")
_CHECK, _ASIDE = Style("ink", marker="x"), Style("grey", "dot", "diamond")
_LOG = {"type": "log", "exponentformat": "power", "dtick": 1}
_LAMBDA = 2.0
_NU = replace(params.NU, default=3.0, limits=(2.01, 8), page_limits=None)
_SNR = replace(params.SNR, help="Expected signal energy over noise energy.", limits=(-10, 40), page_limits=None)


@dataclass(frozen=True)
class Comparison:
    title: str
    chart: Chart
    rows: list[Row]
    finding: str
    evidence: str


class BesidePrinted(Illustration):
    charts, tables = ("forms",), ("values",)
    main_table = "values"

    def compare(self, look: Look) -> Comparison:
        raise NotImplementedError

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        found = self.compare(canvas["forms"])
        forms = Panel(found.title, found.chart, chart_rows(found.chart) or found.rows)
        panels = {"forms": forms, "values": Panel("Printed and used", None, found.rows)}
        return Drawing(panels, found.finding, found.evidence)


def _scenario(**settings: Any) -> Scenario:
    """The compressible model at Explore's own settings, but for these."""
    return Scenario.at(with_defaults({"model": "compressible", **settings}))


def _decibels(value: float) -> float:
    return 10 * math.log10(value)


def _shown(value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return with_minus(f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}")


def _rows(column: str, values: Mapping[str, float]) -> list[Row]:
    return [{"Form": name, column: value if math.isfinite(value) else _shown(value)} for name, value in values.items()]


def _curve(name: str, form: Callable[[float], float], grid: Iterable[float], style: Style) -> Line:
    """A check is drawn as markers, so that the form that it agrees with shows through."""
    x = list(grid)
    return Line(name, x, [form(value) for value in x], style, "markers" if style is _CHECK else "lines")


def _three_forms(forms: Mapping[str, Callable[[float], float]], grid: Sequence[float]) -> list[Line]:
    """The printed form, the one in use, and the check."""
    styled = zip(forms.items(), (_PRINTED, _USED, _CHECK), strict=True)
    return [_curve(name, form, grid[::6] if style is _CHECK else grid, style) for (name, form), style in styled]


class RandomPrecision(BesidePrinted):
    inputs = (_SNR, _NU, params.SEED)
    _DRAWS = 20

    def compare(self, look: Look) -> Comparison:
        scenario = _scenario(**self.settings)
        nu, lam = compressible.prior_of(scenario).student()
        variances = scenario.draw(range(self._DRAWS)).signal.gamma
        assert variances is not None
        draws = (Compressible(fixed=True, gamma=tuple(gamma)) for gamma in variances[:, 0].tolist())
        printed = [_decibels(compressible.hybrid_x(replace(scenario, prior=draw))) for draw in draws]
        used = _decibels(compressible.bayesian_x(scenario))
        mean = quadrature.inverse_gamma_moment(-1, nu / 2, nu / (2 * lam))
        checked = _decibels(compressible.bayesian_x(replace(scenario, prior=Compressible(nu, mean))))
        lines = [
            Line("As printed, with Γ⁻¹", range(1, self._DRAWS + 1), printed, _PRINTED, "markers"),
            Line("Used here, with λI", (1, self._DRAWS), (used, used), _USED),
        ]
        values = {"As printed, lowest draw": min(printed), "As printed, highest draw": max(printed)}
        return Comparison(
            "The BCRB on x, draw by draw",
            lines_chart(lines, look, look.axis("Draw of γ"), look.axis("Bound on the total MSE (dB)")),
            _rows("BCRB on x (dB)", values | {"Used here": used, "With E[1/γ] by quadrature": checked}),
            f"As printed, the bound moves with the draw of γ, from {db(min(printed))} to {db(max(printed))} dB. With"
            f" the mean of Γ⁻¹ it is one number, {db(used)} dB.",
            f"N = {scenario.N}, M = {scenario.M}, seed {scenario.seed}. Quadrature gives E[1/γ] = {_shown(mean)}, and"
            f" λ is {_shown(lam)}.",
        )


class GammaBlock(BesidePrinted):
    inputs = (_NU,)

    def compare(self, look: Look) -> Comparison:
        scenario, nu = _scenario(), self.settings["nu"]
        forms: dict[str, Callable[[float], float]] = {
            "As printed": lambda nu: as_printed.gamma_information(nu, _LAMBDA),
            "Used here": lambda nu: (
                scenario.N / compressible.bayesian_gamma(replace(scenario, prior=Compressible(nu, _LAMBDA)))
            ),
            "Quadrature": lambda nu: quadrature.gamma_information(nu, _LAMBDA),
        }
        printed, used, checked = (form(nu) for form in forms.values())
        lines = _three_forms(forms, np.linspace(*_NU.limits, 61).tolist())
        return Comparison(
            "The Bayesian information on each γ",
            lines_chart(lines, look, look.axis(_NU.label), look.axis("Information"), ("nu", nu)),
            _rows("Information", dict(zip(forms, (printed, used, checked), strict=True))),
            f"At {position(self.settings, 'nu')}, quadrature gives {_shown(checked)}, the form used here"
            f" {_shown(used)} and the printed one {_shown(printed)}. The printed bound is thus"
            f" {used / printed - 1:.0%} too high.",
            f"λ = {_LAMBDA:g}, one snapshot. The quadrature is of the squared score of γ in p(x, γ).",
        )


class RandomNoise(BesidePrinted):
    inputs = (replace(params.C, limits=(1.5, 10), step=0.1), _SNR)
    _M = 256
    """More than N, so that the noise decides the bound."""

    def _bounds(self, c: float) -> dict[str, float]:
        scenario = _scenario(M=self._M, nu=3.0, noise="random", snr=self.settings["snr"], c=c)
        assert scenario.noise.prior is not None
        low, high = inverse_gamma_at(np.array([0.05, 0.95]), *scenario.noise.prior)
        noises = {
            "As printed, a high ξ": high,
            "As printed, the mean ξ": scenario.noise.variance,
            "As printed, a low ξ": low,
            "Used here": scenario.noise.effective_variance,
            "Quadrature": 1 / quadrature.inverse_gamma_moment(-1, *scenario.noise.prior),
        }
        return {
            name: _decibels(compressible.bayesian_x(replace(scenario, noise=Noise(noise))))
            for name, noise in noises.items()
        }

    def compare(self, look: Look) -> Comparison:
        c = self.settings["c"]
        grid = {shape: self._bounds(shape) for shape in sorted({1.5, 1.75, 2.5, *range(2, 11), c})}
        styles = (replace(_PRINTED, dash="dot"), _PRINTED, replace(_PRINTED, dash="dashdot"), _USED, _CHECK)
        lines = [
            _curve(name, {shape: bounds[name] for shape, bounds in grid.items()}.__getitem__, grid, style)
            for name, style in zip(grid[c], styles, strict=True)
        ]
        high, mean, low, used, checked = grid[c].values()
        return Comparison(
            "The BCRB on x when ξ is random",
            lines_chart(lines, look, look.axis(params.C.label), look.axis("Bound on the total MSE (dB)"), ("c", c)),
            _rows("BCRB on x (dB)", grid[c]),
            f"At c = {c:g}, the printed bound moves with the draw of ξ, from {db(low)} to {db(high)} dB, and is"
            f" {db(mean)} dB at its mean. With c/d it is {db(used)} dB, and quadrature gives {db(checked)} dB.",
            f"N = 128, M = {self._M}, ν = 3, with γ random too. The low and the high ξ are its 5% and 95% quantiles.",
        )


class ZeroBlocks(BesidePrinted):
    inputs = (replace(params.N, default=128, step=1),)

    def compare(self, look: Look) -> Comparison:
        N = self.settings["N"]
        inner, lengths = 2 * N, {"As printed": N, "Used here": 2 * N}
        rows = [
            {"Form": name, "Block for x and γ": f"{inner} × {inner}", "Zero block": f"{length} × 1"}
            | {"Entries left undefined": 2 * (inner - length)}
            for name, length in lengths.items()
        ]
        shares = {name: length / inner for name, length in lengths.items()}
        return Comparison(
            "The information matrix on x, γ and ξ",
            partition_chart(f"x and γ<br>{inner} × {inner}", "ξ", shares, look),
            rows,
            f"With {N} unknowns, the block for x and γ has {inner} rows. The printed zero blocks have {N} entries each,"
            f" which leaves {rows[0]['Entries left undefined']} entries of the matrix undefined.",
            "The row and the column for ξ are drawn wider than they are. No bound changes.",
        )


class Cusp(BesidePrinted):
    inputs = (replace(params.TAU, default=0.4, limits=(0.3, 2), page_limits=None, step=0.05), _NU)
    _CUTS = (1e-12, 1e-24)

    def compare(self, look: Look) -> Comparison:
        nu, tau = self.settings["nu"], self.settings["tau"]
        grid = np.union1d(np.arange(60, 121) / 200, np.arange(12, 41) / 20)
        printed = np.array([as_printed.gcp_information(nu, _LAMBDA, shape) for shape in grid])
        checks = (0.6, 0.8, 1.0, 1.25, 1.5, 1.75, 2.0)
        lines = [
            _curve("Used here", lambda shape: gcp_information(nu, _LAMBDA, shape), grid, _USED),
            Line("As printed", grid, np.where(printed > 0, printed, np.nan), _PRINTED),
            Line("As printed, negative", grid, np.where(printed < 0, -printed, np.nan), Style("purple", "dot")),
            _curve(
                "Quadrature", lambda t: quadrature.gcp_information(nu, _LAMBDA, t, self._CUTS[-1])[0], checks, _CHECK
            ),
        ]
        formula, used = as_printed.gcp_information(nu, _LAMBDA, tau), gcp_information(nu, _LAMBDA, tau)
        (near, _), (nearer, hessian) = (quadrature.gcp_information(nu, _LAMBDA, tau, cut) for cut in self._CUTS)
        first, second = (with_minus(f"|x| > {cut:g}") for cut in self._CUTS)
        values = {"As printed": formula, "Used here": used, f"Squared score over {first}": near}
        values |= {f"Squared score over {second}": nearer, f"Minus the Hessian over {second}": hessian}
        if math.isinf(used):
            verdict = f"but the integral diverges: it grows from {_shown(near)} to {_shown(nearer)} as it nears zero"
        else:
            verdict = f"and quadrature of the squared score gives {_shown(nearer)}"
        cusp = " The Hessian misses the cusp, and gives a negative information." if hessian < 0 else ""
        return Comparison(
            "The generalised prior's information",
            lines_chart(lines, look, look.axis(params.TAU.label), look.axis("|Information|", **_LOG), ("tau", tau)),
            _rows("Information", values),
            f"At {position(self.settings, 'tau')}, the printed formula is {_shown(formula)}, {verdict}.{cusp}",
            f"λ = {_LAMBDA:g}. For τ ≤ 1/2 the information is infinite, so the form used here gives no bound.",
        )


class Variance(BesidePrinted):
    inputs = (replace(_NU, default=2.01),)

    def compare(self, look: Look) -> Comparison:
        nu = self.settings["nu"]
        forms: dict[str, Callable[[float], float]] = {
            "As printed, 1/λ": lambda nu: 1.0,
            "Used here": lambda nu: gcp_power(nu, 1),
            "Quadrature": lambda nu: quadrature.inverse_gamma_moment(1, nu / 2, nu / 2),
        }
        values = {name: form(nu) for name, form in forms.items()}
        lines = _three_forms(forms, (2 + np.geomspace(0.01, 6, 61)).tolist())
        return Comparison(
            "The variance of the Student-t prior",
            lines_chart(lines, look, look.axis(_NU.label), look.axis("Variance, in units of 1/λ", **_LOG), ("nu", nu)),
            _rows("Variance × λ", values),
            f"At {position(self.settings, 'nu')}, the variance is {_shown(values['Used here'])}/λ, and quadrature gives"
            f" {_shown(values['Quadrature'])}/λ. Reading λ as its inverse would misstate the SNR by"
            f" {db(_decibels(values['Used here']))} dB.",
            "The quadrature is of E[γ], which is E[x²].",
        )


@lru_cache(maxsize=256)
def _marginal_forms(M: int, seed: int) -> tuple[float, float, float, int]:
    """The bound on γ as printed and as used, the HCRB, and the rank of the information."""
    scenario = _scenario(target="gamma", M=M, T=1, seed=seed)
    gamma = compressible.prior_of(scenario).fixed_variances(scenario.N)
    printed, rank = as_printed.marginal_gamma(scenario.matrix, gamma, scenario.noise.variance)
    used, hybrid = compressible.marginal_gamma(scenario), compressible.hybrid_gamma(scenario)
    return _decibels(printed), _decibels(used), _decibels(hybrid), rank


class Rank(BesidePrinted):
    # The page ties a slider named M to one for N, which is fixed here.
    inputs = (replace(params.M, name="measurements", default=12, limits=(6, 32), page_limits=None), params.SEED)

    def compare(self, look: Look) -> Comparison:
        M, seed, N = self.settings["measurements"], self.settings["seed"], _scenario().N
        grid = sorted({*range(6, 21, 2), 17, 24, 28, 32, M})
        printed, used, hybrid, _ = zip(*(_marginal_forms(size, seed) for size in grid), strict=True)
        lines = [
            Line("Used here", grid, used, _USED),
            Line("As printed", grid, printed, _PRINTED, "markers"),
            Line("HCRB", grid, hybrid, _ASIDE),
        ]
        *levels, rank = _marginal_forms(M, seed)
        verdict = f"both forms give {db(levels[1])} dB"
        if math.isinf(levels[1]):
            verdict = f"γ is not identifiable and the bound is infinite. Inverted anyway, it gives {db(levels[0])} dB"
        return Comparison(
            "The marginal CRB on γ",
            lines_chart(
                lines, look, look.axis(params.M.label), look.axis("Bound on the total MSE (dB)"), ("measurements", M)
            ),
            _rows("Bound on γ (dB)", dict(zip(("As printed", "Used here", "HCRB"), levels, strict=True))),
            f"At M = {M}, the information has rank {rank} of {N}, so {verdict}.",
            f"N = {N}, ν = 6, 20 dB SNR, one snapshot, seed {seed}. A singular matrix gets the pseudo-inverse.",
        )


class RowName(BesidePrinted):
    """`row` is the printed row in question, at its two values of T."""

    inputs = (replace(_NU, default=2.1),)

    def __init__(self, settings: Values, row: Sequence[Printed]) -> None:
        super().__init__(settings)
        self.printed = {cell.at["T"]: cell.value for cell in row}

    def compare(self, look: Look) -> Comparison:
        scenario = _scenario(target="gamma", nu=self.settings["nu"])
        grid, most = (1, 2, 5, 10, 20, 50), max(self.printed)
        bounds = {"HCRB": compressible.hybrid_gamma, "BCRB": compressible.bayesian_gamma}
        values = {name: {T: bound(replace(scenario, T=T)) for T in grid} for name, bound in bounds.items()}
        values["The row printed as BCRB"] = self.printed
        looks = ((_USED, "lines", 1), (_ASIDE, "lines", 1), (_PRINTED, "markers", 1.6))
        lines = [
            Line(name, by_T, [value / by_T[1] for value in by_T.values()], *style)
            for (name, by_T), style in zip(values.items(), looks, strict=True)
        ]
        falls = {name: by_T[1] / by_T[most] for name, by_T in values.items()}
        hybrid, bayesian, printed = falls.values()
        axes = look.axis(params.T.label, type="log", tickvals=grid), look.axis("Share of the value at T = 1", **_LOG)
        return Comparison(
            "How each bound on γ falls with the snapshots",
            lines_chart(lines, look, *axes),
            _rows(f"Fall from T = 1 to {most}", falls),
            f"From T = 1 to {most}, the printed row falls {printed:.1f}-fold and the HCRB {hybrid:.1f}-fold. At"
            f" {position(self.settings, 'nu')} the BCRB falls only {bayesian:.1f}-fold.",
            "These ratios do not depend on the draw of γ, which the slides do not give.",
        )
