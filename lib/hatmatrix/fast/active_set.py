"""The lasso's equations, kept factored as columns join and leave."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from inspect import unwrap

import numpy as np
from scipy.linalg import blas, lapack, qr, qr_delete

from hatmatrix.core.linalg import condition, lengths, norm, orthogonalise
from hatmatrix.core.rounding import HALF_DIGITS, MAX_SQUARED, TIE
from hatmatrix.core.types import EPS, Indices, Knot, Matrix, Vector
from hatmatrix.fast.factors import is_wide
from hatmatrix.methods.homotopy import ActiveSet, follow, lambda_max

NEGLIGIBLE = 1e-14  # a change of fit, as a share of ‖y‖, that cannot matter
# A column is a near copy if it adds at most this share of its length. Its swap
# with the original takes the square of that share of λ, which is a tie.
NEAR_COPY = TIE**0.5
SWAP_ERROR = 1e-9  # the share of λ by which a swap may upset a correlation
BYSTANDER = 100 * NEAR_COPY  # a swap moves the others by less than this share
LEAST_SQUARED = 1e-5  # inner products serve down to this share of λ_max
# SciPy's wrapper, which looks for a stack of matrices, takes most of the time.
delete_column = partial(unwrap(qr_delete), which="col", check_finite=False)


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

    Then u = R⁻¹z, where z = Qᵀy, and v = R⁻¹w, where Rᵀw = s. A column that
    joins adds one entry to z and to w, and changes none of the others.

    While it is safe, G holds the inner products of [X y], and Q stands for
    [X y]ᵀQ, which is all that the path needs and takes no pass over X.
    """

    def __init__(self, X: Matrix, y: Vector, start: Knot | None) -> None:
        # dot is quicker than @, but would copy a slice of X at every knot.
        self.X, self.y = X if X.flags.forc else X.copy(), y
        self.signs = np.sign(start[1]) if start else np.zeros(X.shape[1])
        self.size, fit = lengths(X), NEGLIGIBLE * float(np.linalg.norm(y))
        self.tiny_correlation = fit * self.size
        self.tiny_coefficient = fit / np.where(self.size, self.size, 1)
        self.tiny_rate = EPS**2 / (1 + self.size**2)  # v shrinks as X grows
        self.tie = Tie(start[0], [start]) if start else Tie(np.inf, [])
        self.must_clean = False  # true once rounding has had a say
        self.A: Indices = self.signs.nonzero()[0]  # in the order of joining
        A, room = self.A, min(X.shape)
        self.order = np.zeros(room, dtype=np.intp)
        self.order[: len(A)] = A
        self.G: Matrix | None = None
        self.R = np.zeros((room, room), order="F")
        self.z, self.w = np.zeros(room), np.zeros(room)

    def _factor(self) -> None:
        """Factor the active columns afresh, by Cholesky's method or by QR."""
        A, k, G = self.A, len(self.A), self.G
        if G is None:
            Q, R = qr(self.X[:, A], mode="economic", check_finite=False)
        else:
            R, failed = lapack.dpotrf(G[A[:, None], A])
            if failed or condition(R) >= MAX_SQUARED:
                self.G = None
                return self._factor()
            Q = blas.dtrsm(1, R, G[A].T, side=1)
        self.Q = np.empty((len(Q), len(self.R)), order="F")
        self.Q[:, :k], self.R[:k, :k] = Q, R
        self._refresh(k)

    def knots(self, stop: float) -> Iterator[Knot]:
        """Follow the path down to stop, with events that tie as one knot."""
        small = HALF_DIGITS * (top := lambda_max(self.X, self.y))
        if not is_wide(self.X) and stop > LEAST_SQUARED * top:
            self.G = (both := np.column_stack([self.X, self.y])).T @ both
        self._factor()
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
                    self._refresh(len(self.A))  # which lifts the bar
                if self.must_clean or lam == stop:
                    self._clean(beta)
                self.tie = Tie(lam, [(lam, beta)], is_knot=lam == stop)
        yield from self.tie.knots

    def solve(self) -> tuple[Vector, Vector, Vector, Vector]:
        """Return u, v, a and b, by two triangular solves."""
        A, u, v = self.A, np.zeros(len(self.a)), np.zeros(len(self.a))
        if k := len(A):
            R = self.R[:, :k]  # LAPACK reads its top square, and copies nothing
            u[A] = lapack.dtrtrs(R, self.z[:k])[0]
            v[A] = lapack.dtrtrs(R, self.w[:k])[0]
        return u, v, self.a, self.b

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
        k, p = len(self.A), len(self.signs)
        if self.G is None:
            q, r = orthogonalise(self.X[:, j], self.Q[:, :k].T)
            length = norm(q)
        else:
            q = self.G[j] - self.Q[:, :k].dot(r := self.Q[j, :k])
            length = max(q.item(j), 0) ** 0.5
            if length * MAX_SQUARED <= self.size[j]:
                self.G = None
                self._factor()
                return self._add(j, sign)
        if k == len(self.R) or length <= TIE * self.size[j]:
            return 0
        self.Q[:, k] = q = blas.dscal(1 / length, q)
        self.R[:k, k], self.R[k, k] = r, length
        g, z = (q.dot(self.X), q.dot(self.y)) if self.G is None else (q, q[p])
        self.z[k] = z
        self.w[k] = w = (sign - r.dot(self.w[:k])) / length
        blas.daxpy(g, self.a, p, -z)  # in place, a −= z·Xᵀq
        blas.daxpy(g, self.b, p, w)  # and b += w·Xᵀq
        self.order[k], self.signs[j] = j, sign
        self.A, self.tiny[j] = self.order[: k + 1], self.tiny_coefficient[j]
        return length / self.size[j]

    def _swap_near_copy(self) -> None:
        """Let the newest column replace one that it nearly copies."""
        # It would take over that one's coefficient within a stretch of the path
        # too short to resolve. So make the change at once, if that is harmless.
        A, k, (lam, beta) = self.A, len(self.A), self.tie.knots[-1]
        s, size, length = self.signs[A], self.size[A], self.R[k - 1, k - 1]
        # Raise the newest coefficient, and move the others to offset it.
        step = np.append(np.zeros(k - 1), length * s[-1])
        move = lapack.dtrtrs(self.R[:, :k], step)[0]
        falls = np.flatnonzero(-s * move * size > BYSTANDER * size[-1])
        reach = abs(beta[A[falls]] / move[falls])
        if len(falls) and reach.min() * length**2 <= SWAP_ERROR * lam:
            self._remove(int(A[falls[reach.argmin()]]))
            self.tie.lam *= 1 - TIE
            self.tie.knots.append(self._solution(self.tie.lam))

    def _remove(self, j: int) -> None:
        """Remove column j, and make R triangular again by rotations."""
        k, i = len(self.A) - 1, self.A.tolist().index(j)
        Q, R = self.Q[:, : k + 1], self.R[: k + 1, : k + 1]
        Q, R = delete_column(Q, R, i, overwrite_qr=True)
        self.Q[:, :k], self.R[:k, :k] = Q[:, :k], R[:k]
        self.order[i:k], self.signs[j] = self.order[i + 1 : k + 1], 0
        self._refresh(k)

    def _refresh(self, k: int) -> None:
        self.A, Q = self.order[:k], self.Q[:, :k]
        if k:
            self.z[:k] = self.y.dot(Q) if self.G is None else Q[-1]
            s = self.signs[self.A]
            self.w[:k] = lapack.dtrtrs(self.R[:, :k], s, trans=1)[0]
        fit, turn = Q.dot(self.z[:k]), Q.dot(self.w[:k])
        if self.G is None:
            self.a, self.b = (self.y - fit).dot(self.X), turn.dot(self.X)
        else:
            self.a, self.b = (self.G[-1] - fit)[:-1], turn[:-1]
        self.tiny: Vector = self.tiny_correlation.copy()  # a gap of rounding
        self.tiny[self.A] = self.tiny_coefficient[self.A]
