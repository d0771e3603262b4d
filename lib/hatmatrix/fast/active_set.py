"""The lasso's equations, updated as columns join and leave."""

from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np
from scipy.linalg import blas, lapack, qr, qr_delete

from hatmatrix.core.linalg import lengths, norm, orthogonalise
from hatmatrix.core.rounding import HALF_DIGITS, MAX_SQUARED, TIE
from hatmatrix.core.types import EPS, Indices, Knot, Matrix, Vector
from hatmatrix.fast.factors import is_wide
from hatmatrix.methods.coordinate_descent import kkt_violation
from hatmatrix.methods.homotopy import ActiveSet, follow, lambda_max

SLACK = 1e-9  # the share of λ by which a correlation may miss its target
FLOOR = 1e-4  # the share of λ_max below which that allowance stays as it is
BATCH = 64  # swept knots between tests of the correlations
NEGLIGIBLE = 1e-14  # a change of fit, as a share of ‖y‖, that cannot matter
# A column is a near copy if it adds at most this share of its length. Its swap
# with the original takes the square of that share of λ, which is a tie.
NEAR_COPY = TIE**0.5
BYSTANDER = 100 * NEAR_COPY  # a swap moves the others by less than this share


def knots(
    X: Matrix, y: Vector, stop: float = 0, start: Knot | None = None
) -> Iterator[Knot]:
    """Follow the path by sweeps, and from where those give up, by QR."""
    before = last = start or (lambda_max(X, y), np.zeros(X.shape[1]))
    for knot in SweptSet(X, y, last[1]).knots(stop) if last[0] > stop else []:
        if knot[0] < last[0] * (1 - SLACK):  # the first may be the start
            yield last
            before, last = last, knot
    if last[0] <= stop:
        yield last
        return
    middle = (before[0] + last[0]) / 2, (before[1] + last[1]) / 2  # not a knot
    rest = FactoredSet(X, y, middle).knots(stop)
    yield from islice(rest, before is not last, None)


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
        blas.daxpy(h, a, len(h), -a.item(j) / pivot)  # in place
        blas.daxpy(h, b, len(h), -b.item(j) / pivot)
        b[j] += old
        self.to_u[j], self.to_v[j] = unit, -unit
        self.least_rate[j] = SLACK * (unit or 1)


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
        self._begin(start, is_knot=True)
        self.A: Indices = self.signs.nonzero()[0]  # in the order of joining
        self.Q, self.R = qr(X[:, self.A], mode="economic")
        self._lift_bars()

    def knots(self, stop: float) -> Iterator[Knot]:
        """Follow the path down to stop, with events that tie as one knot."""
        small = HALF_DIGITS * lambda_max(self.X, self.y)
        n, p = self.X.shape  # dependent columns' correlations end in rounding
        error = (n < p) * EPS * min(self.size[self.size > 0], default=0)
        for lam, beta in follow(self, stop):
            if lam < small and len(self.tied) > len(beta):  # endless swaps
                yield from (self.tied[0], (stop, self.tied[0][1]))
                return
            if lam < self.lam * (1 - TIE) or lam == stop < self.lam:
                if self.is_knot:
                    yield from self.tied
                if lam < small and lam < error * (self.size @ abs(beta)):
                    yield self._solution(stop)
                    return
                if self.has_cycled:
                    self._lift_bars()
                self._begin((lam, self._clean(beta)), is_knot=lam == stop)
        yield from self.tied

    def _begin(self, knot: Knot, is_knot: bool) -> None:
        """Move on to a λ, which is a knot once something comes of an event."""
        self.lam, self.tied, self.is_knot = knot[0], [knot], is_knot
        self.joins, self.has_cycled = set[tuple](), False  # as tried at this λ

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
        events = gap / np.maximum(rate, self.tiny_rate) * (gap > self.tiny)
        events = np.minimum(events, self.lam * (1 - TIE))
        return int(events.argmax()), events.max()

    def change(self, j: int, sign: float) -> None:
        """Let column j leave or join, unless the active columns span it."""
        if self.signs[j]:
            self._remove(j)
        else:
            if self.is_knot:  # only rounding brings a join round again
                join = self.signs.tobytes(), j
                if join in self.joins:
                    self.has_cycled, self.tiny[j] = True, np.inf
                    return
                self.joins.add(join)
            share = self._add(j, sign)
            if share == 0:
                self.tiny[j] = np.inf  # barred until a column leaves
                return
            if share <= NEAR_COPY:
                self._swap_near_copy()
        self.is_knot = True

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
        A, (lam, beta) = self.A, self.tied[-1]
        s, size, length = self.signs[A], self.size[A], self.R[-1, -1]
        # Raise the newest coefficient, and move the others to offset it.
        step = np.append(np.zeros(len(A) - 1), length * s[-1])
        move = lapack.dtrtrs(self.R, step)[0]
        falls = np.flatnonzero(-s * move * size > BYSTANDER * size[-1])
        reach = abs(beta[A[falls]] / move[falls])
        if len(falls) and reach.min() * length**2 <= SLACK * lam:
            self._remove(int(A[falls[reach.argmin()]]))

    def _remove(self, j: int) -> None:
        """Remove column j, and make R triangular again by rotations."""
        k, i = len(self.A) - 1, self.A.tolist().index(j)
        Q, R = qr_delete(self.Q, self.R, i, which="col", overwrite_qr=True)
        self.Q, self.R = Q[:, :k], R[:k]
        self.A, self.signs[j] = np.delete(self.A, i), 0
        self._lift_bars()
        if abs(self.tied[-1][1][j]) * HALF_DIGITS > self.tiny_coefficient[j]:
            self.lam *= 1 - TIE  # a near copy took over: keep both of the knots
        else:
            self.tied.pop()  # only the smaller set gives it accurately
        self.tied.append(self._solution(self.lam))

    def _lift_bars(self) -> None:
        self.tiny: Vector = self.tiny_correlation.copy()  # a gap of rounding
        self.tiny[self.A] = self.tiny_coefficient[self.A]
