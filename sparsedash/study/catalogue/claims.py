"""Questions that a committee will ask. Each sets the charts, and is answered from what they then show."""

from dataclasses import dataclass

from sparsedash.charts.text import db
from sparsedash.experiment.results import Results
from sparsedash.params import Values, spell
from sparsedash.study.views.pinned import Answer


@dataclass(frozen=True)
class Claim:
    key: str
    question: str
    settings: Values
    answer: Answer


def mse(results: Results, key: str, at: float | None = None) -> float:
    """In dB, at a value of the swept setting or at the cursor."""
    values = [point[results.sweep.axis] for point in results.sweep.points]
    return float(results.series[key][results.cursor if at is None else values.index(at)]["mse_db"])


def than(difference: float) -> str:
    """How one MSE stands to another, ready for "… than"."""
    return (
        "no different"
        if abs(difference) < 0.05
        else f"{db(abs(difference))} dB {'worse' if difference > 0 else 'better'}"
    )


def _support(blind: Results, aided: Results) -> str:
    low, high = (than(mse(blind, "sbl", snr) - mse(aided, "sbl", snr)) for snr in (0, 20))
    return (
        "Yes: the thesis gives it a larger b on the true support (4.20), as in the pale ghost just behind its curve. "
        f"Blind, it is {low} at 0 dB SNR and {high} at 20 dB."
    )


def _bound(results: Results, _: Results) -> str:
    genie = mse(results, "genie")
    return (
        "The BCRB holds, but σ²/tr B does not grow with the number of unknowns, so it lies"
        f" {db(genie - mse(results, 'bcrb'))} dB under the genie, which no estimator beats. The genie is the tight"
        f" bound: GAMP is {db(mse(results, 'gamp') - genie)} dB above it."
    )


def _choice_of_b(results: Results, _: Results) -> str:
    best = min(results.series["sbl"].values(), key=lambda row: row["mse_db"])
    here, wide = (results.series["sbl"][[p["b"] for p in results.sweep.points].index(b)] for b in (1e-6, 1e-2))
    return (
        f"For SBL's error, nearly: the thesis's 1e-6 is within {db(here['mse_db'] - best['mse_db'])} dB of the best b"
        f" here, {spell(best['b'])}. Not for its penalty, which is {db(here['penalty_db'])} dB there and"
        f" {db(wide['penalty_db'])} dB at b = 0.01, because the bound rises faster than the error."
    )


def _second_algorithm(partial: Results, exact: Results) -> str:
    wrong, right = (than(mse(each, "sbl-b") - mse(each, "sbl")) for each in (partial, exact))
    return (
        f"When the assumed support has wrong entries, which it learns to switch off: at 20 dB SNR it is then {wrong} "
        f"than Algorithm 1. With the exact support, as in the thesis and the pale ghosts behind SBL-b, it is {right}."
    )


def _large(large: Results, small: Results) -> str:
    gamp, sbl = ([db(mse(each, key) - mse(each, "genie")) for each in (large, small)] for key in ("gamp", "sbl"))
    return (
        f"At 20 dB SNR, GAMP is {gamp[0]} dB above the genie and SBL {sbl[0]} dB, against {gamp[1]} and {sbl[1]} dB at"
        " N = 100 (ghosts). Penalties grow by about"
        f" {db(mse(large, 'genie') - mse(large, 'bcrb') - mse(small, 'genie') + mse(small, 'bcrb'))} dB, only because"
        " the BCRB falls as the total error rises."
    )


def _gamma_normal(results: Results, _: Results) -> str:
    low, high = (than(mse(results, "gamp-gn", snr) - mse(results, "gamp", snr)) for snr in (10, 30))
    return (
        f"It is {low} than with the true prior at 10 dB SNR, and {high} at 30 dB. With the same b and without the"
        f" support, it is {than(mse(results, 'gamp-gn', 30) - mse(results, 'sbl', 30))} than SBL there, though with a ="
        " 1 against SBL's 1e-6."
    )


CLAIMS = (
    Claim(
        "support",
        "Does SBL know the support?",
        {"snr": 0.0, "support": "none", "methods": ("gamp", "sbl", "genie"), "pin": "N:100;methods:sbl"},
        _support,
    ),
    Claim(
        "bound",
        "Is that really a bound, and why is the BCRB so far below?",
        {"methods": ("gamp", "bcrb", "genie")},
        _bound,
    ),
    Claim("b", "Was b chosen kindly?", {"sweep": "b", "methods": ("gamp", "sbl", "mbcrb", "genie")}, _choice_of_b),
    Claim(
        "algorithm-2",
        "When does Algorithm 2 win?",
        {"support": "partial", "methods": ("sbl", "sbl-b", "genie"), "pin": "N:100;methods:sbl,sbl-b"},
        _second_algorithm,
    ),
    Claim(
        "large",
        "Does it hold at N = 1000?",
        {"N": 1000, "trials": 4, "methods": ("gamp", "sbl", "bcrb", "genie")}
        | {"pin": "N:100;methods:gamp,sbl,bcrb,genie"},
        _large,
    ),
    Claim(
        "gamp-gn",
        "What does GAMP do with the Gamma-Normal prior?",
        {"methods": ("gamp", "gamp-gn", "sbl", "mbcrb", "genie")},
        _gamma_normal,
    ),
)
