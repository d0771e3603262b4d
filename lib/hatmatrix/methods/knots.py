"""The knots of a lasso path: keep rounding out of them, and read between."""

from typing import TypeAlias

import numpy as np

from hatmatrix.core.linalg import lengths
from hatmatrix.core.types import Indices, Matrix, Vector

Knot: TypeAlias = tuple[float, Vector]  # a penalty, and the solution there


class Knots:
    """The path so far. ``latest`` is the solution at its latest knot."""

    def __init__(self, X: Matrix, y: Vector, start: Knot | None) -> None:
        size = lengths(X)
        rounding = 1e-14 * y.dot(y) ** 0.5  # a change of fit that cannot matter
        self._tiny_correlation = rounding * size
        self._tiny_coefficient = rounding / np.maximum(size, 1e-150)
        self._tiny_rate = 1e-20 / (1 + size**2)  # v shrinks as X grows
        self._tie = np.inf  # an event at or above this is at the latest knot
        self._rows: list[tuple[float, Vector, Vector]] = []
        self.latest: Vector = np.zeros(len(size))
        if start:
            lam, beta = start
            self.record(lam, slice(None), beta, np.sign(beta))

    def crossings(self, gap: Vector, rate: Vector, A: Indices) -> Vector:
        """Close any gap of rounding size. Give gap / rate, with ties exact."""
        tiny = self._tiny_correlation.copy()
        tiny[A] = self._tiny_coefficient[A]
        gap[gap <= tiny] = 0
        return np.minimum(gap / np.maximum(rate, self._tiny_rate), self._tie)

    def record(
        self, lam: float, A: Indices | slice, beta_A: Vector, signs: Vector
    ) -> None:
        """Store the solution at λ, unless that ties with the latest knot."""
        if lam < self._tie:
            self._tie, self.latest = lam * (1 - 1e-12), np.zeros(len(signs))
            self.latest[A] = beta_A
            self._rows.append((lam, self.latest, signs.copy()))

    def arrays(self) -> tuple[Vector, Matrix]:
        """Return the knots and solutions, with rounding errors set to zero."""
        knots, solutions, signs = map(np.array, zip(*self._rows, strict=True))
        solutions[signs * solutions <= self._tiny_coefficient] = 0
        return knots, solutions


def interpolate(knots: Vector, solutions: Matrix, at: Vector) -> Matrix:
    """Read a piecewise linear path between knots that are in rising order."""
    share, whole = np.modf(np.interp(at, knots, np.arange(len(knots))))
    left = whole.astype(np.intp)
    path = solutions.take(left, axis=0)
    step = solutions.take(left + 1, axis=0, mode="clip") - path
    step *= share[:, None]
    path += step
    return path
