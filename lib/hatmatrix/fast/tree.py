"""The search for best subsets, many nodes at a time and with a closer bound."""

from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from hatmatrix.core import linalg
from hatmatrix.core.linalg import condition, invert_triangle, lengths
from hatmatrix.core.problem import Problem
from hatmatrix.core.rank import doubts, fit_columns
from hatmatrix.core.report import watched
from hatmatrix.core.rounding import MAX_UPDATED, TIE
from hatmatrix.core.types import Indices, Mask, Matrix, Vector
from hatmatrix.methods.best_subset import Tree

MAX_ROOTS = 20_000  # a few seconds' work
# These count the entries of V.
FEW = 3000  # so few are quicker to visit than to bound
BATCH = 40_000  # this many stay in the processor's cache
MAX_WORK = 5e11  # about an hour's work
FORECAST_EVERY = 5000  # batches, which take under a second
Root = tuple[list[int], list[int]]  # its fixed and its free columns


class Nodes(NamedTuple):
    """Many nodes, along the last axis, that have the same free columns."""

    rss: Vector
    size: Indices
    model: np.ndarray  # an integer, with bit j set if column j is in the model
    slopes: Matrix  # of the free columns
    V: np.ndarray  # their block of the inverse of XᵀX

    def take(self, which: Indices) -> "Nodes":
        """Keep the nodes at these positions."""
        return Nodes(*(part.take(which, axis=-1) for part in self))

    def children(self, bit: int) -> "Nodes":
        """Drop the first free column of each node, and then instead fix it."""
        rss, size, model, b, V = self
        fixed, ratio = (rss, size, model, b[1:], V[1:, 1:]), V[0, 1:] / V[0, 0]
        rss, b = rss + b[0] ** 2 / V[0, 0], b[1:] - ratio * b[0]
        dropped = rss, size - 1, model ^ bit, b, V[1:, 1:] - ratio * V[1:, :1]
        pairs = zip(dropped, fixed, strict=True)
        return Nodes(*(np.concatenate(pair, axis=-1) for pair in pairs))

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
        self.X, self.y, self.noise = problem.X, problem.y, problem.noise
        self.bits = 1 << np.arange(len(self.noise), dtype=np.int64)
        # Columns that join the nested fits early are dear: settle them first.
        order = np.sum(start == 0, axis=0).argsort().tolist()
        self.roots: list[Root] = [([], order)]
        self.stack, self.record = list[Nodes](), problem.rss(start)
        self.waiting = self.roots if order else []
        self.turns, self.root_count = watched(count(1), "branches"), 0

    def branch(self) -> tuple[Vector, Indices, Indices]:
        """Visit the latest batch, and offer only children that set a record."""
        if next(self.turns) % FORECAST_EVERY == 0:
            self._require_an_end()
        self.root = None if self.stack else self.roots.pop()
        if self.root:
            return self._factor(self.root)
        parents = self.stack.pop()
        self.nodes = parents.children(self.free[-len(parents.V)])
        rss, size = (part[: len(parents.rss)] for part in self.nodes[:2])
        np.minimum.at(self.record, size, rss)
        return np.where(rss == self.record[size], rss, np.inf), size, size

    def columns(self, i: int) -> list[int]:
        """List the columns in the model of child i."""
        if self.root:
            return self.model
        return np.flatnonzero(self.bits & self.nodes.model[i]).tolist()

    def keep(self, promising: Mask) -> None:
        """Split a promising root, or stack the nodes that pass our bound."""
        if self.root:
            if promising[0] and self.root[1]:
                self._split(*self.root)
        elif (nodes := self.nodes).V.size > FEW:
            kept, n = nodes.hopeful(self.record), BATCH // len(nodes.V) ** 2
            batches = (kept[i : i + n] for i in range(0, len(kept), n))
            self.stack += map(nodes.take, batches)
        elif nodes.V.size:
            self.stack.append(nodes)
        self.waiting = self.stack or self.roots

    def _require_an_end(self) -> None:
        """Forecast the work left, from a sample of the nodes at each depth."""
        work, rng = 0.0, np.random.default_rng(0)
        for nodes in self.stack:
            weight = 1.0 + len(self.roots)  # the nodes that each one stands for
            while len(nodes.V) > 1:
                nodes = nodes.children(0)
                work += weight * nodes.V.size
                kept = rng.permutation(nodes.hopeful(self.record))
                nodes = nodes.take(kept[: BATCH // len(nodes.V) ** 2])
                weight *= len(kept) / max(len(nodes.rss), 1)
        if work > MAX_WORK:
            raise ValueError(
                "best_subset would take hours: so many of these columns matter "
                "about equally that few subsets can be ruled out. Give it "
                "fewer columns, or use hm.forward, hm.stepwise or hm.lasso."
            )

    def _factor(self, root: Root) -> tuple[Vector, Indices, Indices]:
        """Describe a root as if it were an only child."""
        self.root_count += 1
        if self.root_count > MAX_ROOTS:
            raise ValueError(
                "X has too many redundant or nearly redundant columns for "
                "best_subset to try every way of leaving them out. Remove "
                "those with a huge hm.vif, or use hm.forward or hm.lasso."
            )
        S = root[0] + root[1]
        self.R, self.c = linalg.triangulate(self.X[:, S], self.y)
        kept, rss = fit_columns(self.R, self.c, self.noise[S])
        self.model = [S[j] for j in kept]
        # A little is added so that no record is refitted for a tie.
        bound = np.array([(1 + TIE) * rss])
        return bound, np.array([len(kept)]), np.array([len(root[0])])

    def _split(self, fixed: list[int], free: list[int]) -> None:
        """Stack a root if that is safe, or else drop one column, and fix it."""
        S, R, f = fixed + free, self.R, len(fixed)
        noise, can_fix = self.noise[S], True
        if (k := len(doubts(R, noise))) < f:
            return  # no best subset needs dependent columns
        if k < len(S):  # column k is redundant: see which others it repeats
            c = abs(solve_triangular(R[:k, :k], R[:k, k])) if k else noise[:0]
            tied = c * lengths(R[:, :k]) > noise[k] + noise[:k] @ c
            can_fix = tied.sum() > 1 and tied[f:].any()  # one copy will do
        elif condition(T := R[f:k, f:k]) > MAX_UPDATED:
            duals = invert_triangle(T / lengths(T)).T
            k = f + int(lengths(duals).argmax())  # the most inflated
        else:
            W, c = invert_triangle(T / lengths(T)), self.c
            rss, model = (1 + TIE) * c[k:] @ c[k:], self.bits[S].sum()
            node = rss, k, model, W @ c[f:k], W @ W.T
            self.stack.append(Nodes(*(np.array(a)[..., None] for a in node)))
            self.free = self.bits[free]
            return
        rest = [j for j in free if j != S[k]]
        if can_fix:
            self.roots.append(([*fixed, S[k]], rest))
        self.roots.append((fixed, rest))
