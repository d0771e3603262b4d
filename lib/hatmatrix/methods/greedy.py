"""Forward and backward selection, one column at a time.

Both are Gram-Schmidt with a choice of which column to take next. Forward
selection runs it on the columns of X, and takes the one that explains most of
y. Backward selection runs it on the rows of R⁻¹, and takes the one that
explains least.
"""

import numpy as np
from scipy.linalg import solve_triangular

from hatmatrix.core.arguments import read_count
from hatmatrix.core.design import design
from hatmatrix.core.linalg import (
    independent_columns,
    invert_triangle,
    lengths,
    r_factor,
    subtract_outer,
)
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector

MOST, LEAST = 1, -1
# Working from inner products loses as many digits as the largest variance
# inflation factor has. Below this limit, about ten are left.
MAX_INFLATION = 1e6


def forward_coefficients(
    X: Matrix, y: Vector, noise: Vector, size: int
) -> Matrix:
    """Add the column that lowers RSS most, up to size independent ones."""
    if _well_conditioned(X, noise):
        order = cholesky_order(X, y, MOST)[:size]
    else:
        order = gram_schmidt_order(X, y, noise, MOST, size)
    return nested_fits(X, y, order)


def backward_coefficients(X: Matrix, y: Vector, noise: Vector) -> Matrix:
    """Drop the column that raises RSS least, redundant ones first."""
    kept = independent_columns(X, noise)
    R, c = triangle(X[:, kept], y)
    # Row j of R⁻¹ points along the part of column j that the others miss.
    W = invert_triangle(R).T
    if _well_conditioned(R, noise[kept]):
        order = cholesky_order(W, c, LEAST)
    else:
        order = gram_schmidt_order(W, c, np.zeros(len(c)), LEAST, len(c))
    return nested_fits(X, y, kept[order[::-1]].tolist())


def triangle(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Return R and Qᵀy, where X = QR has independent columns."""
    k = X.shape[1]
    R = r_factor(np.column_stack([X, y]))
    return R[:k, :k], R[:k, k]


def nested_fits(X: Matrix, y: Vector, order: list[int]) -> Matrix:
    """Fit the first k columns of an order in row k, for every k at once."""
    R, c = triangle(X[:, order], y)
    coefs = np.zeros((len(order) + 1, X.shape[1]))
    if order:
        # Zeros at the end of Qᵀy give zeros at the end of the solution.
        cut = np.tri(len(c)) * c
        coefs[1:, order] = solve_triangular(R, cut.T, check_finite=False).T
    return coefs


def gram_schmidt_order(
    X: Matrix, y: Vector, noise: Vector, sign: int, size: int
) -> list[int]:
    """Keep taking the column whose remainder explains the most, or least."""
    Z, e = X.copy(), y.copy()  # what the columns taken leave of X and of y
    C = np.zeros((min(size, *X.shape), X.shape[1]))  # Z = X − X[:, order] @ C
    order: list[int] = []
    for k in range(len(C)):
        length = lengths(Z)
        free = np.flatnonzero(length > noise + noise[order] @ abs(C[:k]))
        if len(free) == 0:
            break
        j = int(free[first_largest(sign * abs(e @ Z)[free] / length[free])])
        z = Z[:, j].copy()
        e -= z * (z @ e) / (z @ z)
        C[k] = z @ Z / (z @ z)
        subtract_outer(Z, z, C[k])
        subtract_outer(C[:k], C[:k, j].copy(), C[k])
        Z[:, j] = 0
        order.append(j)
    return order


def cholesky_order(X: Matrix, y: Vector, sign: int) -> list[int]:
    """Find the same order from inner products alone, which is faster."""
    X = X / lengths(X)
    G, R = X.T @ X, np.zeros((X.shape[1],) * 2)
    inner, square = y @ X, np.ones(len(G))  # zᵀy and zᵀz for each remainder z
    barred = np.zeros(len(G))
    pick = np.ndarray.argmax if sign == MOST else np.ndarray.argmin
    order = []
    for k in range(len(G)):
        j = int(pick(inner * inner / square + barred))
        pivot = square[j] ** 0.5
        R[k] = row = (G[j] - R[:k, j] @ R[:k]) / pivot
        inner -= row * (inner[j] / pivot)
        square -= row * row
        barred[j], square[j] = -sign * np.inf, 1
        order.append(j)
    return order


def first_largest(scores: Vector) -> int:
    """Find the largest score, so that rounding does not break a tie."""
    top = scores.max()
    return int((scores >= top - 1e-10 * abs(top)).argmax())


def require_spare_row(problem: Problem, method: str) -> None:
    """Refuse data that the full model would fit exactly, whatever y is."""
    n, p = problem.n, problem.X.shape[1]
    if n <= p + problem.intercept:
        raise ValueError(
            f"{method} needs n > p{' + 1' * problem.intercept}, but has n = "
            f"{n} rows to fit and p = {p} columns. Use hm.forward or hm.lasso."
        )


def forward_path(problem: Problem, max_size: int | None) -> Path:
    """Solve a problem by forward selection."""
    size = problem.n if max_size is None else read_count(max_size, "max_size")
    coefs = forward_coefficients(problem.X, problem.y, problem.noise, size)
    return Path.of(problem, "forward", "size", coefs)


def backward_path(problem: Problem) -> Path:
    """Solve a problem by backward selection."""
    require_spare_row(problem, "backward")
    coefs = backward_coefficients(problem.X, problem.y, problem.noise)
    return Path.of(problem, "backward", "size", coefs)


@solved_by(forward_path)
def forward(
    X: Data, y: Data, max_size: int | None = None, *, intercept: bool = True
) -> Path:
    """Start with no columns, and keep adding the one that lowers RSS most.

    Parameters
    ----------
    X, y, intercept
        As for `ols`. There may be more columns than rows. A category's
        dummies enter one at a time; `stepwise` keeps them together.
    max_size : int, optional
        Stop at this many columns, which saves time on wide data.

    Returns
    -------
    Path
        Row k is least squares on k columns, from 0 up to the rank of X.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.forward(men.loc[:, "lcavol":"pgg45"], men["lpsa"], 3)
    >>> [name for name, b in zip(path.names, path[3].coef) if b]
    ['lcavol', 'lweight', 'svi']
    """
    return forward_path(design(X, y, intercept).problem(), max_size)


@solved_by(backward_path)
def backward(X: Data, y: Data, *, intercept: bool = True) -> Path:
    """Start with every column, and keep dropping the one that is missed least.

    Parameters
    ----------
    X, y, intercept
        As for `ols`, but with n > p + 1, or n > p without an intercept.
        Columns that `ols` would call aliased are dropped first.

    Returns
    -------
    Path
        Row k is least squares on k columns, from 0 up to the rank of X.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.backward(men.loc[:, "lcavol":"pgg45"], men["lpsa"])
    >>> [name for name, b in zip(path.names, path[7].coef) if not b]
    ['gleason']
    """
    return backward_path(design(X, y, intercept).problem())


def _well_conditioned(R: Matrix, noise: Vector) -> bool:
    """Tell whether triangular R has independent, little inflated columns."""
    p = R.shape[1]
    if len(R) < p or not (abs(R.diagonal()) > noise).all():
        return False
    with np.errstate(all="ignore"):
        apart = 1 / lengths(invert_triangle(R[:p]).T)  # from all the others
        inflated = lengths(R) > np.sqrt(MAX_INFLATION) * apart
        return bool(not inflated.any() and (noise / apart).sum() < 1)
