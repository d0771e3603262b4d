"""Factorisations of a matrix, and the rank that its R factor reveals."""

from functools import lru_cache

import numpy as np
from scipy.linalg import blas, lapack, solve_triangular

from hatmatrix.core.types import EPS, Indices, Matrix, Vector


def lengths(X: Matrix) -> Vector:
    """Return the length of each column."""
    return np.sqrt(np.einsum("ij,ij->j", X, X))


def orthogonalise(x: Vector, Q: Matrix) -> tuple[Vector, Vector]:
    """Split x into a remainder and its coordinates on Q's orthonormal rows."""
    first = Q.dot(x)  # on short vectors, dot takes half the time of @
    z = x - first.dot(Q)
    second = Q.dot(z)  # a second pass removes the first's rounding
    return z - second.dot(Q), first + second


def subtract_outer(A: Matrix, u: Vector, v: Vector) -> None:
    """Subtract uvᵀ from a contiguous A, with no temporary copy."""
    if A.size and A.flags.f_contiguous:
        blas.dger(-1, u, v, a=A, overwrite_a=True)
    elif A.size:
        blas.dger(-1, v, u, a=A.T, overwrite_a=True)


def r_factor(A: Matrix, overwrite: bool = False) -> Matrix:
    """Return R of A = QR, by Householder reflections, without forming Q."""
    k = min(A.shape)
    if k == 0:
        return A[:k]
    return _upper(_householder(A, overwrite)[0][:k])


def thin_qr(A: Matrix) -> tuple[Matrix, Matrix]:
    """Return Q and R, for an A that is neither wide nor empty."""
    (n, k), (packed, panels) = A.shape, _householder(A, overwrite=False)
    Q = lapack.dgemqrt(packed, panels, np.eye(n, k, order="F"))[0]
    return Q, _upper(packed[:k])


def _householder(A: Matrix, overwrite: bool) -> tuple[Matrix, Matrix]:
    # dgeqrt is recursive, and on tall matrices far faster than numpy's qr.
    k = min(A.shape)
    panel = min(k, 8 if k < 64 else 16 if k < 256 else 32)
    return lapack.dgeqrt(panel, A, overwrite)[:2]


def _upper(A: Matrix) -> Matrix:
    R = A.copy()
    R[:, : len(R)][_below_diagonal(len(R))] = 0
    return R


@lru_cache(maxsize=16)
def _below_diagonal(k: int) -> np.ndarray:
    return np.tri(k, k, -1, dtype=bool)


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


def svd(X: Matrix, m: int | None = None) -> tuple[Matrix, Vector, Matrix]:
    """Return the thin X = U·diag(d)·Vᵀ, or its first m terms, as U, d and Vᵀ.

    Small singular values stay accurate when the columns' units differ wildly.
    """
    if left := left_singular(X, m):
        U, d = left
        return U, d, (U / d).T @ X
    U, d, Vt = _direct_svd(X)
    return U[:, :m], d[:m], Vt[:m]


def left_singular(
    X: Matrix, m: int | None = None
) -> tuple[Matrix, Vector] | None:
    """Find U and d from XXᵀ, if that is quicker and leaves eleven digits."""
    if len(X) > X.shape[1] or X.size < 1000:
        return None
    squares, U = np.linalg.eigh(X @ X.T)
    wanted = squares[::-1][:m]
    if not (wanted > 1e-5 * squares[-1]).all():
        return None
    return U[:, ::-1][:, :m].copy(), np.sqrt(wanted)


def _direct_svd(X: Matrix) -> tuple[Matrix, Vector, Matrix]:
    sizes = [size for size in lengths(X).tolist() if size]
    if not sizes or max(sizes) <= 1e5 * min(sizes):
        return np.linalg.svd(X, full_matrices=False)
    # Jacobi's method is slower, but its errors are relative to each column.
    wide = len(X) < X.shape[1]
    d, U, V, work, _, failed = lapack.dgejsv(X.T if wide else X, joba=2, jobr=0)
    if failed:
        raise np.linalg.LinAlgError(
            "The SVD did not converge. Put the columns in similar units."
        )
    d *= work[0] / work[1]
    return (V, d, U.T) if wide else (U, d, V.T)


def invert_triangle(R: Matrix) -> Matrix:
    """Invert an upper triangular matrix that has no zero on its diagonal."""
    return lapack.dtrtri(R)[0] if len(R) else R


def independent_columns(R: Matrix, noise: Vector) -> Indices:
    """Find the columns of R that earlier ones do not explain.

    R is triangular, unless it is wide.

    Column j is known only to within ``noise[j]``. So if it is a combination
    Σ cₖ·(column k), rounding alone can leave a remainder as long as
    noise[j] + Σ |cₖ|·noise[k], and only a longer one is evidence of anything.
    """
    n, kept = len(R), np.arange(R.shape[1])
    if len(kept) > n:
        if _is_invertible(R[:, :n], noise[:n]):
            return kept[:n]  # these span everything
        R = r_factor(R)
    while (k := _leading_rank(R, noise[kept])) < len(kept):
        c = solve_triangular(R[:k, :k], R[:k, k:]) if k else R[:0]
        rounding = noise[kept[k:]] + noise[kept[:k]] @ abs(c)
        stays = np.ones(len(kept), dtype=bool)
        stays[k:] = np.linalg.norm(R[k:, k:], axis=0) > rounding
        stays[k] = False
        kept, R = kept[stays], r_factor(R[:, stays])
    return kept


def _is_invertible(A: Matrix, noise: Vector) -> bool:
    """Tell whether square A's columns are independent, quickly if they are."""
    n = len(A)
    if noise.all():
        # In units of the noise, a smallest singular value above √n passes the
        # test. The margin's second term covers the rounding error of G.
        B = A / noise
        G = B.T @ B
        G.flat[:: n + 1] -= n * (1 + 4 * EPS * G.trace())
        if not lapack.dpotrf(G.T, overwrite_a=1, clean=0)[1]:
            return True
    return _leading_rank(r_factor(A), noise) == n


def _leading_rank(R: Matrix, noise: Vector) -> int:
    """Count the columns before the first one that is redundant."""
    pivots = abs(R.diagonal())
    k = count_leading(pivots > noise[: len(pivots)])
    # Column j of the inverse is (-c, 1) / pivot, so this is that same test.
    with np.errstate(over="ignore", invalid="ignore"):
        return count_leading(noise[:k] @ abs(invert_triangle(R[:k, :k])) < 1)


def count_leading(passes: np.ndarray) -> int:
    """Count the entries before the first that is False."""
    return [*passes.tolist(), False].index(False)
