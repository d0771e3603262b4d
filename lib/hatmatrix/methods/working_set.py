"""Follow a sparse path, on wide data from a few of the columns at a time.

Most columns of a wide X never come near to joining. So solve on the likeliest,
and test the optimality conditions on the rest. A solution that passes is the
solution for all of X, so a poor choice costs only time.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from hatmatrix.core.linalg import count_leading, lengths
from hatmatrix.core.types import Indices, Matrix, Vector
from hatmatrix.methods.knots import Knot

# From X, y, falling penalties and a solution above them, a row for each.
Solver: TypeAlias = Callable[[Matrix, Vector, Vector, Knot], Matrix]

STRIDE = 0.55  # the factor by which λ falls on one set of columns
LEAST_ENTRIES = 200_000  # in a smaller X, a pass over every column is cheap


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
    if len(rows) and p >= 4 * n and X.size >= LEAST_ENTRIES:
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
    lambdas = lambdas[alpha * lambdas > 1e-6 * screen.unit * np.linalg.norm(y)]
    # A column joins when its ratio is ±1. Expect each to keep to its trend.
    ratio = expected = y @ X / (alpha * lam)
    chosen = beta != 0
    while len(lambdas):
        near = lambdas[lambdas >= STRIDE * lam]
        stage = near if len(near) else np.array([STRIDE * lam])
        promise = np.maximum(abs(ratio), abs(expected))
        room = len(beta.nonzero()[0]) + len(X) + 50
        chosen[_largest(promise, room)] = True
        W = np.flatnonzero(chosen)
        X_W = X[:, W]
        found = solve(X_W, y, stage, (lam, beta[W]))
        ratios, doubtful = screen.test(y - found @ X_W.T, alpha * stage)
        doubtful[:, W] = False
        if good := count_leading(np.asarray(~doubtful.any(axis=1))):
            lam, beta = stage[good - 1], np.zeros(len(beta))
            beta[W] = found[good - 1]
            ratio, expected = ratios[good - 1], 2 * ratios[good - 1] - ratio
            chosen = beta != 0
            if len(near):
                yield W, found[:good]
                lambdas = lambdas[good:]
        chosen |= doubtful.any(axis=0)  # so a turn that fails widens the set


def _largest(values: Vector, k: int) -> Indices:
    return np.argpartition(-values, min(k, len(values) - 1))[:k]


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
