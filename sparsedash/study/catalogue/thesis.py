"""Every figure and table of the thesis, in its order. They are recomputed; none is matched to the printed image."""

from dataclasses import replace
from typing import Any

from sparsedash.charts.diagram import Block
from sparsedash.charts.text import with_minus
from sparsedash.experiment.settings import THESIS_SIZES
from sparsedash.study.catalogue import diagrams
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views import estimation, priors, sizes, sweeps
from sparsedash.study.views.base import View
from sparsedash.study.views.diagram import Diagram
from sparsedash.study.views.one_draw import Picture

SOURCE = (
    "A. Alhowaish, “Bayesian Framework for Sparse Vector Recovery and Parameter Bounds with Application to "
    "Compressive Sensing”, MS thesis, Arizona State University, 2019"
)

_LOW, _HIGH = [-10.0, -7.5, -5.0, -2.5, 0.0, 2.5, 5.0, 7.5, 10.0], [10.0, 15.0, 20.0, 25.0, 30.0, 35.0, 40.0]
_PRIOR = {"a": 1e-6, "b": 1e-6, "b_support": 0.1, "support": "exact", "field": "complex"}
_SIZE = {"N": 100, "M": 50, "L": 5}
_DRAWS = {"matrix": "gaussian", "seed": 1}
_SIMULATED = ("N", "M", "L", "b", "trials", "seed", "support", "scale")


def _figure(number: str, title: str, kind: type[View], caption: str, **more: Any) -> Exhibit:
    return Exhibit(f"thesis-{number}", f"Figure {number}", title, kind, caption, **more)


def _diagram(number: str, title: str, heading: str, blocks: tuple[Block, ...], caption: str) -> Exhibit:
    return _figure(number, title, Diagram, caption, options={"blocks": blocks, "title": heading})


def _against_snr(
    number: str, title: str, values: list[float], caption: str, kind: type[View] = sweeps.Curves
) -> Exhibit:
    span = with_minus(f"SNR from {values[0]:g} to {values[-1]:g} dB")
    return _figure(
        number,
        title,
        kind,
        caption,
        options={"values": values},
        stated=_PRIOR,
        assumed={**_SIZE, **_DRAWS, "snr": values[-1], "trials": 200},
        assumptions=(span, "α starts at 1, and solvers run to their fixed points"),
        controls=_SIMULATED,
        explore={},
    )


def _bounds(number: str, title: str, values: list[float], caption: str) -> Exhibit:
    figure = _against_snr(number, title, values, caption)
    assumed = {**_SIZE, **_DRAWS, "snr": values[-1], "b": 1e-6, "methods": ("bcrb", "mbcrb", "genie")}
    controls = ("N", "M", "L", "b", "seed", "scale")
    return replace(
        figure, stated={"field": "complex"}, assumed=assumed, assumptions=figure.assumptions[:1], controls=controls
    )


def _several_b(number: str, title: str, values: list[float], caption: str) -> Exhibit:
    figure = _against_snr(number, title, values, caption)
    return replace(
        figure,
        options={"values": values, "variants": [{"b": b, "methods": ("sbl", "mbcrb")} for b in (1e-6, 1e-3, 0.1)]},
        stated={name: value for name, value in _PRIOR.items() if name != "b"},
        assumed={**figure.assumed, "methods": ("gamp", "bcrb", "genie")},
        assumptions=(*figure.assumptions, "b = 1e−6, 0.001 and 0.1, each in both SBL and its bound"),
        controls=tuple(name for name in _SIMULATED if name != "b"),
        explore={"sweep": "b", "methods": ("gamp", "sbl", "bcrb", "mbcrb", "genie")},
    )


