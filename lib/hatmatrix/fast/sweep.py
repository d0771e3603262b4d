"""The lasso's equations by the sweep operator, for as long as that is safe."""

from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np
from scipy.linalg.blas import daxpy

from hatmatrix.core.rounding import HALF_DIGITS, MAX_SQUARED
from hatmatrix.core.types import Knot, Matrix, Vector
from hatmatrix.fast.factors import is_wide
from hatmatrix.methods.coordinate_descent import kkt_violation
from hatmatrix.methods.homotopy import ActiveSet, follow, lambda_max

SLACK = 1e-9  # the share of λ by which a correlation may miss its target
FLOOR = 1e-4  # the share of λ_max below which that allowance stays as it is
BATCH = 64  # knots between tests of the correlations


class SweptSet(ActiveSet):
    """A line a + λb for each column: its correlation, or if active ‖x‖²β.

    A column joins or leaves by a step of Gauss-Jordan elimination on XᵀX, which
    subtracts hhᵀ/pivot. Only each h is stored, since a step needs just one row.
    """

    def __init__(self, X: Matrix, y: Vector, beta: Vector) -> None:
        self.X, self.y, self.G = X, y, None if is_wide(X) else X.T @ X
        self.a, self.steps, self.lam = y.dot(X), 0, np.inf
        self.signs, self.b, self.to_u, self.to_v = np.zeros((4, len(beta)))
        self.least_rate = np.full(len(beta), SLACK)  # any less is rounding
        self.pivots = np.empty(3 * min(X.shape) + BATCH)
        self.H = np.empty((len(self.pivots), len(beta)))
        for j in beta.nonzero()[0].tolist():
            self.change(j, np.sign(beta[j]))

    def knots(self, stop: float) -> Iterator[Knot]:
        """Follow the path until a tie, a tiny λ or pivot, or a failed test."""
        top = lambda_max(self.X, self.y)

        def is_clear(knot: Knot) -> bool:
            before, self.lam = self.lam, knot[0]
            return HALF_DIGITS * top < self.lam < before * (1 - SLACK)

        path = takewhile(is_clear, follow(self, stop))
        while batch := list(islice(path, BATCH)):
            lam, beta = batch[-1]  # errors add up, so they show here
            allowed = SLACK * max(lam, FLOOR * top)
            if not kkt_violation(self.X, self.y, beta, lam) <= allowed:
                return
            yield from batch

    def solve(self) -> tuple[Vector, Vector, Vector, Vector]:
        """Read u and v off the lines of the active columns."""
        return self.a * self.to_u, self.b * self.to_v, self.a, self.b

    def next_event(self, gap: Vector, rate: Vector) -> tuple[int, float]:
        """Return the column whose gap closes at the largest λ, and that λ."""
        events = gap / np.maximum(rate, self.least_rate)
        j = int(events.argmax())
        return j, events.item(j)

    def change(self, j: int, sign: float) -> None:
        """Sweep column j in or out, or else see that no later knot is clear."""
        k, a, b, old = self.steps, self.a, self.b, self.signs.item(j)
        g = self.X[:, j].dot(self.X) if self.G is None else self.G[j]
        H, square = self.H[:k], g.item(j)
        h = np.subtract(g, (H[:, j] / self.pivots[:k]).dot(H), self.H[k])
        pivot = h.item(j) - (2 * square if old else 0)
        if abs(pivot) * MAX_SQUARED**2 <= square or k + 1 == len(self.H):
            self.lam = 0
            return
        h[j] -= square
        self.pivots[k], self.steps = pivot, k + 1
        self.signs[j], unit = (0, 0) if old else (sign, 1 / square)
        b[j] -= self.signs[j]  # so that its correlation stays at ±λ
        daxpy(h, a, len(h), -a.item(j) / pivot)  # in place
        daxpy(h, b, len(h), -b.item(j) / pivot)
        b[j] += old
        self.to_u[j], self.to_v[j] = unit, -unit
        self.least_rate[j] = SLACK * (unit or 1)
