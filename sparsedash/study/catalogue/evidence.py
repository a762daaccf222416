"""The charts that show why we depart from the printed thesis. Explore opens each as it does a claim."""

from sparsedash.charts.readings import Reading, in_db, relative
from sparsedash.experiment.results import Results
from sparsedash.study.catalogue.claims import Claim, mse, than


def _variant(key: str, question: str, used: str, lead: str, snr: float = 30, **settings: object) -> Claim:
    """A solver as printed, beside the one in use."""

    def answer(results: Results, _: Results) -> str:
        gap = than(mse(results, key) - mse(results, used), "that of the form used here")
        return f"{lead}. At {snr:g} dB SNR its MSE is {in_db(mse(results, key))}, {gap}."

    return Claim(key, question, {"snr": float(snr), "methods": (key, used, "genie"), **settings}, answer)


def _pinned(key: str, question: str, solver: str, lead: str, snr: float, **settings: object) -> Claim:
    """A setting as printed, over the ghost of the one in use."""

    def answer(results: Results, ghost: Results) -> str:
        gap = than(mse(results, solver) - mse(ghost, solver, snr), "the ghost curve")
        return f"{lead}. At {snr:g} dB SNR that is {gap}."

    shown = {"snr": float(snr), "methods": (solver, "genie"), "pin": f"N:100;methods:{solver}"}
    return Claim(key, question, shown | settings, answer)


def _scale(results: Results, _: Results) -> str:
    gap = mse(results, "gamp") - mse(results, "bcrb")
    return (
        f"With both on one scale, total or per entry, GAMP is {relative(gap, 'the BCRB')}. The gap is"
        f" {in_db(gap - Reading(20, 20, 20))} only if the error is divided by N = 100 and the bound is not."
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
