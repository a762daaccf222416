"""SBL's S and Q from inside a kernel, which cannot call `linalg/gaussian_posterior.py`.

Numba's own linear algebra lacks the routines for symmetric and triangular matrices, and would take three times as
long. So SciPy's are linked in by name, which unlike a pointer can be kept in Numba's cache.
"""

import math
from typing import Any

import numpy as np
from llvmlite.binding import add_symbol
from numba import types
from numba.extending import get_cython_function_address

from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array
from sparsedash.solvers.compiled.products import energy


def _routine(library: str, name: str, arguments: int) -> Any:
    add_symbol(f"sparsedash_{name}", get_cython_function_address(f"scipy.linalg.cython_{library}", name))
    return types.ExternalFunction(f"sparsedash_{name}", types.void(*[types.voidptr] * arguments))


_dsyrk, _zherk = _routine("blas", "dsyrk", 10), _routine("blas", "zherk", 10)
_dpotrf, _zpotrf = _routine("lapack", "dpotrf", 5), _routine("lapack", "zpotrf", 5)
_dtrtri, _ztrtri = _routine("lapack", "dtrtri", 6), _routine("lapack", "ztrtri", 6)
_dtrmm, _ztrmm = _routine("blas", "dtrmm", 11), _routine("blas", "ztrmm", 11)
_LOWER, _LEFT, _NO = (np.array([ord(letter)], np.uint8) for letter in "LLN")
_ONE = np.ones(1, complex)


@part
def _whiten(scaled: Array, C: Array, vectors: Array) -> bool:
    """Add the outer products of the rows of `scaled` to C, and multiply each vector by L⁻¹, where C = LLᴴ.

    Fortran takes every argument by address, and sees the rows of these arrays as columns. False if there is no L.
    """
    numbers = np.empty(4, np.int32)
    numbers[0], numbers[1], numbers[2] = len(C), len(scaled), len(vectors)
    size, terms, count, failed = numbers.ctypes, numbers[1:].ctypes, numbers[2:].ctypes, numbers[3:].ctypes
    lower, left, no, one, root = _LOWER.ctypes, _LEFT.ctypes, _NO.ctypes, _ONE.ctypes, C.ctypes
    if np.iscomplexobj(C):
        _zherk(lower, no, size, terms, one, scaled.ctypes, size, one, root, size)
        _zpotrf(lower, size, root, size, failed)
        is_factored = numbers[3] == 0
        _ztrtri(lower, no, size, root, size, failed)
        _ztrmm(left, lower, no, no, size, count, one, root, size, vectors.ctypes, size)
    else:
        _dsyrk(lower, no, size, terms, one, scaled.ctypes, size, one, root, size)
        _dpotrf(lower, size, root, size, failed)
        is_factored = numbers[3] == 0
        _dtrtri(lower, no, size, root, size, failed)
        _dtrmm(left, lower, no, no, size, count, one, root, size, vectors.ctypes, size)
    return bool(is_factored)


@part
def project(columns: Array, y: Array, noise_var: float, gamma: Array, S: Array, Q: Array) -> None:
    """S_i = a_iᴴC⁻¹a_i and Q_ti = a_iᴴC⁻¹y_t, where C = σ²I + A·diag(γ)·Aᴴ. NaN if C cannot be factored.

    The columns of A are the rows of `columns`.
    """
    (N, M), T = columns.shape, len(y)
    scaled, vectors = np.empty((N, M), columns.dtype), np.empty((N + T, M), columns.dtype)
    # With real and imaginary parts side by side, these loops are vectorised.
    parts, scaled_parts, vector_parts = columns.view(np.float64), scaled.view(np.float64), vectors.view(np.float64)
    for i in range(N):
        deviation = math.sqrt(gamma[i])
        for m in range(parts.shape[1]):
            scaled_parts[i, m], vector_parts[i, m] = deviation * parts[i, m], parts[i, m]
    C = np.zeros((M, M), columns.dtype)
    for m in range(M):
        C[m, m] = noise_var
        for t in range(T):
            vectors[N + t, m] = y[t, m]
    if not _whiten(scaled, C, vectors):
        S[:], Q[:] = np.nan, np.nan
        return
    for i in range(N):
        S[i] = energy(vector_parts[i : i + 1])
    for t in range(T):
        for m in range(M):
            vectors[N + t, m] = vectors[N + t, m].conjugate()
        np.dot(vectors[:N], vectors[N + t], Q[t])
        for i in range(N):
            Q[t, i] = Q[t, i].conjugate()
