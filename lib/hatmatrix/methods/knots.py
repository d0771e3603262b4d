"""The knots of a lasso path: keep rounding out of them, and read between."""

import numpy as np

from hatmatrix.core.linalg import lengths
from hatmatrix.core.types import Indices, Knot, Matrix, Vector
from hatmatrix.methods.active_set import ActiveSet

TIE = 1 - 1e-12  # penalties whose ratio is above this are one knot


class Knots:
    """The path so far, from ``start`` if there is one."""

    def __init__(self, X: Matrix, y: Vector, start: Knot | None) -> None:
        self._size = size = lengths(X)
        rounding = 1e-14 * y.dot(y) ** 0.5  # a change of fit that cannot matter
        self._tiny_correlation = rounding * size
        self._tiny_coefficient = rounding / np.maximum(size, 1e-150)
        self._tiny_rate = 1e-20 / (1 + size**2)  # v shrinks as X grows
        self._tie = np.inf  # an event at or above this is at the latest knot
        self._rows: list[tuple[float, Vector, Vector]] = []  # λ, β and signs
        if start:
            self._rows.append((*start, np.sign(start[1])))
            self._tie = start[0] * TIE

    def crossings(self, gap: Vector, rate: Vector, A: Indices) -> Vector:
        """Close any gap of rounding size. Give gap / rate, with ties exact."""
        tiny = self._tiny_correlation.copy()
        tiny[A] = self._tiny_coefficient[A]
        gap[gap <= tiny] = 0
        return np.minimum(gap / np.maximum(rate, self._tiny_rate), self._tie)

    def record(self, lam: float, beta_A: Vector, active: ActiveSet) -> None:
        """Store the solution at λ, unless that ties with the latest knot."""
        if lam < self._tie:
            self._store(lam, beta_A, active)

    def amend(self, active: ActiveSet) -> None:
        """Solve the latest knot again, without the column that has left."""
        self._solve_at(self._rows.pop()[0], active)

    def swap_near_copy(self, active: ActiveSet) -> None:
        """Let a column that has just joined replace one that it nearly copies.

        It would take over that one's coefficient within a stretch of the path
        too short to resolve. So make the change at once, in a step of rounding
        size, provided that no correlation then passes λ by 1e-9 of it.
        """
        if active.novelty > 1e-6:
            return
        A, (lam, beta, _) = active.columns, self._rows[-1]
        direction, length = active.trade()
        s, size = active.signs[A], self._size[A]
        # The other columns' shares of the trade are of the order of novelty.
        falls = (-s * direction * size > 1e-4 * size[-1]).nonzero()[0]
        reach = abs(beta[A[falls]] / direction[falls])
        if len(falls) and reach.min() * length**2 <= 1e-9 * lam:
            active.remove(int(A[falls[reach.argmin()]]))
            self._solve_at(self._tie, active)

    def _solve_at(self, lam: float, active: ActiveSet) -> None:
        u, v = active.solve()
        self._store(lam, u - lam * v, active)

    def _store(self, lam: float, beta_A: Vector, active: ActiveSet) -> None:
        beta = np.zeros(len(active.signs))
        self._tie, beta[active.columns] = lam * TIE, beta_A
        self._rows.append((lam, beta, active.signs.copy()))

    def arrays(self) -> tuple[Vector, Matrix]:
        """Return the knots and solutions, with rounding errors set to zero."""
        knots, solutions, signs = map(np.array, zip(*self._rows, strict=True))
        # A large coefficient stays whatever its sign, or the fit would be lost.
        # That takes nearly dependent columns, and a λ too small to matter.
        tiny, signed = self._tiny_coefficient, signs * solutions
        solutions[(signed <= tiny) & (signed >= -1e8 * tiny)] = 0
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
