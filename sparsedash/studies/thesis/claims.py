"""The answers to the study's claims. Each takes the results at the claim's settings, and those of its pin."""

from sparsedash.charts.bracket import Bracket, Score
from sparsedash.charts.readings import BEHIND, WORSE, Reading, bound_reading, in_db, relative
from sparsedash.experiment.results import Results
from sparsedash.params import spell
from sparsedash.study.views.pinned import Answer


def _number(results: Results, at: float | None) -> int:
    return results.cursor if at is None else [point[results.sweep.axis] for point in results.sweep.points].index(at)


def mse(results: Results, key: str, at: float | None = None) -> Reading:
    """In dB, at a value of the swept setting or at the cursor."""
    return Reading.of(results.series[key][_number(results, at)])


def than(difference: Reading, other: str) -> str:
    """How one MSE stands to another, as far as their bands tell."""
    return relative(difference, other, WORSE)


def support(blind: Results, aided: Results) -> str:
    low, high = (mse(blind, "sbl", snr) - mse(aided, "sbl", snr) for snr in (0, 20))
    return (
        "Yes: the thesis gives it a larger b on the true support (4.20), as in the pale ghost just behind its curve. "
        f"Blind, it is {than(low, 'that ghost')} at 0 dB SNR and {than(high, 'it')} at 20 dB."
    )


def bound(results: Results, _: Results) -> str:
    genie = mse(results, "genie")
    return (
        "The BCRB holds, but σ²/tr B does not grow with the number of unknowns, so it lies"
        f" {relative(mse(results, 'bcrb') - genie, 'the genie')}, which no estimator beats. The genie is tight at"
        f" this SNR: GAMP is {relative(mse(results, 'gamp') - genie, 'it')}."
    )


def better(results: Results, _: Results) -> str:
    bracket = Bracket.at(results, results.cursor)
    assert bracket
    gamp = Score(results, results.sweep.solvers[0], results.cursor)
    return (
        f"At 0 dB SNR, GAMP is {relative(gamp.reading - mse(results, 'genie'), 'the genie')}, but the genie knows the"
        f" support. Without it nothing beats the Bayes limit, so GAMP is {bracket.distance(gamp)}."
    )


def choice_of_b(results: Results, _: Results) -> str:
    best = min(results.series["sbl"].values(), key=lambda row: row["mse_db"])
    here, wide = (in_db(mse(results, "sbl", b) - mse(results, "mbcrb", b)) for b in (1e-6, 1e-2))
    gap = "the best b here"
    if best["b"] != 1e-6:
        gap = than(mse(results, "sbl", 1e-6) - Reading.of(best), f"{gap}, {spell(best['b'])}")
    return (
        f"For SBL's error, the thesis's 1e-6 is {gap}. Its penalty is {here} there and {wide} at b = 0.01, because the"
        " bound rises faster than the error."
    )


def second_algorithm(partial: Results, exact: Results) -> str:
    wrong, right = (than(mse(each, "sbl-b") - mse(each, "sbl"), "Algorithm 1") for each in (partial, exact))
    return (
        f"When the assumed support has wrong entries, which it learns to switch off: at 20 dB SNR it is then {wrong}. "
        f"With the exact support, as in the thesis and the pale ghosts behind SBL-b, it is {right}."
    )


def large(large: Results, small: Results) -> str:
    gamp, sbl = ([mse(each, key) - mse(each, "genie") for each in (large, small)] for key in ("gamp", "sbl"))
    looseness = [mse(each, "genie") - mse(each, "bcrb") for each in (large, small)]
    return (
        f"At 20 dB SNR, GAMP is {relative(gamp[0], 'the genie')} and SBL {relative(sbl[0], 'it')}, against"
        f" {in_db(gamp[1])} and {in_db(sbl[1])} at N = 100 (ghosts). Penalties grow by about"
        f" {in_db(looseness[0] - looseness[1])}, only because the BCRB falls as the total error rises."
    )


