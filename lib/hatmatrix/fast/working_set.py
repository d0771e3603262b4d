"""Follow a sparse path, on large data from a few of the columns at a time.

Most columns of a large X are far from joining. So solve on the likeliest,
and test the optimality conditions on the rest. A solution that passes is the
solution for all of X, so a poor choice costs only time.
"""

from collections.abc import Callable, Iterator

import numpy as np

from hatmatrix.core.linalg import count_leading
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import Indices, Knot, Matrix, Vector
from hatmatrix.fast.factors import BLOCK_ENTRIES, is_wide

# From X, y, falling penalties and a solution above them, a row for each.
Solver = Callable[[Matrix, Vector, Vector, Knot], Matrix]

SPARE = 50  # columns to take beyond those that are expected to be active
STRIDE = 0.45  # the factor by which λ falls on one set of columns


def sparse_path(solve: Solver, X: Matrix, y: Vector, lambdas: Vector) -> Matrix:
    """Give a row for each multiplier λ of the 1-norm, in any order."""
    coefs = np.zeros((len(lambdas), X.shape[1]))
    c = y @ X  # the largest is λ_max
    start = abs(c).max(initial=0), np.zeros(X.shape[1])
    rows = (-lambdas).argsort()
    rows = rows[lambdas[rows] < start[0]]  # the others are all zeros
    if len(rows) and X.size >= BLOCK_ENTRIES:
        for W, found in screened(solve, X, y, lambdas[rows], c):
            done, rows = rows[: len(found)], rows[len(found) :]
            coefs[done[:, None], W] = found
            start = lambdas[done[-1]], coefs[done[-1]]
    if len(rows):
        coefs[rows] = solve(X, y, lambdas[rows], start)
    return coefs


def screened(
    solve: Solver, X: Matrix, y: Vector, lambdas: Vector, c: Vector
) -> Iterator[tuple[Indices, Matrix]]:
    """Yield some columns, and the solutions on them for the next penalties."""
    lam, beta = abs(c).max(), np.zeros(len(c))
    lambdas = lambdas[lambdas > HALF_DIGITS * lam]  # or the test is rounding
    before = now = c / lam  # a column joins when this is ±1
    chosen = beta != 0
    while len(lambdas):
        near = lambdas[lambdas >= STRIDE * lam]
        stage = near if len(near) else np.array([STRIDE * lam])
        k = len(beta.nonzero()[0]) * 3 // 2 + min(len(X), len(c) // 80)
        chosen[likeliest(before, now, k)] = True
        W = np.flatnonzero(chosen)
        if len(W) > len(c) / 4 and not is_wide(X):
            return  # so it is quicker to go on with them all
        X_W = X[:, W]
        found = solve(X_W, y, stage, (lam, beta[W]))
        ratios = ((y - found @ X_W.T) / stage[:, None]) @ X
        broken = (abs(ratios) > 1) & ~chosen
        if good := count_leading(np.asarray(~broken.any(axis=1))):
            lam, beta = stage[good - 1], np.zeros(len(beta))
            beta[W] = found[good - 1]
            before, now, chosen = now, ratios[good - 1], beta != 0
            if len(near):
                yield W, found[:good]
                lambdas = lambdas[good:]
        chosen |= broken.any(axis=0)  # so a turn that fails widens the set


def likeliest(before: Vector, now: Vector, k: int) -> Indices:
    """Pick k columns and some more, nearest to ±1 now or if the trend holds."""
    promise = np.maximum(abs(now), abs(2 * now - before))
    k = min(k + SPARE, len(now) - 1)
    return np.argpartition(-promise, k)[:k]
