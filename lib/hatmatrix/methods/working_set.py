"""Follow a sparse path, on wide data from a few of the columns at a time.

Most columns of a wide X never come near to joining. So solve on the likeliest,
and test the optimality conditions on the rest. A solution that passes is the
solution for all of X, so a poor choice costs only time.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from hatmatrix.core.linalg import count_leading, lengths
from hatmatrix.core.types import Indices, Knot, Matrix, Vector

# From X, y, falling penalties and a solution above them, a row for each.
Solver: TypeAlias = Callable[[Matrix, Vector, Vector, Knot], Matrix]

STRIDE = 0.55  # the factor by which λ falls on one set of columns
LEAST_ENTRIES = 200_000  # in a smaller X, a pass over every column is cheap
LEAST_RATIO = 4  # with fewer columns per row, too few would be left out
LEAST_PENALTY = 1e-6  # times ‖x‖‖y‖; below it, rounding may spoil the test


def lambda_max(X: Matrix, y: Vector) -> float:
    """Return the smallest λ at which every lasso coefficient is zero."""
    return float(abs(y @ X).max(initial=0))


def sparse_path(
    solve: Solver, X: Matrix, y: Vector, lambdas: Vector, alpha: float = 1
) -> Matrix:
    """Give a row for each λ, in any order, where αλ multiplies the 1-norm."""
    n, p = X.shape
    coefs = np.zeros((len(lambdas), p))
    start = lambda_max(X, y) / alpha, np.zeros(p)
    rows = (-lambdas).argsort()
    rows = rows[lambdas[rows] < start[0]]  # the others are all zeros
    if len(rows) and p >= LEAST_RATIO * n and X.size >= LEAST_ENTRIES:
        for W, found in screened(solve, X, y, lambdas[rows], start, alpha):
            done, rows = rows[: len(found)], rows[len(found) :]
            coefs[done[:, None], W] = found
            start = lambdas[done[-1]], coefs[done[-1]]
    if len(rows):
        coefs[rows] = solve(X, y, lambdas[rows], start)
    return coefs


def screened(
    solve: Solver,
    X: Matrix,
    y: Vector,
    lambdas: Vector,
    start: Knot,
    alpha: float,
) -> Iterator[tuple[Indices, Matrix]]:
    """Yield some columns, and the solutions on them for the next penalties.

    It leaves any penalties that are too small for the test to be trusted.
    """
    screen, (lam, beta) = Screen(X), start
    least = LEAST_PENALTY * screen.unit * np.linalg.norm(y) / alpha
    lambdas = lambdas[lambdas > least]
    before = now = y @ X / (alpha * lam)  # a column joins when this is ±1
    chosen = beta != 0
    while len(lambdas):
        near = lambdas[lambdas >= STRIDE * lam]
        stage = near if len(near) else np.array([STRIDE * lam])
        chosen[likeliest(before, now, len(beta.nonzero()[0]) + len(X))] = True
        W = np.flatnonzero(chosen)
        X_W = X[:, W]
        found = solve(X_W, y, stage, (lam, beta[W]))
        ratios, doubtful = screen.test(y - found @ X_W.T, alpha * stage)
        doubtful[:, W] = False
        if good := count_leading(np.asarray(~doubtful.any(axis=1))):
            lam, beta = stage[good - 1], np.zeros(len(beta))
            beta[W] = found[good - 1]
            before, now, chosen = now, ratios[good - 1], beta != 0
            if len(near):
                yield W, found[:good]
                lambdas = lambdas[good:]
        chosen |= doubtful.any(axis=0)  # so a turn that fails widens the set


def likeliest(before: Vector, now: Vector, k: int) -> Indices:
    """Pick k columns and 50 more, nearest to ±1 now or if the trend holds."""
    promise = np.maximum(abs(now), abs(2 * now - before))
    k = min(k + 50, len(now) - 1)
    return np.argpartition(-promise, k)[:k]


class Screen:
    """X in single precision, which tests correlations twice as fast."""

    def __init__(self, X: Matrix) -> None:
        self.unit = lengths(X).max()
        self._X = np.multiply(X, 1 / self.unit, out=np.empty_like(X, "f4"))

    def test(self, residuals: Matrix, l1: Vector) -> tuple[Matrix, np.ndarray]:
        """Estimate each xᵀe / l1, and mark those that may reach ±1."""
        E = residuals * (self.unit / l1[:, None])
        ratios = E.astype("f4") @ self._X
        # This bounds the rounding error of an inner product of n terms.
        doubt = 2e-7 * (len(self._X) + 2) * lengths(E.T) + 1e-6
        return ratios, abs(ratios) >= (1 - doubt[:, None]).astype("f4")
