"""Least squares beside a category of many levels, with no dense dummies."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, issparse

from hatmatrix.core.linalg import r_factor
from hatmatrix.core.problem import Design, Problem
from hatmatrix.core.types import Matrix
from hatmatrix.models.aliases import Solution

MANY_LEVELS = 200  # with fewer, dense dummies take a fraction of a second


def solve(data: Design) -> Solution:
    """Fit least squares, and absorb the largest category if it is large."""
    levels = data.coding.levels
    term = max(levels, key=lambda term: len(levels[term]), default="")
    if issparse(data.X) and len(levels.get(term, ())) >= MANY_LEVELS:
        return Absorbed(data, data.coding.terms.index(term))
    return Solution(data.problem())


class Absorbed(Solution):
    """Centre the other columns within each level, and fit only those.

    By the Frisch-Waugh-Lovell theorem that gives their coefficients. A level's
    effect is then its mean of y, less what its means of those columns predict.
    """

    def __init__(self, data: Design, term: int) -> None:
        self.data, ones, (n, p) = data, int(data.intercept), data.X.shape
        is_dummy, places = data.coding.owners == term, 1 + np.arange(p)
        others = data.restrict(set(range(len(data.coding.terms))) - {term})
        # A level goes by its place in the table. The reference's is 0.
        level = (data.X @ (is_dummy * places)).astype(np.intp)
        weight = np.bincount(level, data.w, 1 + p)
        seen = np.flatnonzero(weight[1 - ones :]) + 1 - ones
        D = csr_array((data.w**0.5, (np.arange(n), level)))[:, seen]
        A, rest = others.stack(), places[~is_dummy]
        means = D.T @ A[:, ones:] / weight[seen, None]
        R, pooled = r_factor(A[:, ones:] - D @ means), r_factor(A)
        self.term, self.pooled = term, Solution(others.problem_from(pooled))
        fit = Solution(replace(self.pooled.problem, X=R[:, :-1], y=R[:, -1]))
        self.within, self.scale = fit, weight[seen] ** -0.5

        if ones and seen[0]:  # the reference is empty, so the last stands in
            seen[-1] = 0
        T = eye_array(1 + p, format="csc")[:, seen]  # from effects to the table
        T -= csr_array(T @ (seen > 0)[:, None]) @ T[[0]]  # less the reference's
        M, inverse = T @ means, fit.root[1 + fit.kept, ones:]
        self.parts = T, rest[fit.kept] - 1, means[:, fit.kept], inverse
        M[0], M[rest, np.arange(len(rest))] = M[0] + others.shift, -1
        self.coef = M[1:] @ np.append(-fit.coef, 1)
        slopes = csr_array(-M[:, fit.kept] @ inverse)
        self.root = hstack([T * self.scale, slopes], "csr")

        F = np.zeros((len(pooled) + 1, 1 + p + 1))  # a factor in length alone
        F[:-1, np.r_[:ones, rest, -1]] = pooled
        F[-1, 1:-1] = np.sqrt(weight[1:] * abs(1 - data.shift[:-1]))
        kept = np.union1d(seen[seen > 0], rest[fit.kept]) - 1
        self._judge(data.problem_from(F[:, 1 - ones :]), kept, fit.rss)
        # An empty level's dummy is 0, and a stand-in's is 1 less the others.
        spanned, lost = M[:, fit.lost] - M[:, fit.kept] @ fit.C, 1 + self.lost
        spans = np.c_[spanned[1:], -1.0 * is_dummy][kept]
        which = np.vstack([rest[fit.lost, None] == lost, weight[lost] > 0])
        self.C = csr_array(spans) @ csr_array(which)

    @cached_property
    def problem(self) -> Problem:  # type: ignore[override]
        """All the columns, factored densely, for the few jobs that need it."""
        return self.data.problem()

    def coordinates(self, rows: Matrix) -> Matrix:
        """Do as for any solution, but keep the zeros out."""
        T, J, means, inverse = self.parts
        D = hstack([np.ones((rows.shape[0], 1)), csr_array(rows)]) @ T
        Z = (rows[:, J] - self.data.shift[J] - D @ means) @ inverse
        return hstack([D * self.scale, csr_array(Z)], "csr")

    def rss_and_rank(self, terms: set[int]) -> tuple[float, int]:
        """Fit only the terms at these positions."""
        others = {t - (t > self.term) for t in terms - {self.term}}
        if self.term not in terms:
            return self.pooled.rss_and_rank(others)
        rss, rank = self.within.rss_and_rank(others)
        return rss, rank + len(self.kept) - len(self.within.kept)
