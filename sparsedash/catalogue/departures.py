"""Where the product departs from the printed thesis, each with a chart that shows why."""

from dataclasses import dataclass

from sparsedash.catalogue.claims import Claim, mse, than
from sparsedash.experiments.results import Results
from sparsedash.figures.text import db


@dataclass(frozen=True)
class Departure:
    where: str
    printed: str
    used: str
    why: str
    evidence: str
    """An address within the site."""


def _variant(key: str, question: str, used: str, lead: str, snr: float = 30, **settings: object) -> Claim:
    """A solver as printed, beside the one in use."""

    def answer(results: Results, _: Results) -> str:
        gap = than(mse(results, key) - mse(results, used))
        return (
            f"{lead}. At {snr:g} dB SNR its MSE is {db(mse(results, key))} dB, {gap} than that of the form used here."
        )

    return Claim(key, question, {"snr": float(snr), "methods": (key, used, "genie"), **settings}, answer)


def _pinned(key: str, question: str, solver: str, lead: str, snr: float, **settings: object) -> Claim:
    """A setting as printed, over the ghost of the one in use."""

    def answer(results: Results, ghost: Results) -> str:
        return (
            f"{lead}. At {snr:g} dB SNR that is {than(mse(results, solver) - mse(ghost, solver, snr))} than the ghost"
            " curve."
        )

    shown = {"snr": float(snr), "methods": (solver, "genie"), "pin": f"N:100;methods:{solver}"}
    return Claim(key, question, shown | settings, answer)


def _scale(results: Results, _: Results) -> str:
    gap = mse(results, "gamp") - mse(results, "bcrb")
    return (
        f"With both on one scale, total or per entry, GAMP is {db(gap)} dB above the BCRB. The gap is {db(gap - 20)} dB"
        " only if the error is divided by N = 100 and the bound is not."
    )


EVIDENCE = (
    _variant(
        "sbl-printed", "What if σ² is taken as printed?", "sbl", "SBL then trusts the data less as the noise falls"
    ),
    _variant(
        "sbl-start",
        "What if α starts at ã/b?",
        "sbl",
        "That start prunes all but the true support before the first step",
    ),
    _pinned(
        "stop",
        "What if SBL stops at ε = 0.01?",
        "sbl",
        "The listed update then stops well short of its fixed point",
        40,
        update="em",
        tol=0.01,
    ),
    _pinned(
        "stop-2",
        "What if Algorithm 2's squared test is used?",
        "sbl-b",
        "Testing the square against 0.01 stops at a change of 10%",
        40,
        update="em",
        tol=0.1,
    ),
    _variant(
        "sbl-b-printed",
        "What if c̃ = c + 1?",
        "sbl-b",
        "b then follows 1/α, and the prior no longer shrinks anything on the assumed support",
        20,
        support="partial",
        update="em",
        tol=0.01,
    ),
    _variant(
        "gamp-printed", "What if GAMP's mean is π·ν?", "gamp", "The estimate is then a variance, with no sign or phase"
    ),
    _pinned(
        "shape",
        "What if SBL takes a = 1, as its bound does?",
        "sbl",
        "A larger a prunes weak entries harder",
        30,
        a=1.0,
    ),
    Claim(
        "scale",
        "Is GAMP within a few dB of the BCRB?",
        {"scale": "entry", "methods": ("gamp", "bcrb", "genie")},
        _scale,
    ),
)

DEPARTURES = (
    Departure(
        "4.15–16 and both listings",
        "σ²B and σ²ΦAy",
        "B/σ² and ΦAᴴy/σ²",
        "The derivation has the noise precision here. As printed, the error does not fall with the noise.",
        "?claim=sbl-printed",
    ),
    Departure(
        "Both listings",
        "α starts at ã/b̃⁰, with b̃⁰ not defined",
        "α = 1",
        "This gives the thesis's order, GAMP under SBL. Taking b̃⁰ = b hands SBL the genie's answer.",
        "?claim=sbl-start",
    ),
    Departure(
        "Algorithm 1",
        "Stop at ε = 0.01",
        "Run to the fixed point",
        "At high SNR the listed update is still improving when its steps fall under 1%.",
        "?claim=stop",
    ),
    Departure(
        "Algorithm 2",
        "A squared stopping test",
        "The test of Algorithm 1",
        "The squared test stops after a few steps, and the error levels off.",
        "?claim=stop-2",
    ),
    Departure("4.32", "c̃ = c + 1", "c + a", "Equation 4.35 and the listing both have c + a.", "?claim=sbl-b-printed"),
    Departure("4.42", "π·ν", "π·κ", "ν is a variance, and 4.43–44 need the mean κ.", "?claim=gamp-printed"),
    Departure(
        "Table 4.1, N = 100",
        "1M and 50000",
        "10¹⁰ and 500,000",
        "These follow from the table's own formulas.",
        "figures/thesis-table-4.1",
    ),
    Departure(
        "3.15 and the text after Figure 4.3",
        "GAMP is within a few dB of the BCRB",
        "The formula is kept, and the gap shown",
        "The gap is small only if error per entry is set against the bound on the total.",
        "?claim=scale",
    ),
    Departure(
        "Figure 4.3",
        "Algorithm 2 beats Algorithm 1",
        "Both are shown",
        "We find that order when the assumed support has wrong entries, and not when it is exact.",
        "?claim=algorithm-2",
    ),
    Departure(
        "3.9 and 4.19",
        "The bound has a = 1, the solver a = 10⁻⁶",
        "Both are kept, and a is a control",
        "SBL does better with the bound's value.",
        "?claim=shape",
    ),
)
