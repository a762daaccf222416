"""The bounds. To add one, write its file and list it here."""

from sparsedash.bounds import bcrb, known_support, misspecified
from sparsedash.method import by_key

BOUNDS = by_key(
    (
        bcrb.BCRB,
        misspecified.MBCRB,
        known_support.GENIE,
    )
)
