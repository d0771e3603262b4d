"""Cheaper stand-ins for the R factor, for data that allows them.

A solver needs a small matrix F with FᵀF = AᵀA, where A = [1 X y], and with
zeros below its first entry, so that dropping the first row centres the rest.
"""

from functools import reduce

import numpy as np
from scipy.linalg import blas, lapack

from hatmatrix.core.linalg import compress, lengths, r_factor, subtract_outer
from hatmatrix.core.types import Matrix, Vector

# Inner products square the condition number. Below this, ten digits are left.
MAX_CONDITION = 1e3
FEW_ENTRIES = 5000  # with no more than this, QR is as quick
BLOCK_ENTRIES = 200_000  # this many stay in the processor's cache


def stack(X: Matrix, y: Vector, intercept: bool, shift: Vector) -> Matrix:
    """Return [1 X y], or [X y], with the shift taken from X and y."""
    ones = int(intercept)
    A = np.empty_like(X, shape=(len(y), ones + len(shift)))
    A[:, :ones], A[:, -1] = 1, y - shift[-1]
    np.subtract(X, shift[:-1], out=A[:, ones:-1])
    return A


def quick_compress(
    X: Matrix, y: Vector, intercept: bool, shift: Vector
) -> Matrix:
    """Shift X and y, and `compress` them by the cheapest route that is safe."""
    n, p = X.shape
    if n <= 2 * p or n * p <= FEW_ENTRIES:
        return quick_factor(stack(X, y, intercept, shift))
    step = max(2 * p, BLOCK_ENTRIES // p)
    blocks = (
        stack(X[i : i + step], y[i : i + step], intercept, shift)
        for i in range(0, n, step)
    )
    G = reduce(np.add, (A.T @ A for A in blocks))
    if (R := safe_cholesky(G, G.diagonal())) is not None:
        return R
    return shift_and_compress(X, y, intercept, shift)


def shift_and_compress(
    X: Matrix, y: Vector, intercept: bool, shift: Vector
) -> Matrix:
    """Do the same by QR, whatever the data."""
    return compress(X - shift[:-1], y - shift[-1], intercept)


def quick_factor(A: Matrix) -> Matrix:
    """Do the job of `r_factor`, but only `reflect` a very wide A, in place."""
    n, k = A.shape
    if is_very_wide(n, k):
        return reflect(A)  # wide.restore_rows relies on this
    if is_worth_squaring(n, k):
        G = A.T @ A
        if (R := safe_cholesky(G, G.diagonal())) is not None:
            return R
    return r_factor(A)


def is_worth_squaring(n: int, k: int) -> bool:
    """Tell whether inner products would be quicker than QR at this shape."""
    return n > k > 30


def is_very_wide(n: int, k: int) -> bool:
    """Tell whether a triangle would be too little smaller to be worthwhile."""
    return k > 2 * n


def reflect(A: Matrix) -> Matrix:
    """Take only the first step of Householder's factorisation, in place."""
    v = A[:, 0].copy()
    pivot = -np.copysign(np.linalg.norm(v), v[0])
    if pivot == 0:
        return A
    v[0] -= pivot
    v /= np.linalg.norm(v)
    subtract_outer(A, 2 * v, v @ A)
    A[0, 0], A[1:, 0] = pivot, 0
    return A


def safe_cholesky(G: Matrix, squares: Vector) -> Matrix | None:
    """Factor G = RᵀR, unless that would magnify G's rounding errors too much.

    Those are relative to ``squares``: G's diagonal, or what that was before
    anything was subtracted from it.
    """
    R, failed = lapack.dpotrf(G.T)
    if failed:
        return None
    # The size of R⁻¹, once the columns have been given length 1.
    inflation = lengths(lapack.dtrtri(R)[0].T) * np.sqrt(squares)
    return R if blas.dnrm2(inflation) < MAX_CONDITION else None
