"""The figures and tables of the slides, in their order."""

from sparsedash.charts.diagram import Block
from sparsedash.params import TARGET, Values
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.diagram import Diagram
from sparsedash.study.views.slides import SLIDES_N, Decay, Printed, PrintedTable, SlideCurves

SOURCE = "Ranjitha P. (Prasad), “Cramér Rao-Type Bounds for Sparse Bayesian Learning”, slides, 2012"

IN_EXPLORE = "?model=compressible&target="
_HYBRID, _BAYESIAN, _MARGINAL = "ink", "blue", "purple"
MAP = (
    Block("Hybrid", "x is random;<br>γ and ξ are fixed", 0, 0, _HYBRID, ("HCRB on x",)),
    Block("HCRB on x", "any estimator", 1, 0, _HYBRID, address=f"{IN_EXPLORE}x&variances=fixed&methods=em-sbl,hcrb-x"),
    Block("HCRB on γ", "unbiased only", 2, 0, _HYBRID, address=f"{IN_EXPLORE}gamma&methods=em-sbl,hcrb-gamma"),
    Block(
        "HCRB on ξ",
        "unbiased only;<br>noise unknown",
        3,
        0,
        _HYBRID,
        address=f"{IN_EXPLORE}noise&methods=vb-sbl,hcrb-noise",
    ),
    Block("Bayesian", "γ and ξ are<br>random too", 0, 1, _BAYESIAN, ("BCRB on x",)),
    Block("BCRB on x", "any estimator", 1, 1, _BAYESIAN, address=f"{IN_EXPLORE}x&methods=vb-sbl,em-sbl,bcrb-x"),
    Block(
        "BCRB on γ",
        "any estimator",
        2,
        1,
        _BAYESIAN,
        address=f"{IN_EXPLORE}gamma&variances=random&methods=vb-sbl,bcrb-gamma",
    ),
    Block(
        "BCRB on ξ",
        "any estimator;<br>noise random",
        3,
        1,
        _BAYESIAN,
        address=f"{IN_EXPLORE}noise&noise=random&methods=vb-sbl,bcrb-noise",
    ),
    Block("Marginal", "the rest is<br>integrated out", 0, 2, _MARGINAL, ("Marginal, x",)),
    Block(
        "Marginal, x",
        "any estimator;<br>γ integrated out",
        1,
        2,
        _MARGINAL,
        address=f"{IN_EXPLORE}x&methods=vb-sbl,em-sbl,marginal-crb-x",
    ),
    Block(
        "Marginal, γ",
        "unbiased only;<br>x integrated out",
        2,
        2,
        _MARGINAL,
        address=f"{IN_EXPLORE}gamma&methods=em-sbl,marginal-crb-gamma",
    ),
    Block(
        "Marginal, ξ",
        "unbiased only;<br>x integrated out",
        3,
        2,
        _MARGINAL,
        address=f"{IN_EXPLORE}noise&methods=vb-sbl,marginal-crb-noise",
    ),
)

_ASSUMED = {"model": "compressible", "N": 128, "matrix": "sign", "power": 1e-3, "seed": 1, "trials": 50}
_METHODS = (
    "vb-sbl",
    "em-sbl",
    "bcrb-x",
    *(f"{kind}-{of}" for kind in ("hcrb", "marginal-crb") for of in TARGET.options),
)
_FULL_SIZE = {f"The slides' size, N = {SLIDES_N}": f"N={SLIDES_N}&trials=2"}
_NOISE = {"target": "noise", "noise": "unknown", "variances": "fixed", "nu": 2.1, "noise_var": 1e-3}


def _curves(key: str, title: str, caption: str, values: list[float], stated: Values, assumed: Values) -> Exhibit:
    held = [name for name in ("N", "M", "snr", "nu", "T") if name != assumed["sweep"]]
    ratio = assumed["M"] * SLIDES_N // 128
    return Exhibit(
        f"slides-{key}",
        "Slides",
        title,
        SlideCurves,
        caption,
        options={"values": values},
        stated=stated,
        assumed=_ASSUMED | {"methods": _METHODS} | dict(assumed),
        controls=(*(name for name in held if name != "snr" or "noise_var" not in assumed), "trials", "seed"),
        shortcuts={label: f"{query}&M={ratio}" for label, query in _FULL_SIZE.items()},
        explore={},
    )


def _table(key: str, title: str, caption: str, cells: list[Printed], assumed: Values) -> Exhibit:
    return Exhibit(
        f"slides-table-{key}",
        "Slides' table",
        title,
        PrintedTable,
        caption,
        options={"cells": cells},
        assumed=_ASSUMED | {"trials": 20} | dict(assumed),
        assumptions=(f"The slides have {SLIDES_N} unknowns",),
        controls=("N", "trials", "seed"),
        shortcuts=_FULL_SIZE,
    )


