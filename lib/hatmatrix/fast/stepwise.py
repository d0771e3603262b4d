"""Fit every model that is one term away from this one, without refitting."""

import numpy as np

from hatmatrix.core import linalg
from hatmatrix.core.linalg import invert_triangle, lengths, subtract_outer
from hatmatrix.core.problem import Problem
from hatmatrix.core.rank import fit_columns, independent_columns
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import Indices, Matrix

MAX_SHRINKAGE = 10  # of a dual by updates, whose rounding errors do not shrink


class Neighbours:
    """Least squares on some terms, with the residual e.

    Column j of Z is the dual of x_j if that is kept, and else its remainder.
    """

    def __init__(self, problem: Problem, terms: set[int]) -> None:
        self.problem, self.terms = problem, terms
        self.owners = problem.coding.owners
        self._factor()

    def _factor(self) -> None:
        X, y, noise = self.problem.X, self.problem.y, self.problem.noise
        J = self.problem.coding.columns_of(self.terms)
        kept = J[independent_columns(X[:, J], noise[J])]
        self.kept = np.isin(np.arange(len(noise)), kept)
        k, order = len(kept), np.argsort(~self.kept, kind="stable")
        R, self.y = linalg.triangulate(X[:, order], y)
        inverse, rest = invert_triangle(R[:k, :k]), order[k:]
        self.X, self.e = R[:, order.argsort()], np.append(0 * kept, self.y[k:])
        self.Z, self.noise = self.X.copy("F"), noise.copy()
        self.Z[:k, kept], self.Z[:k, rest] = inverse.T, 0
        self.noise[rest] += noise[kept] @ abs(inverse @ R[:k, k:])
        self.first = self.length = lengths(self.Z)
        # A term is tangled if a redundant column could stand in for part of it.
        self.lost = lost = J[~self.kept[J]]
        parts = (self.Z[:, kept] / self.length[kept]).T @ self.X[:, lost]
        needed = kept[(abs(parts) > self.noise[lost]).any(axis=1)]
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
            best = found.max(initial=-np.inf)
            free = free - {*owners[J[found < best - HALF_DIGITS * abs(best)]]}
        return sorted(free, reverse=True)

    def after(self, t: int) -> tuple[float, int]:
        """Give the RSS, and the change of rank, if term t joins or leaves."""
        J = np.flatnonzero(self.owners == t)
        if t not in self.terms:
            new, rss = fit_columns(self.Z[:, J], self.e, self.noise[J])
            return rss, len(new)
        Q = self._span(J)  # the directions that the other kept columns lack
        if t in self.tangled:
            L = self.lost[self.owners[self.lost] != t]
            new, cost = fit_columns(
                Q.T @ self.X[:, L], self.y @ Q, self.noise[L]
            )
            return self.e @ self.e + cost, len(new) - Q.shape[1]
        return self.e @ self.e + np.sum((self.y @ Q) ** 2), -Q.shape[1]

    def move(self, t: int) -> None:
        """Let term t join or leave. The usual move, a plain drop, is quick."""
        self.terms = self.terms ^ {t}
        if t in self.terms or t in self.tangled:
            return self._factor()
        J = np.flatnonzero(self.owners == t)
        Q, self.kept[J], self.Z[:, J] = self._span(J), False, 0
        for q in Q.T:  # the duals lose each direction, and the rest regain it
            self.e += q * (q @ self.y)
            parts = np.where(self.kept, q @ self.Z, -q @ self.X)
            subtract_outer(self.Z, q, parts)
        self.length = lengths(self.Z)
        if (MAX_SHRINKAGE * self.length < self.first)[self.kept].any():
            self._factor()

    def _span(self, J: Indices) -> Matrix:
        return np.linalg.qr(self.Z[:, J[self.kept[J]]])[0]
