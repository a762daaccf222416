"""The bounds. To add one, write its file and list it here."""

from sparsedash.bounds import bcrb, compressible, known_support, misspecified, state_evolution
from sparsedash.method import by_key

BOUNDS = by_key(
    (
        bcrb.BCRB,
        misspecified.MBCRB,
        misspecified.MCRB,
        known_support.CRB,
        known_support.GENIE,
        state_evolution.STATE_EVOLUTION,
        *compressible.NINE,
    )
)