GAMMA_CELLS = [
    Printed(name, method, {"M": 1500, "T": T, "snr": snr}, value, digit)
    for T, name, method, digit, values in (
        (1, "MSE", "em-sbl", 1e-5, (0.05429, 0.05270, 0.05132)),
        (1, "Marginal CRB", "marginal-crb-gamma", 1e-5, (0.05218, 0.05134, 0.05070)),
        (1, "HCRB (printed as BCRB)", "hcrb-gamma", 1e-5, (0.04880,) * 3),
        (50, "MSE", "em-sbl", 1e-5, (0.04500, 0.03923, 0.03476)),
        (50, "Marginal CRB", "marginal-crb-gamma", 1e-4, (0.0012, 0.0011, 0.0010)),
        (50, "HCRB (printed as BCRB)", "hcrb-gamma", 1e-7, (9.766e-4,) * 3),
    )
    for snr, value in zip((10.0, 20.0, 30.0), values, strict=True)
]
_NOISE_CELLS = [
    Printed(name, method, {"M": M, "T": T}, value, digit)
    for T, name, method, digit, values in (
        (1, "MSE", "vb-sbl", 1e-12, (7.362e-9, 6.360e-9)),
        (1, "Marginal CRB", "marginal-crb-noise", 1e-12, (3.796e-9, 3.071e-9)),
        (1, "HCRB", "hcrb-noise", 1e-12, (1.333e-9, 1.176e-9)),
        (50, "MSE", "vb-sbl", 1e-13, (9.304e-10, 8.661e-10)),
        (50, "Marginal CRB", "marginal-crb-noise", 1e-14, (6.803e-11, 6.142e-11)),
        (50, "HCRB", "hcrb-noise", 1e-14, (2.666e-11, 2.352e-11)),
    )
    for M, value in zip((1500, 1700), values, strict=True)
]

SLIDES = {
    "The slides: compressible signals": (
        Exhibit(
            "slides-decay",
            "Slides",
            "Decay of the sorted magnitudes",
            Decay,
            "No entry of a compressible signal is zero, but its sorted magnitudes fall as a power of the rank, so a few"
            " of them hold much of the energy.",
            assumptions=("The values of ν and τ, and the length",),
        ),
        Exhibit(
            "slides-map",
            "Slides",
            "From assumptions to bounds",
            Diagram,
            "What is taken as random, and what is integrated out, decides the bound. The last column needs the noise to"
            " be unknown. Click a bound to see it live.",
            options={"blocks": MAP, "title": "Nine bounds"},
            links={block.name: block.address for block in MAP if block.address},
        ),
        _curves(
            "x-against-M",
            "MSE of x against M",
            "Every estimator lies above every bound on x. The marginal CRB is tighter than the BCRB, and only the"
            " estimator that is told the prior nears it, as M nears N.",
            [32, 48, 64, 80, 96, 112, 120],
            {"snr": 40.0},
            {"sweep": "M", "M": 64, "nu": 2.05},
        ),
        _curves(
            "x-against-nu",
            "MSE of x against ν",
            "The power is held fixed. A larger ν then spreads it over more entries, so the signal is less compressible"
            " and the error rises.",
            [2.01, 2.05, 2.2, 2.5, 3.0, 4.0, 6.0],
            {"snr": 40.0},
            {"sweep": "nu", "M": 64, "nu": 2.05},
        ),
        _curves(
            "gamma-against-snr",
            "MSE of γ against SNR",
            "The HCRB pretends that x is seen, so it is flat. The marginal CRB falls towards it as the noise does, and"
            " EM-SBL follows. Both hold only for unbiased estimators.",
            [0.0, 10.0, 20.0, 30.0, 40.0],
            {},
            {"sweep": "snr", "target": "gamma", "snr": 20.0, "M": 96, "nu": 6.0, "T": 50, "variances": "fixed"},
        ),
        _table(
            "gamma",
            "MSE of γ and its bounds",
            "The printed values depend on a draw of γ that is not published, so only their pattern can be compared. The"
            " row printed as BCRB is flat in SNR and falls 50-fold at T = 50, as only the HCRB does.",
            GAMMA_CELLS,
            {"target": "gamma", "variances": "fixed", "nu": 2.1},
        ),
        _curves(
            "noise-against-M",
            "MSE of ξ against M",
            "With one snapshot and M < N, EM-SBL explains the noise as signal, so its ξ collapses to zero and its error"
            " sticks near ξ². VB-SBL can pass under the marginal CRB, because the prior on γ biases it.",
            [48, 64, 96, 120, 160, 208, 256],
            {},
            {"sweep": "M", "M": 96, **_NOISE},
        ),
        _table(
            "noise",
            "MSE of ξ and its bounds",
            "The HCRB needs only M, T and ξ = 0.001. The marginal CRB agrees by a fit: we chose ν = 2.1 for it. At M ="
            " 1500 and T = 50, the printed value breaks the 1/T scaling that the other column follows.",
            _NOISE_CELLS,
            _NOISE,
        ),
    )
}