def gamma_normal(results: Results, _: Results) -> str:
    low, high = (mse(results, "gamp-gn", snr) - mse(results, "gamp", snr) for snr in (10, 30))
    versus = than(mse(results, "gamp-gn", 30) - mse(results, "sbl", 30), "SBL")
    return (
        f"It is {than(low, 'GAMP with the true prior')} at 10 dB SNR, and {than(high, 'it')} at 30 dB. With the same b"
        f" and without the support, it is {versus} there, though with a = 1 against SBL's 1e-6."
    )


def _sbl_to_gamp(results: Results, at: float | None = None) -> str:
    return relative(mse(results, "sbl", at) - mse(results, "gamp", at), "GAMP", BEHIND)


def matrices(many: Results, one: Results) -> str:
    gamp, sbl = (mse(many, key) - mse(one, key) for key in ("gamp", "sbl"))
    return (
        f"Over {many.sweep.settings['matrices']} matrices, at 20 dB SNR, GAMP is"
        f" {relative(mse(many, 'gamp') - mse(many, 'genie'), 'the genie')} and SBL is {_sbl_to_gamp(many)}. GAMP is"
        f" {than(gamp, 'its ghost on one matrix')}, and SBL {than(sbl, 'its own')}."
    )


def amplitudes(unit: Results, gaussian: Results) -> str:
    gamp = than(mse(unit, "gamp") - mse(gaussian, "gamp"), "its ghost with Gaussian ones")
    floor = unit.sweep.floor and bound_reading(unit, unit.sweep.floor, unit.cursor)
    headroom = f": GAMP is {relative(mse(unit, 'gamp') - floor, 'an oracle who does')}" if floor else ""
    return (
        f"With amplitudes of one size, at 20 dB SNR, GAMP is {gamp}, and SBL is {_sbl_to_gamp(unit)}. The genie is no"
        f" bound here, since it does not know the size{headroom}."
    )


def wrong_noise(results: Results, _: Results) -> str:
    gamp, sbl = ([mse(results, key, error) - mse(results, key, 0) for error in (-6, 6)] for key in ("gamp", "sbl"))
    return (
        f"Told a variance 6 dB too low, GAMP is {than(gamp[0], 'its error with the true one')}, and SBL"
        f" {than(sbl[0], 'its own')}. Told one 6 dB too high, GAMP is {than(gamp[1], 'that error')}, and SBL"
        f" {than(sbl[1], 'its own')}, so that it is then {_sbl_to_gamp(results, 6)}."
    )


def _variant(key: str, used: str, lead: str) -> Answer:
    """A solver as printed, beside the one in use."""

    def answer(results: Results, _: Results) -> str:
        gap = than(mse(results, key) - mse(results, used), "that of the form used here")
        return f"{lead}. At {results.sweep.settings['snr']:g} dB SNR its MSE is {in_db(mse(results, key))}, {gap}."

    return answer


def _pinned(solver: str, lead: str) -> Answer:
    """A setting as printed, over the ghost of the one in use."""

    def answer(results: Results, ghost: Results) -> str:
        snr = results.sweep.settings["snr"]
        gap = than(mse(results, solver) - mse(ghost, solver, snr), "the ghost curve")
        return f"{lead}. At {snr:g} dB SNR that is {gap}."

    return answer


sbl_printed = _variant("sbl-printed", "sbl", "SBL then trusts the data less as the noise falls")
sbl_start = _variant("sbl-start", "sbl", "That start prunes all but the true support before the first step")
stop = _pinned("sbl", "The listed update then stops well short of its fixed point")
squared_stop = _pinned("sbl-b", "Testing the square against 0.01 stops at a change of 10%")
sbl_b_printed = _variant(
    "sbl-b-printed", "sbl-b", "b then follows 1/α, and the prior no longer shrinks anything on the assumed support"
)
gamp_printed = _variant("gamp-printed", "gamp", "The estimate is then a variance, with no sign or phase")
shape = _pinned("sbl", "A larger a prunes weak entries harder")


def scale(results: Results, _: Results) -> str:
    gap = mse(results, "gamp") - mse(results, "bcrb")
    return (
        f"With both on one scale, total or per entry, GAMP is {relative(gap, 'the BCRB')}. The gap is"
        f" {in_db(gap - Reading(20, 20, 20))} only if the error is divided by N = 100 and the bound is not."
    )
