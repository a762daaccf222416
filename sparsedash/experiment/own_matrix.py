"""Makes the matrix source of a sweep from a user's array."""

from typing import Any

from sparsedash.model.matrices import OwnMatrix
from sparsedash.params import N


def own_matrix(raw: Any) -> OwnMatrix:
    from sparsedash.recovery import checked_matrix  # Other sweeps need none of that layer.

    A = checked_matrix(raw)
    if max(A.shape) > N.limits[1] or A.shape[1] < N.limits[0]:
        raise ValueError(
            f"A may have up to {N.limits[1]} rows and 2 to {N.limits[1]} columns, but is {A.shape[0]}×{A.shape[1]}"
        )
    if not A.any():
        raise ValueError("A is all zeros")
    return OwnMatrix.of(A)
