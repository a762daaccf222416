"""BPDN by spgl1, which the tests and the benchmarks both compare with."""

from scipy.sparse.linalg import aslinearoperator
from spgl1 import spg_bpdn


def spgl1_bpdn(A, y, allowed, **options):
    operator = aslinearoperator(A)
    # spgl1 calls np.isreal on the operator, and the newest NumPy and SciPy then need it to have this attribute.
    operator.imag = A[:1, :1].imag
    return spg_bpdn(operator, y, allowed, iscomplex=A.dtype.kind == "c", **options)[0]
