"""What makes the greedy searches quick, or else careful."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hatmatrix.core import linalg
from hatmatrix.core.linalg import condition, lengths, r_factor, subtract_outer
from hatmatrix.core.problem import Problem
from hatmatrix.core.rank import doubts, independent_columns
from hatmatrix.core.rounding import MAX_UPDATED, TIE, is_safe_to_square
from hatmatrix.core.types import Matrix, Vector
from hatmatrix.methods import greedy


class InnerProducts(greedy.Remainders):
    """Only zᵀe and zᵀz for each remainder z, by Cholesky's factorisation."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        X = X / lengths(X)
        self.G, self.free = X.T @ X, np.arange(X.shape[1])
        self.R = np.zeros_like(self.G)
        self.inner, self.square = y @ X, np.ones(len(self.G))

    def gains(self) -> Vector:
        """Tell how much of ‖e‖² each free column would explain."""
        return (self.inner * self.inner / self.square).take(self.free)

    def take(self, j: int) -> None:
        """Find one more row of R, and subtract its part from the products."""
        k, R = len(self.G) - len(self.free), self.R
        pivot = self.square[j] ** 0.5
        R[k] = row = (self.G[j] - R[:k, j] @ R[:k]) / pivot
        self.inner -= row * (self.inner[j] / pivot)
        self.square -= row * row
        self.square[j], self.free = 1, self.free[self.free != j]


class Guarded(greedy.Remainders):
    """Remainders that cease to be free once they are only rounding error."""

    def __init__(self, X: Matrix, y: Vector, noise: Vector, steps: int) -> None:
        self.Z, self.e, self.noise = X.copy(), y.copy(), noise
        self.C = np.zeros((steps, len(noise)))  # Z = X − X[:, order] @ C
        self.order: list[int] = []
        self._judge()

    def gains(self) -> Vector:
        """Tell how much each free column would explain, with ties exact."""
        gains = (self.e @ self.Z)[self.free] / self.length[self.free]
        return np.minimum(gains**2, (1 - TIE) * np.max(gains**2))

    def take(self, j: int) -> None:
        """Remove the direction of remainder j, in place."""
        z, k, C = self.Z[:, j].copy(), len(self.order), self.C
        self.e -= z * (z @ self.e) / (z @ z)
        C[k] = z @ self.Z / (z @ z)
        subtract_outer(self.Z, z, C[k])
        subtract_outer(C[:k], C[:k, j].copy(), C[k])
        self.Z[:, j] = 0
        self.order.append(j)
        self._judge()

    def _judge(self) -> None:
        inherited = self.noise[self.order] @ abs(self.C[: len(self.order)])
        self.length = lengths(self.Z)
        self.free = np.flatnonzero(self.length > self.noise + inherited)


def forward_fits(problem: Problem, steps: int) -> Matrix:
    """Add the column that lowers RSS most, up to so many independent ones."""
    X, y, noise, p = problem.X, problem.y, problem.noise, len(problem.noise)
    steps = min(steps, *X.shape)
    independent = len(X) >= p and len(doubts(R := r_factor(X), noise)) == p
    is_safe = independent and is_safe_to_square(condition(R))
    guarded = partial(Guarded, noise=noise, steps=steps)
    kind: Callable = InnerProducts if is_safe else guarded
    return greedy.nested_fits(X, y, greedy.forward_order(X, y, steps, kind))


def backward_fits(problem: Problem) -> Matrix:
    """Drop the column that raises RSS least, redundant ones first."""
    left = independent_columns(problem.X, problem.noise).tolist()
    R, c, dropped = problem.X[:, left], problem.y, list[int]()
    while left:
        if len(left) < len(problem.noise):
            R, c = linalg.triangulate(R, c)
        kappa = condition(R[: len(left)])
        # Beside near copies, an update ruins the duals, so find them afresh.
        steps = len(left) if kappa < MAX_UPDATED else 1
        kind = InnerProducts if is_safe_to_square(kappa) else greedy.Remainders
        order = greedy.backward_order(R, c, steps, kind)
        dropped += [left[i] for i in order]
        left, R = np.delete(left, order).tolist(), np.delete(R, order, axis=1)
    return greedy.nested_fits(problem.X, problem.y, dropped[::-1])
