"""Guided lessons: a question, one slider, and an answer that stays hidden until it is asked for."""

from collections.abc import Callable
from dataclasses import replace

from sparsedash import params
from sparsedash.params import Number, Values
from sparsedash.study.lesson import Lesson
from sparsedash.study.views.base import View
from sparsedash.study.views.hard_phase import HardPhase, hard_phase_answer
from sparsedash.study.views.one_draw import STEP, OneDraw
from sparsedash.study.views.sweeps import LessonCurves, UncoveredCurves


def _lesson(
    key: str,
    question: str,
    task: str,
    kind: type[View],
    slider: Number,
    answer: str | Callable[[Values], str],
    settings: Values,
) -> Lesson:
    return Lesson(
        key,
        "Lesson",
        question,
        kind,
        task,
        assumed=settings,
        controls=(slider.name,),
        explore={"view": "draw"} if kind is OneDraw else {},
        slider=slider,
        explanation=answer,
    )


LESSONS = (
    _lesson(
        "spikes",
        "How can 50 measurements find 100 unknowns?",
        "The rings are the five true spikes. Step through the iterations, and watch the error bars of the other"
        " entries.",
        OneDraw,
        replace(STEP, limits=(1, STEP.default)),
        "Only five entries are nonzero. Each step finds more entries too small to matter and pins them to zero, which "
        "leaves all 50 measurements to estimate the few that remain.",
        {"step": 1},
    ),
    _lesson(
        "noise",
        "What does 10 dB more SNR buy?",
        "Move the SNR from 20 to 30 dB, and from −10 to 0 dB. Why might the two steps differ?",
        LessonCurves,
        replace(params.SNR, step=5),
        "At high SNR, 10 dB less error: GAMP has found the support, and its error is proportional to the noise. At low "
        "SNR it buys less, because spikes hide in the noise and GAMP does little better than answering zero.",
        {"methods": ("gamp", "sbl", "genie")},
    ),
    _lesson(
        "measurements",
        "How few measurements are enough?",
        "There are 100 unknowns and 10 spikes. Guess where GAMP will fail, then lower M to uncover its curve.",
        UncoveredCurves,
        replace(params.M, page_limits=(10, 100), step=10),
        "About three for each spike. The genie, who knows where the spikes are, gets by with far fewer; the extra "
        "measurements pay for finding the support, and without them recovery fails abruptly.",
        {"sweep": "M", "N": 100, "M": 60, "L": 10, "snr": 30.0, "methods": ("gamp", "omp", "genie")},
    ),
    _lesson(
        "hard",
        "If recovery is possible, can it be done fast?",
        "There are 500 unknowns and 50 measurements. Add spikes until GAMP fails. Does the best estimator fail too?",
        HardPhase,
        replace(params.L, page_limits=(10, 50), step=4),
        hard_phase_answer,
        {"sweep": "L", "N": 500, "M": 50, "L": 10, "snr": 40.0, "trials": 40, "methods": HardPhase.methods},
    ),
    _lesson(
        "prior",
        "What does a wrong prior cost?",
        "GAMP knows how x is drawn, and SBL assumes another prior with rate b. Look for a b at which SBL catches up.",
        LessonCurves,
        replace(params.B, step=1),
        "About 5 dB at best: SBL catches up at no b. With a large b, it stops preferring sparse answers. With a small"
        " one it still keeps entries that only fit the noise. That part comes from the prior's other parameter,"
        " a = 1e−6: with a = 1 most of the gap closes.",
        {"sweep": "b", "b": 1e-2, "methods": ("gamp", "sbl", "genie")},
    ),
    _lesson(
        "tails",
        "Must a signal be exactly sparse?",
        "No entry here is zero, and the power is fixed. Lower ν, which makes the tails heavier.",
        LessonCurves,
        replace(params.NU, page_limits=(2.25, 6), step=0.25),
        "No. As ν falls, a few entries take most of the power, and recovering those removes most of the error. The "
        "rest act as more noise, so the error stays above zero at any SNR.",
        {"model": "compressible", "sweep": "nu", "nu": 6.0, "snr": 40.0, "methods": ("vb-sbl", "marginal-crb-x")},
    ),
)
