"""One SVD for every component, every ridge penalty and every row left out."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from hatmatrix.core.linalg import lengths
from hatmatrix.core.model import Path
from hatmatrix.core.problem import Design
from hatmatrix.core.rounding import MAX_SQUARED
from hatmatrix.core.types import Matrix, Vector
from hatmatrix.fast.factors import is_wide, reflect
from hatmatrix.methods.components import leading_svd
from hatmatrix.methods.ridge import effective_df, ridge_coefficients

FEW_ENTRIES = 1000  # with fewer, the plain SVD is as quick
# The plain SVD's errors are relative to the longest column. If another is this
# many times shorter, it keeps only eleven digits.
WILD_UNITS = 1e5
BLOCK = 1024  # rows that stay in the processor's cache
LEAST_ROOM = MAX_SQUARED**-2  # with 1 − h below this, ten digits are not left


def svd(X: Matrix, m: int | None = None) -> tuple[Matrix, Vector, Matrix]:
    """Return the thin X = U·diag(d)·Vᵀ, or its first m terms, in any units."""
    m = min(X.shape) if m is None else m
    if left := left_singular(X, m):
        U, d = left
        return U, d, (U / d).T @ X
    sizes = [size for size in lengths(X).tolist() if size]
    if not sizes or max(sizes) <= WILD_UNITS * min(sizes):
        return leading_svd(X, m)
    # Jacobi's method is slower, but its errors are relative to each column.
    flip = len(X) < X.shape[1]
    d, U, V, work, _, failed = lapack.dgejsv(X.T if flip else X, joba=2, jobr=0)
    if failed:
        raise np.linalg.LinAlgError("The SVD failed. Give X similar units.")
    U, V = (V, U) if flip else (U, V)
    return U[:, :m], d[:m] * (work[0] / work[1]), V.T[:m]


def left_singular(X: Matrix, m: int) -> tuple[Matrix, Vector] | None:
    """Find the first m of U and d from XXᵀ, if that is quicker and safe."""
    if len(X) > X.shape[1] or X.size < FEW_ENTRIES or m == 0:
        return None
    squares, U = np.linalg.eigh(X @ X.T)
    d = np.sqrt(squares[::-1][:m].clip(0))
    is_safe = d[-1] and d[0] / d[-1] < MAX_SQUARED
    return (U[:, ::-1][:, :m].copy(), d) if is_safe else None


class Spectrum:
    """A problem in its `full_rank` form, with X = U·diag(d)·Vᵀ.

    Vᵀ is as large as X. It is None if X is wide and diag(1/d)·UᵀX is accurate,
    since that product is then cheaper to apply than to form.
    """

    def __init__(self, X: Matrix, y: Vector, scale: Vector) -> None:
        self.X, self.y, self.scale = X, y, scale
        left = left_singular(X, len(X)) if is_wide(X) else None
        parts: tuple = (*left, None) if left else svd(X)
        self.U, self.d, self.Vt = parts

    def coefficients(self, lambdas: Vector) -> Matrix:
        """Solve ridge regression, in the units of the unscaled columns."""
        U, d, y, scale = self.U, self.d, self.y, self.scale
        if self.Vt is not None:
            return ridge_coefficients(U, d, self.Vt, y, lambdas) / scale
        # d[0] cancels, but keeps the products within range.
        duals = ridge_coefficients(U, d, (U * (d[0] / d)).T, y, lambdas)
        return duals @ self.X / (scale * d[0])


class RidgePath(Path, kw_only=True):
    """A `Path` that keeps its SVD."""

    svd: Spectrum

    def _df(self) -> Vector:
        return effective_df(self.svd.d, self.grid)

    def left_out_residuals(self, data: Design) -> Matrix:
        """Return √wᵢ·eᵢ/(1 − hᵢ), in row i, with a column for each λ."""
        # Each of eᵢ and 1 − hᵢ is its least-squares value plus what shrinkage
        # adds, so neither is the difference of two nearly equal numbers.
        problem, lambdas = self.training, self.grid
        d, z = self.svd.d, self.svd.y @ self.svd.U
        fits_all = len(d) + problem.intercept == problem.n == len(data.y)
        # If least squares is exact, λ cancels from the ratio, even at λ = 0.
        lost = (1 if fits_all else lambdas) / (d[:, None] ** 2 + lambdas)
        residuals = np.empty((len(data.y), len(lambdas)))
        for rows, u in _row_blocks(self, data):
            e, room, w = u @ (z[:, None] * lost), u**2 @ lost, data.w[rows]
            if not fits_all:
                y = np.sqrt(w) * (data.y[rows] - problem.y_mean)
                e += (y - u @ z)[:, None]
                mean_part = problem.intercept * w / problem.total_weight
                room += (1 - mean_part - np.vecdot(u, u))[:, None]
                for i in np.flatnonzero(room.min(axis=1) < LEAST_ROOM).tolist():
                    e[i] = _refit(data, rows.start + i, lambdas, self.svd.scale)
                    room[i] = 1
            np.divide(e, room, out=residuals[rows])
        return residuals


def _row_blocks(path: RidgePath, data: Design) -> Iterator[tuple]:
    """Yield slices of the rows, and U for those rows themselves, centred."""
    problem, s, U = path.training, path.svd, path.svd.U
    if is_wide(data.X) and len(U) + data.intercept == len(data.y):
        # Undo the reflection by which `quick_problem` centred the rows.
        U = np.vstack([0 * U[: data.intercept], U])
        yield slice(0, None), reflect(U, data.intercept * np.sqrt(data.w))
        return
    W = ((U / s.d).T @ s.X if s.Vt is None else s.Vt).T / s.d / s.scale[:, None]
    centre = (problem.x_mean - data.shift[:-1]) @ W
    for start in range(0, len(data.y), BLOCK):
        rows = slice(start, start + BLOCK)
        u = (data.X[rows] - data.shift[:-1]) @ W - centre
        yield rows, np.multiply(u, np.sqrt(data.w[rows, None]), out=u)


def _refit(data: Design, i: int, lambdas: Vector, scale: Vector) -> Vector:
    """Leave out a row whose leverage is too near 1 for the shortcut."""
    problem = data.take(np.arange(len(data.y)) != i).problem()
    X, y, _ = problem.full_rank(standardize=False)
    coefs = Spectrum(X / scale, y, scale).coefficients(lambdas)
    e = data.y[i] - problem.y_mean - coefs @ (data.X[[i]] - problem.x_mean)[0]
    return np.sqrt(data.w[i]) * e
