"""The bounds. To add one, write its file and list it here."""

from sparsedash.bounds import (
    bayes_limit,
    bcrb,
    compressible,
    known_support,
    misspecified,
    oracle,
    replica,
    state_evolution,
)
from sparsedash.bounds.base import Bound
from sparsedash.registry import by_key

BOUNDS: dict[str, Bound] = by_key(
    (
        bayes_limit.BAYES_LIMIT,
        bcrb.BCRB,
        misspecified.MBCRB,
        misspecified.MCRB,
        known_support.CRB,
        known_support.GENIE,
        oracle.ORACLE,
        state_evolution.STATE_EVOLUTION,
        replica.REPLICA,
        *compressible.NINE,
    )
)
