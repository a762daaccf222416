"""The views that a block can name as its `kind`, and how their options are read."""

from collections.abc import Callable, Mapping
from typing import Any

from sparsedash.charts.diagram import Block
from sparsedash.experiment.settings import parameters
from sparsedash.params import Parameter, parse_values
from sparsedash.study.views import estimation, printed, priors, sizes, slides, sweeps
from sparsedash.study.views.base import View
from sparsedash.study.views.diagram import Diagram
from sparsedash.study.views.hard_phase import HardPhase
from sparsedash.study.views.one_draw import OneDraw, Picture

KINDS: dict[str, type[View]] = {
    "curves": sweeps.Curves,
    "lesson-curves": sweeps.LessonCurves,
    "uncovered-curves": sweeps.UncoveredCurves,
    "penalty-groups": sweeps.PenaltyGroups,
    "hard-phase": HardPhase,
    "picture": Picture,
    "one-draw": OneDraw,
    "diagram": Diagram,
    "costs": estimation.Costs,
    "bias-variance": estimation.BiasVariance,
    "four-bounds": estimation.FourBounds,
    "sparse-draws": priors.SparseDraws,
    "densities": priors.Densities,
    "operation-table": sizes.OperationTable,
    "operation-curves": sizes.OperationCurves,
    "gain-loss-by-size": sizes.GainLossBySize,
    "decay": slides.Decay,
    "slide-curves": slides.SlideCurves,
    "printed-table": slides.PrintedTable,
    "random-precision": printed.RandomPrecision,
    "gamma-block": printed.GammaBlock,
    "random-noise": printed.RandomNoise,
    "zero-blocks": printed.ZeroBlocks,
    "cusp": printed.Cusp,
    "variance": printed.Variance,
    "rank": printed.Rank,
    "row-name": printed.RowName,
}


def option_readers(known: Mapping[str, Parameter], swept: str | None) -> dict[str, Callable[[Any], Any]]:
    """For each option that is a list, what reads one item. `known` are the view's parameters."""

    def cell(item: Any) -> slides.Printed:
        return slides.Printed(**item | {"at": parse_values(item["at"], parameters())})

    def pair(item: Any) -> tuple[float, float]:
        a, b = item
        return known["a"].parse(a), known["b"].parse(b)

    return {
        "values": lambda item: known[swept or "snr"].parse(item),
        "variants": lambda item: parse_values(item, known),
        "pairs": pair,
        "blocks": lambda item: Block(**item | {"feeds": tuple(item.get("feeds", ()))}),
        "cells": cell,
        "row": cell,
    }
