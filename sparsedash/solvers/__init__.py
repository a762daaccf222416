"""The solvers. To add one, write its file and list it here."""

from sparsedash.method import by_key
from sparsedash.solvers import gamp, sbl

SOLVERS = by_key(
    (
        gamp.GAMP,
        sbl.SBL,
        sbl.SBL_B,
    )
)
