"""The lasso's equations, kept factored as columns join and leave."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import lapack, qr, qr_delete

from hatmatrix.core.linalg import lengths, norm, orthogonalise
from hatmatrix.core.rounding import HALF_DIGITS, TIE
from hatmatrix.core.types import EPS, Indices, Knot, Matrix, Vector
from hatmatrix.methods.homotopy import ActiveSet, follow, lambda_max

NEGLIGIBLE = 1e-14  # a change of fit, as a share of ‖y‖, that cannot matter
# A column is a near copy if it adds at most this share of its length. Its swap
# with the original takes the square of that share of λ, which is a tie.
NEAR_COPY = TIE**0.5
SWAP_ERROR = 1e-9  # the share of λ by which a swap may upset a correlation
BYSTANDER = 100 * NEAR_COPY  # a swap moves the others by less than this share


@dataclass
class Tie:
    """What has happened at one λ, where several events may fall."""

    lam: float
    knots: list[Knot]  # a later change may yet correct the last
    is_knot: bool = True  # false while nothing has come of the events
    joins: set = field(default_factory=set)  # tried, with the signs at the time
    has_cycled: bool = False  # whether one came round again, and was barred


class FactoredSet(ActiveSet):
    """Independent columns X_A with signs s, kept factored as X_A = QR.

    Then u = R⁻¹z, where z = Qᵀy, and v = R⁻¹w, where Rᵀw = s.
    """

    def __init__(self, X: Matrix, y: Vector, start: Knot) -> None:
        self.X, self.y, self.signs = X, y, np.sign(start[1])
        self.size, fit = lengths(X), NEGLIGIBLE * float(np.linalg.norm(y))
        self.tiny_correlation = fit * self.size
        self.tiny_coefficient = fit / np.where(self.size, self.size, 1)
        self.tiny_rate = EPS**2 / (1 + self.size**2)  # v shrinks as X grows
        self.tie = Tie(start[0], [start])
        self.must_clean = False  # true once rounding has had a say
        self.A: Indices = self.signs.nonzero()[0]  # in the order of joining
        self.Q, self.R = qr(X[:, self.A], mode="economic")
        self._lift_bars()

    def knots(self, stop: float) -> Iterator[Knot]:
        """Follow the path down to stop, with events that tie as one knot."""
        small = HALF_DIGITS * lambda_max(self.X, self.y)
        for lam, beta in follow(self, stop):
            last = self.tie
            if lam < small and len(last.knots) > len(beta):  # endless swaps
                yield from (last.knots[0], (stop, last.knots[0][1]))
                return
            if lam < last.lam * (1 - TIE) or lam == stop < last.lam:
                if last.is_knot:
                    yield from last.knots
                if lam < small and self._is_rounding(lam, beta):
                    yield self._solution(stop)
                    return
                if last.has_cycled:
                    self._lift_bars()
                if self.must_clean or lam == stop:
                    self._clean(beta)
                self.tie = Tie(lam, [(lam, beta)], is_knot=lam == stop)
        yield from self.tie.knots

    def solve(self) -> tuple[Vector, Vector, Vector, Vector]:
        """Return u, v, a and b, by three triangular solves."""
        A, Q, (u, v) = self.A, self.Q, np.zeros((2, len(self.signs)))
        z = w = self.y @ Q
        if len(A):
            w = lapack.dtrtrs(self.R, self.signs[A], trans=1)[0]
            u[A], v[A] = (lapack.dtrtrs(self.R, c)[0] for c in (z, w))
        return u, v, (self.y - Q @ z) @ self.X, (Q @ w) @ self.X

    def next_event(self, gap: Vector, rate: Vector) -> tuple[int, float]:
        """Close any gap of rounding size. In a tie, the first goes first."""
        events = gap / np.maximum(rate, self.tiny_rate)
        j, latest = int(events.argmax()), self.tie.lam * (1 - TIE)
        if gap.item(j) <= self.tiny.item(j) or events.item(j) > latest:
            events = np.minimum(events, latest) * (gap > self.tiny)
            j = int(events.argmax())
            self.must_clean |= len(self.A) > 0  # the first ties with the start
        return j, events.item(j)

    def change(self, j: int, sign: float) -> None:
        """Let column j leave or join, unless the active columns span it."""
        tie = self.tie
        if self.signs[j]:
            self._remove(j)
            # Beside a near copy, only the smaller set gives an accurate knot.
            tie.knots[-1] = self._solution(tie.knots[-1][0])
        else:
            if tie.is_knot:  # only rounding brings a join round again
                join = self.signs.tobytes(), j
                if join in tie.joins:
                    tie.has_cycled, self.tiny[j] = True, np.inf
                    return
                tie.joins.add(join)
            share = self._add(j, sign)
            if share == 0:
                self.tiny[j] = np.inf  # barred until a column leaves
                return
            if share <= NEAR_COPY:
                self._swap_near_copy()
        tie.is_knot = True

    def _is_rounding(self, lam: float, beta: Vector) -> bool:
        """Tell whether dependent columns' correlations are rounding alone."""
        error = EPS * self.size[self.size > 0].min() * (self.size @ abs(beta))
        return len(self.X) < len(beta) and lam < error

    def _clean(self, beta: Vector) -> Vector:
        """Zero, in place, what is tiny, or small and of the wrong sign."""
        signed, tiny = self.signs * beta, self.tiny_coefficient
        beta[(signed <= tiny) & (signed >= -tiny / HALF_DIGITS)] = 0
        return beta

    def _solution(self, lam: float) -> Knot:
        u, v, _, _ = self.solve()
        return lam, self._clean(u - lam * v)

    def _add(self, j: int, sign: float) -> float:
        """Add a column if it is new, and tell what share of it is."""
        q, r = orthogonalise(self.X[:, j], self.Q.T)
        k, length = len(self.A), norm(q)
        if k == len(q) or length <= TIE * self.size[j]:
            return 0
        R = np.zeros((k + 1, k + 1), order="F")
        R[:k, :k], R[:k, k], R[k, k] = self.R, r, length
        self.Q, self.R = np.vstack([self.Q.T, q / length]).T, R
        self.A, self.signs[j] = np.append(self.A, j), sign
        self.tiny[j] = self.tiny_coefficient[j]
        return length / self.size[j]

    def _swap_near_copy(self) -> None:
        """Let the newest column replace one that it nearly copies."""
        # It would take over that one's coefficient within a stretch of the path
        # too short to resolve. So make the change at once, if that is harmless.
        A, (lam, beta) = self.A, self.tie.knots[-1]
        s, size, length = self.signs[A], self.size[A], self.R[-1, -1]
        # Raise the newest coefficient, and move the others to offset it.
        step = np.append(np.zeros(len(A) - 1), length * s[-1])
        move = lapack.dtrtrs(self.R, step)[0]
        falls = np.flatnonzero(-s * move * size > BYSTANDER * size[-1])
        reach = abs(beta[A[falls]] / move[falls])
        if len(falls) and reach.min() * length**2 <= SWAP_ERROR * lam:
            self._remove(int(A[falls[reach.argmin()]]))
            self.tie.lam *= 1 - TIE
            self.tie.knots.append(self._solution(self.tie.lam))

    def _remove(self, j: int) -> None:
        """Remove column j, and make R triangular again by rotations."""
        k, i = len(self.A) - 1, self.A.tolist().index(j)
        Q, R = qr_delete(self.Q, self.R, i, which="col", overwrite_qr=True)
        self.Q, self.R = Q[:, :k], R[:k]
        self.A, self.signs[j] = np.delete(self.A, i), 0
        self._lift_bars()

    def _lift_bars(self) -> None:
        self.tiny: Vector = self.tiny_correlation.copy()  # a gap of rounding
        self.tiny[self.A] = self.tiny_coefficient[self.A]
