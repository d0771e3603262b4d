"""The QR factorisation, and the triangles that come from it."""

import numpy as np
from scipy.linalg import blas, lapack

from hatmatrix.core.types import Mask, Matrix, Vector

norm = blas.dnrm2  # a vector's length, with no overflow in its squares


def lengths(X: Matrix) -> Vector:
    """Return the length of each column."""
    is_dense = isinstance(X, np.ndarray)
    return np.sqrt(np.einsum("ij,ij->j", X, X) if is_dense else (X * X).sum(0))


def orthogonalise(x: Vector, Q: Matrix) -> tuple[Vector, Vector]:
    """Split x into a remainder and its coordinates on Q's orthonormal rows."""
    first = Q.dot(x)  # on short vectors, dot takes half the time of @
    z = x - first.dot(Q)
    second = Q.dot(z)  # a second pass removes the first's rounding
    return z - second.dot(Q), first + second


def subtract_outer(A: Matrix, u: Vector, v: Vector) -> None:
    """Subtract uvᵀ from a contiguous A, with no temporary copy."""
    u, v, A = (u, v, A) if A.flags.f_contiguous else (v, u, A.T)
    if A.size:
        blas.dger(-1, u, v, a=A, overwrite_a=True)


def r_factor(A: Matrix, overwrite: bool = False) -> Matrix:
    """Return R of A = QR, by Householder reflections, without forming Q."""
    k = min(A.shape)
    if k == 0 or (k > 64 and not (A[-1, 0] or np.tril(A, -1).any())):
        return A[:k]  # it is triangular already
    # dgeqrt is recursive, and on tall matrices far faster than numpy's qr.
    panel = min(k, 8 if k < 64 else 16 if k < 256 else max(32, k // 32))
    above = np.arange(k)[:, None] <= np.arange(A.shape[1])  # quicker than triu
    return np.where(above, lapack.dgeqrt(panel, A, overwrite)[0][:k], 0.0)


def triangulate(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Factor [X y] = Q[R c], so that ‖y − Xβ‖ = ‖c − Rβ‖ for every β."""
    T = r_factor(np.column_stack([X, y]))
    return T[:, :-1], T[:, -1]


def compress(X: Matrix, y: Vector, intercept: bool) -> Matrix:
    """Return the R factor of [1 X y], or of [X y], a block of rows at a time.

    The factor of the rows so far stands in for those rows in the next block,
    so the work stays in the processor's cache however tall X is.
    """
    ones = int(intercept)
    width = ones + X.shape[1] + 1
    step = max(32 * width, 100_000 // width)
    R = np.empty((0, width))
    for start in range(0, len(X), step):
        rows, k = slice(start, start + step), len(R)
        block = np.empty((k + len(y[rows]), width), order="F")
        block[:k] = R
        block[k:, :ones] = 1
        block[k:, ones:-1] = X[rows]
        block[k:, -1] = y[rows]
        R = r_factor(block, overwrite=True)
    return R


def invert_triangle(R: Matrix) -> Matrix:
    """Invert an upper triangular matrix that has no zero on its diagonal."""
    return lapack.dtrtri(R)[0] if len(R) else R


def condition(R: Matrix) -> float:
    """Estimate the condition number of a triangle with columns of length 1."""
    reciprocal = lapack.dpocon(R / lengths(R), 1)[0] if len(R) else 1
    return reciprocal**-0.5 if reciprocal else np.inf


def count_leading(passes: Mask) -> int:
    """Count the entries before the first that is False."""
    return [*passes.tolist(), False].index(False)
