"""The solvers. To add one, write its file and list it here."""

from sparsedash.registry import by_key
from sparsedash.solvers import (
    ard,
    as_printed,
    auto,
    ep,
    exhaustive,
    gamp,
    gamp_gn,
    gamp_printed,
    gibbs,
    greedy,
    l1,
    sbl,
    sbl_compressible,
    vamp,
)
from sparsedash.solvers.base import Solver

SOLVERS: dict[str, Solver] = by_key(
    (
        gamp.GAMP,
        sbl.SBL,
        sbl.SBL_B,
        gamp_gn.GAMP_GN,
        vamp.VAMP,
        ep.EP,
        auto.AUTO,
        gibbs.GIBBS,
        exhaustive.MMSE,
        exhaustive.L0,
        greedy.MP,
        greedy.OMP,
        l1.BP,
        l1.BPDN,
        l1.LASSO,
        *as_printed.VARIANTS,
        gamp_printed.GAMP_PRINTED,
        sbl_compressible.EM_SBL,
        sbl_compressible.VB_SBL,
        ard.ARD,
    )
)
