"""Questions that a committee will ask. Each sets the charts, and is answered from what they then show."""

from sparsedash.charts.bracket import Bracket, Score
from sparsedash.charts.readings import BEHIND, WORSE, Reading, bound_reading, in_db, relative
from sparsedash.experiment.results import Results
from sparsedash.params import spell
from sparsedash.study.claim import Claim


def _number(results: Results, at: float | None) -> int:
    return results.cursor if at is None else [point[results.sweep.axis] for point in results.sweep.points].index(at)


def mse(results: Results, key: str, at: float | None = None) -> Reading:
    """In dB, at a value of the swept setting or at the cursor."""
    return Reading.of(results.series[key][_number(results, at)])


def than(difference: Reading, other: str) -> str:
    """How one MSE stands to another, as far as their bands tell."""
    return relative(difference, other, WORSE)


def _support(blind: Results, aided: Results) -> str:
    low, high = (mse(blind, "sbl", snr) - mse(aided, "sbl", snr) for snr in (0, 20))
    return (
        "Yes: the thesis gives it a larger b on the true support (4.20), as in the pale ghost just behind its curve. "
        f"Blind, it is {than(low, 'that ghost')} at 0 dB SNR and {than(high, 'it')} at 20 dB."
    )


def _bound(results: Results, _: Results) -> str:
    genie = mse(results, "genie")
    return (
        "The BCRB holds, but σ²/tr B does not grow with the number of unknowns, so it lies"
        f" {relative(mse(results, 'bcrb') - genie, 'the genie')}, which no estimator beats. The genie is tight at"
        f" this SNR: GAMP is {relative(mse(results, 'gamp') - genie, 'it')}."
    )


def _better(results: Results, _: Results) -> str:
    bracket = Bracket.at(results, results.cursor)
    assert bracket
    gamp = Score(results, results.sweep.solvers[0], results.cursor)
    return (
        f"At 0 dB SNR, GAMP is {relative(gamp.reading - mse(results, 'genie'), 'the genie')}, but the genie knows the"
        f" support. Without it nothing beats the Bayes limit, so GAMP is {bracket.distance(gamp)}."
    )


def _choice_of_b(results: Results, _: Results) -> str:
    best = min(results.series["sbl"].values(), key=lambda row: row["mse_db"])
    here, wide = (in_db(mse(results, "sbl", b) - mse(results, "mbcrb", b)) for b in (1e-6, 1e-2))
    gap = "the best b here"
    if best["b"] != 1e-6:
        gap = than(mse(results, "sbl", 1e-6) - Reading.of(best), f"{gap}, {spell(best['b'])}")
    return (
        f"For SBL's error, the thesis's 1e-6 is {gap}. Its penalty is {here} there and {wide} at b = 0.01, because the"
        " bound rises faster than the error."
    )


def _second_algorithm(partial: Results, exact: Results) -> str:
    wrong, right = (than(mse(each, "sbl-b") - mse(each, "sbl"), "Algorithm 1") for each in (partial, exact))
    return (
        f"When the assumed support has wrong entries, which it learns to switch off: at 20 dB SNR it is then {wrong}. "
        f"With the exact support, as in the thesis and the pale ghosts behind SBL-b, it is {right}."
    )


def _large(large: Results, small: Results) -> str:
    gamp, sbl = ([mse(each, key) - mse(each, "genie") for each in (large, small)] for key in ("gamp", "sbl"))
    looseness = [mse(each, "genie") - mse(each, "bcrb") for each in (large, small)]
    return (
        f"At 20 dB SNR, GAMP is {relative(gamp[0], 'the genie')} and SBL {relative(sbl[0], 'it')}, against"
        f" {in_db(gamp[1])} and {in_db(sbl[1])} at N = 100 (ghosts). Penalties grow by about"
        f" {in_db(looseness[0] - looseness[1])}, only because the BCRB falls as the total error rises."
    )