def _at_size(number: str, N: int, M: int, L: int, trials: int) -> Exhibit:
    caption = (
        "From one size to the next, the total error grows with L while the BCRB, σ²/N, falls. The gap between them "
        "therefore widens, although the solvers stay about as close to the genie."
    )
    if N == 10:
        caption = (
            "With only five measurements, GAMP's large-system approximation is poor. It still leads SBL, but by less"
            " than at the larger sizes."
        )
    figure = _against_snr(number, f"MSE and bounds at N = {N}", _LOW if N <= 200 else _LOW[::2], caption)
    return replace(figure, stated={"N": N, "M": M, "L": L, **_PRIOR}, assumed={**_DRAWS, "snr": 10.0, "trials": trials})


def _by_size(number: str, title: str, kind: type[View], caption: str, solvers: tuple[str, ...]) -> Exhibit:
    return _figure(
        number,
        title,
        kind,
        caption,
        stated=_PRIOR,
        assumed={**_DRAWS, "snr": 10.0, "trials": 100, "methods": solvers},
        assumptions=("Above N = 100, the trials fall as 1/N",),
        controls=("snr", "b", "trials", "seed", "support"),
        explore={"sweep": "N"},
    )


_COUNTS = (
    "The counts are the thesis's orders of growth: N^L for brute force, N²M for SBL and NM for GAMP. They are for its "
    "listings, and leave out the number of iterations. The times beside them are of our accelerated solvers, which "
    "reach the same answers by other steps."
)
_GAIN = (
    "Gain is log N^L over the log of the thesis's operation count for its listing, so it grows with L; the times are "
    "of our accelerated solvers. Loss is the MSE over the BCRB; it grows by about 20 dB for each tenfold N, nearly all "
    "of it because the bound loosens."
)

