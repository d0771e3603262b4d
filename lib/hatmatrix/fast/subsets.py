"""What makes the searches for subsets quick, or else careful."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from hatmatrix.core import linalg
from hatmatrix.core.linalg import condition, lengths, r_factor, subtract_outer
from hatmatrix.core.problem import Problem
from hatmatrix.core.rank import FIRM, doubts, fit_columns, independent_columns
from hatmatrix.core.report import watched
from hatmatrix.core.rounding import MAX_SQUARED, MAX_UPDATED, TIE
from hatmatrix.core.types import Indices, Mask, Matrix, Vector
from hatmatrix.methods import greedy
from hatmatrix.methods.best_subset import Tree

MAX_ROOTS = 20_000  # a few seconds' work
BATCH = 30_000  # entries of V that stay in the processor's cache
MAX_WORK = 5e11  # entries of V in about an hour's work
FORECAST_EVERY = 5000  # batches, which take under a second
MAX_SHRINKAGE = 10  # of a dual by updates, whose rounding errors do not shrink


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
    is_safe = independent and condition(R) < MAX_SQUARED
    guarded = partial(Guarded, noise=noise, steps=steps)
    kind: Callable = InnerProducts if is_safe else guarded
    return greedy.nested_fits(X, y, greedy.forward_order(X, y, steps, kind))


def backward_fits(problem: Problem) -> Matrix:
    """Drop the column that raises RSS least, redundant ones first."""
    left = independent_columns(problem.X, problem.noise).tolist()
    R, c, dropped = problem.X[:, left], problem.y, list[int]()
    while left:
        R, c = linalg.triangulate(R, c)
        kappa = condition(R[: len(left)])
        # Beside near copies, an update ruins the duals, so find them afresh.
        steps = len(left) if kappa < MAX_UPDATED else 1
        kind = InnerProducts if kappa < MAX_SQUARED else greedy.Remainders
        order = greedy.backward_order(R, c, steps, kind)
        dropped += [left[i] for i in order]
        left, R = np.delete(left, order).tolist(), np.delete(R, order, axis=1)
    return greedy.nested_fits(problem.X, problem.y, dropped[::-1])


class Neighbours:
    """Least squares on some terms, with the residual e.

    Column j of Z is the dual of x_j if that is kept, and else its remainder.
    """

    def __init__(self, problem: Problem, terms: set[int]) -> None:
        self.terms, self.owners = terms, problem.coding.owners
        X, y, noise = problem.X, problem.y, problem.noise
        J = problem.coding.columns_of(terms)
        kept = J[independent_columns(r_factor(X[:, J]), noise[J])]
        self.kept = np.isin(np.arange(len(noise)), kept)
        k, order = len(kept), np.argsort(~self.kept, kind="stable")
        R, self.y = linalg.triangulate(X[:, order], y)
        inverse, rest = linalg.invert_triangle(R[:k, :k]), order[k:]
        self.X, self.e = R[:, order.argsort()], self.y.copy()
        self.Z, self.noise = self.X.copy("F"), noise.copy()
        self.Z[:k, kept], self.Z[:k, rest], self.e[:k] = inverse.T, 0, 0
        self.noise[rest] += noise[kept] @ abs(inverse @ R[:k, k:])
        self.first = self.length = lengths(self.Z)
        self.is_vague = (noise[kept] @ abs(inverse) > FIRM).any()  # so refit
        # A term is tangled if a redundant column could stand in for part of it.
        self.lost = lost = J[~self.kept[J]]
        parts = (self.Z[:, kept] / self.length[kept]).T @ self.X[:, lost]
        needed = kept[(abs(parts) > self.noise[lost]).any(1) | self.is_vague]
        self.tangled = {*self.owners[needed], *self.owners[lost]}

    def worth_trying(self, free: set[int]) -> list[int]:
        """List these terms, last first, less single columns that cannot win."""
        owners, is_real = self.owners, self.kept | (self.length > self.noise)
        is_single = (np.bincount(owners)[owners] == 1) & is_real
        is_single &= np.isin(owners, [*free - self.tangled])
        along = np.where(self.kept, self.y @ self.Z, self.e @ self.Z)
        merit = abs(along) / np.where(is_real, self.length, 1)
        for sign, side in (-1, self.kept), (1, ~self.kept):
            found = sign * merit[J := np.flatnonzero(is_single & side)]
            free = free - {*owners[J[found.argsort()[:-1]]]}
        return sorted(free, reverse=True)

    def after(self, t: int) -> tuple[float, int]:
        """Give the RSS, and the rank, if term t joins or leaves."""
        J, rank = np.flatnonzero(self.owners == t), int(self.kept.sum())
        if t not in self.terms:
            new, rss = fit_columns(self.Z[:, J], self.e, self.noise[J])
            return rss, rank + len(new)
        # These are the directions that the other kept columns lack.
        Q = np.linalg.qr(self.Z[:, J[self.kept[J]]])[0]
        L = self.lost[(self.owners[self.lost] != t) & (t in self.tangled)]
        new, cost = fit_columns(Q.T @ self.X[:, L], self.y @ Q, self.noise[L])
        return float(self.e @ self.e) + cost, rank + len(new) - Q.shape[1]

    def drop(self, t: int) -> bool:
        """Drop an untangled term by an update, and tell if that is accurate."""
        Q = np.linalg.qr(self.Z[:, J := self.owners == t])[0]
        self.terms, self.kept[J], self.Z[:, J] = self.terms - {t}, False, 0
        for q in Q.T:  # the duals lose each direction, and the rest regain it
            self.e += q * (q @ self.y)
            parts = np.where(self.kept, q @ self.Z, -q @ self.X)
            subtract_outer(self.Z, q, parts)
        self.length = lengths(self.Z)
        return not (MAX_SHRINKAGE * self.length < self.first)[self.kept].any()


class Nodes(NamedTuple):
    """Many nodes, along the last axis, that all have m free columns."""

    rss: Vector
    size: Indices
    model: np.ndarray  # an integer, with bit j set if column j is in the model
    bits: np.ndarray  # those of the free columns
    slopes: Matrix  # likewise
    V: np.ndarray  # their block of the inverse of XᵀX

    def take(self, which: Indices) -> "Nodes":
        """Keep the nodes at these positions."""
        return Nodes._make(part.take(which, axis=-1) for part in self)

    def children(self) -> "Nodes":
        """Drop a dear free column of each node, and then instead fix it."""
        rss, size, model, bits, b, V = self
        cost = b * b / V.diagonal().T
        cost[0] *= 2  # unless it is far from dearest, keep to backward's order
        dearest = cost.argmax(axis=0), ..., np.arange(len(rss))
        for part in bits, b, V, V.swapaxes(0, 1):  # put it first, in place
            part[0], part[dearest] = part[dearest].T, part[0].T.copy()
        ratio, rest = V[0, 1:] / V[0, 0], V[1:, 1:]
        fixed = rss, size, model, bits[1:], b[1:], rest
        less = rss + b[0] ** 2 / V[0, 0], size - 1, model ^ bits[0], bits[1:]
        dropped = *less, b[1:] - ratio * b[0], rest - ratio * V[1:, :1]
        pairs = zip(dropped, fixed, strict=True)
        return Nodes._make(np.concatenate(pair, axis=-1) for pair in pairs)

    def hopeful(self, record: Vector) -> Indices:
        """Find the nodes that might beat a record by dropping more columns."""
        # Let C be the slopes' correlations and t their t statistics times σ,
        # signed to be positive. Dropping a set costs tᵀC⁻¹t, which is at least
        # 2zᵀt − zᵀCz for any z. Let g sum the positive entries in each row of
        # C. Then z = t/g shows that the set costs at least its sum of t²/g.
        unit = np.copysign(self.V.diagonal().T ** -0.5, self.slopes)
        C, cost = self.V * unit, (self.slopes * unit) ** 2
        g = np.maximum(C * unit[:, None], 0, out=C).sum(axis=0)
        least = np.tri(len(g)) @ np.sort(cost / g, axis=0)  # of 1, 2... columns
        sizes = self.size - np.arange(1, len(g) + 1)[:, None]
        return (self.rss + least < record[sizes]).any(axis=0).nonzero()[0]


class StackedTree(Tree):
    """Batches of nodes whose RSS is updated from their parent's, not refitted.

    That is safe only if the free columns are far from dependent. Any other
    node is a root: it is factored afresh, and split on a column at fault.
    """

    def __init__(self, problem: Problem, start: Matrix) -> None:
        self.problem, self.record = problem, problem.rss(start)
        self.bits = 1 << np.arange(start.shape[1], dtype=np.int64)
        self.turns, self.root_count = watched(count(1), "branches"), 0
        self.roots = self._roots([], np.sum(start == 0, 0).argsort().tolist())
        self.waiting = [next(self.roots)]

    def branch(self) -> tuple[Vector, Indices, Indices]:
        """Visit the latest batch, and offer only nodes that set a record."""
        if next(self.turns) % FORECAST_EVERY == 0:
            self._require_an_end()
        rss, size, *_ = self.nodes = self.waiting.pop()
        rss = np.where(rss < self.record[size], rss, np.inf)
        np.minimum.at(self.record, size, rss)
        return np.where(rss == self.record[size], rss, np.inf), size, size

    def columns(self, i: int) -> list[int]:
        """List the columns in the model of node i."""
        return np.flatnonzero(self.bits & self.nodes.model[i]).tolist()

    def keep(self, promising: Mask) -> None:
        """Let the children wait their turn, of nodes that pass our bound."""
        if m := len(self.nodes.V):
            kept, n = self.nodes.hopeful(self.record), BATCH // m**2
            for i in range(0, len(kept), n):
                self.waiting.append(self.nodes.take(kept[i : i + n]).children())
        self.waiting = self.waiting or list(islice(self.roots, 1))

    def _require_an_end(self) -> None:
        """Forecast the work left, from a sample of the nodes at each depth."""
        work, rng = 0.0, np.random.default_rng(0)
        for nodes in self.waiting:
            weight = float(self.root_count)  # as many roots may be to come
            while m := len(nodes.V):
                work += weight * nodes.V.size
                kept = rng.permutation(nodes.hopeful(self.record))
                weight *= max(len(kept) / (BATCH // m**2), 1)
                nodes = nodes.take(kept[: BATCH // m**2]).children()
        if work > MAX_WORK:
            fault = "best_subset would take hours, as so many columns matter"
            raise ValueError(f"{fault}. Use fewer, or hm.forward or hm.lasso.")

    def _roots(self, fixed: list[int], free: list[int]) -> Iterator[Nodes]:
        """Factor a node. If it is unsafe, drop one column, and then fix it."""
        self.root_count += 1
        if self.root_count > MAX_ROOTS:
            fault = "X has too many redundant or nearly redundant columns"
            raise ValueError(f"{fault}. Drop those with a huge hm.vif.")
        S, f, can_fix = fixed + free, len(fixed), True
        R, c = linalg.triangulate(self.problem.X[:, S], self.problem.y)
        kept, rss = fit_columns(R, c, noise := self.problem.noise[S])
        k = len(doubts(R, noise))
        T = R[f:k, f:k] / lengths(R[f:k, f:k])
        is_safe = k == len(S) and condition(T) <= MAX_UPDATED
        inverse = linalg.invert_triangle(T)
        W = inverse[: len(free) * is_safe]  # an unsafe root has no children
        # A little is added so that no record is refitted for a tie.
        whole = (1 + TIE) * rss, len(kept), self.bits[S][kept].sum()
        node = *whole, self.bits[free], W @ c[f:k], W @ W.T
        yield Nodes._make(np.array(part)[..., None] for part in node)
        if is_safe or k < f or node[0] >= self.record[f]:
            return  # no best subset needs dependent columns
        if k < len(S):  # column k is redundant: see which others it repeats
            c = abs(linalg.invert_triangle(R[:k, :k]) @ R[:k, k])
            tied = c * lengths(R[:, :k]) > noise[k] + noise[:k] @ c
            can_fix = tied.sum() > 1 and tied[f:].any()  # one copy will do
        else:
            k = f + int(lengths(inverse.T).argmax())  # the most inflated
        rest = [j for j in free if j != S[k]]
        yield from self._roots(fixed, rest)
        if can_fix:
            yield from self._roots([*fixed, S[k]], rest)