def _gamma_normal(results: Results, _: Results) -> str:
    low, high = (mse(results, "gamp-gn", snr) - mse(results, "gamp", snr) for snr in (10, 30))
    versus = than(mse(results, "gamp-gn", 30) - mse(results, "sbl", 30), "SBL")
    return (
        f"It is {than(low, 'GAMP with the true prior')} at 10 dB SNR, and {than(high, 'it')} at 30 dB. With the same b"
        f" and without the support, it is {versus} there, though with a = 1 against SBL's 1e-6."
    )


def _sbl_to_gamp(results: Results, at: float | None = None) -> str:
    return relative(mse(results, "sbl", at) - mse(results, "gamp", at), "GAMP", BEHIND)


def _matrices(many: Results, one: Results) -> str:
    gamp, sbl = (mse(many, key) - mse(one, key) for key in ("gamp", "sbl"))
    return (
        f"Over {many.sweep.settings['matrices']} matrices, at 20 dB SNR, GAMP is"
        f" {relative(mse(many, 'gamp') - mse(many, 'genie'), 'the genie')} and SBL is {_sbl_to_gamp(many)}. GAMP is"
        f" {than(gamp, 'its ghost on one matrix')}, and SBL {than(sbl, 'its own')}."
    )


def _amplitudes(unit: Results, gaussian: Results) -> str:
    gamp = than(mse(unit, "gamp") - mse(gaussian, "gamp"), "its ghost with Gaussian ones")
    floor = unit.sweep.floor and bound_reading(unit, unit.sweep.floor, unit.cursor)
    headroom = f": GAMP is {relative(mse(unit, 'gamp') - floor, 'an oracle who does')}" if floor else ""
    return (
        f"With amplitudes of one size, at 20 dB SNR, GAMP is {gamp}, and SBL is {_sbl_to_gamp(unit)}. The genie is no"
        f" bound here, since it does not know the size{headroom}."
    )


def _wrong_noise(results: Results, _: Results) -> str:
    gamp, sbl = ([mse(results, key, error) - mse(results, key, 0) for error in (-6, 6)] for key in ("gamp", "sbl"))
    return (
        f"Told a variance 6 dB too low, GAMP is {than(gamp[0], 'its error with the true one')}, and SBL"
        f" {than(sbl[0], 'its own')}. Told one 6 dB too high, GAMP is {than(gamp[1], 'that error')}, and SBL"
        f" {than(sbl[1], 'its own')}, so that it is then {_sbl_to_gamp(results, 6)}."
    )


CLAIMS = (
    Claim(
        "better",
        "Could any algorithm do better?",
        {"snr": 0.0, "trials": 500, "methods": ("gamp", "bayes-limit", "genie")},
        _better,
    ),
    Claim(
        "support",
        "Does SBL know the support?",
        {"snr": 0.0, "support": "none", "methods": ("gamp", "sbl", "genie"), "pin": "N:100;methods:sbl"},
        _support,
    ),
    Claim(
        "bound",
        "Is that really a bound? Why so low?",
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
        "What if GAMP takes SBL's kind of prior?",
        {"methods": ("gamp", "gamp-gn", "sbl", "mbcrb", "genie")},
        _gamma_normal,
    ),
    Claim(
        "matrices",
        "Does it hold over many matrices?",
        {"matrices": 10, "methods": ("gamp", "sbl", "genie"), "pin": "N:100;methods:gamp,sbl"},
        _matrices,
    ),
    Claim(
        "amplitudes",
        "Does it hold with other amplitudes?",
        {"amplitudes": "unit", "methods": ("gamp", "sbl", "genie"), "pin": "N:100;methods:gamp,sbl,genie"},
        _amplitudes,
    ),
    Claim(
        "wrong-noise",
        "What if the noise variance is wrong?",
        {"sweep": "noise_error_db", "methods": ("gamp", "sbl", "genie")},
        _wrong_noise,
    ),
)