THESIS = {
    "Chapter 1: compressive sensing": (
        _figure(
            "1.1",
            "y = Ax as a picture",
            Picture,
            "Each nonzero of x picks one column of A, and y is the sum of those columns, weighted, plus noise.",
            assumed={"N": 40, "M": 16, "L": 3, "snr": 20.0, **_DRAWS},
            controls=("N", "M", "L", "matrix", "field", "seed"),
            explore={"view": "draw"},
        ),
    ),
    "Chapter 2: estimation and its bounds": (
        _diagram(
            "2.1",
            "Branches of estimation",
            "From observations to an estimate",
            diagrams.BRANCHES,
            "What is assumed of the data decides the branch, and each branch ends in what it optimises. The thesis"
            " follows the Bayesian one.",
        ),
        Exhibit(
            "thesis-section-2.1",
            "Sections 2.1–2.2",
            "Three costs: mean, median and mode",
            estimation.Costs,
            "Each cost function is least at its own centre of the posterior. The three agree when the posterior is"
            " symmetric; a sharp prior pulls the mode first.",
            assumptions=("A Laplace prior and one Gaussian measurement",),
        ),
        _figure(
            "2.2",
            "Bias and variance",
            estimation.BiasVariance,
            "Shrinking an estimate towards zero adds bias and removes variance. The noisier the data, the more"
            " shrinkage pays, which is how a biased solver goes under the CRB.",
            assumptions=("A shrinkage estimator of one complex unknown",),
        ),
        Exhibit(
            "thesis-table-2.1",
            "Table 2.1",
            "The four bounds on one unknown",
            estimation.FourBounds,
            "Maximum likelihood meets the CRB, and the posterior mean meets the BCRB, here with the prior's information"
            " included. The two misspecified bounds concern only the spread of the wrong-prior estimate, not its bias.",
            assumptions=("One complex Gaussian unknown, with the Gamma-Normal prior as the wrong one",),
        ),
    ),
    "Chapter 3: two priors, two bounds": (
        _diagram(
            "3.1",
            "The true and the assumed prior",
            "The model",
            diagrams.PRIORS,
            "Each posterior multiplies a prior on the hyperparameters h, a prior on x and the likelihood (3.2–3)."
            " The Bernoulli-Gaussian chain matches how x is drawn, and the Gamma-Normal one is misspecified.",
        ),
        _figure(
            "3.2",
            "Bernoulli-Gaussian draws",
            priors.SparseDraws,
            "Every row has the same Gaussian values, and keeps each with probability λ. The sweeps draw exactly L = λN"
            " nonzeros.",
            assumptions=("100 entries, and the values of λ",),
        ),
        _figure(
            "3.3",
            "Gamma and Gamma-Normal densities",
            priors.Densities,
            "A small b allows large precisions, which pile x up at zero. The tails fall only as a power of |x|, so a"
            " few large entries stay plausible.",
            options={"pairs": ((1.0, 1.0), (1.0, 0.1), (3.0, 0.1))},
            assumptions=("The values of a and b",),
        ),
        _bounds(
            "3.4",
            "The two bounds at low SNR",
            _LOW,
            "Both bounds are proportional to σ² here, so they run parallel. The genie, which we add, shows that neither"
            " can be approached.",
        ),
        _bounds(
            "3.5",
            "The two bounds at high SNR",
            _HIGH,
            "The MBCRB bends upward as σ² nears b, where the prior no longer pins the zero entries.",
        ),
    ),
    "Chapter 4: solvers and results": (
        _figure(
            "4.1",
            "The prior that SBL uses",
            priors.Densities,
            "With a = 1e−6 the density is close to 1/(b + |x|²), almost all of its mass far out in the tails. b = 0.1"
            " is broad, for the assumed support, and b = 1e−6 is a spike, for the rest.",
            options={"pairs": ((1e-6, 0.1),)},
            stated={"a": 1e-6, "b": 1e-6},
        ),
        _diagram(
            "4.2",
            "Estimation through a linear mixing",
            "Two channels and a mixing",
            diagrams.MIXING,
            "GAMP treats the prior, the mixing by A and the noise separately, so each of its steps is a product with A"
            " or a scalar problem.",
        ),
        _against_snr(
            "4.3",
            "MSE and bounds at low SNR",
            _LOW,
            "GAMP has the true prior and lies lowest. SBL fits some of the noise with spurious entries, and Algorithm 2"
            " (SBL-b) learns away the help that the exact support gives.",
        ),
        _several_b(
            "4.4",
            "The MBCRB for several b, at low SNR",
            _LOW,
            "Once b nears the noise variance, the prior shrinks the zero entries less, and both the bound and SBL's"
            " error rise. Far under it, b changes little.",
        ),
        _against_snr(
            "4.5",
            "MSE and bounds at high SNR",
            _HIGH,
            "GAMP finds the support and meets the genie. Both SBL algorithms stay a constant distance above, as they"
            " keep fitting a share of the noise.",
        ),
        _several_b(
            "4.6",
            "The MBCRB for several b, at high SNR",
            _HIGH,
            "A larger b lets SBL fit more of the noise, and at b = 0.1 its answer is no longer sparse, so it levels"
            " off. The bound limits spread, not bias, and keeps falling.",
        ),
        *(
            _at_size(f"4.{number}", *size, trials)
            for number, size, trials in zip(range(7, 13), THESIS_SIZES, (400, 200, 200, 50, 20, 10), strict=True)
        ),
        replace(
            _by_size("table-4.1", "Operation counts by size", sizes.OperationTable, _COUNTS, ("sbl", "gamp")),
            label="Table 4.1",
        ),
        _by_size("4.13", "Operation counts against N", sizes.OperationCurves, _COUNTS, ("sbl", "gamp")),
        _against_snr(
            "4.14",
            "Penalties at low SNR",
            _LOW[::2],
            "SBL's penalty is the smaller only because its bound is the higher. Most of every bar lies between the"
            " bound and the genie, where no estimator can go.",
            sweeps.PenaltyGroups,
        ),
        _against_snr(
            "4.15",
            "Penalties at high SNR",
            _HIGH,
            "GAMP's whole penalty is now the looseness of the BCRB. SBL's shrinks at the end because the MBCRB bends"
            " upward.",
            sweeps.PenaltyGroups,
        ),
        _by_size("4.16", "SBL: gain against loss", sizes.GainLossBySize, _GAIN, ("sbl",)),
        _by_size("4.17", "GAMP: gain against loss", sizes.GainLossBySize, _GAIN, ("gamp",)),
    ),
}
