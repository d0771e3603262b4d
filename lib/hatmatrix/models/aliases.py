"""Least squares when columns may be redundant, and what it says of new rows."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hatmatrix.core.linalg import invert_triangle, lengths, r_factor
from hatmatrix.core.problem import Problem
from hatmatrix.core.rank import fit_columns, independent_columns
from hatmatrix.core.rounding import HALF_DIGITS, rounding
from hatmatrix.core.types import Indices, Mask, Matrix, Vector
from hatmatrix.fast.factors import BLOCK_ENTRIES
from hatmatrix.methods.least_squares import least_squares

# New rows may be rounded this much more, as 32-bit numbers are, and still obey.
LEEWAY = 64 * HALF_DIGITS


class Solution:
    """Least squares on the columns ``kept``, which span those ``lost``.

    Of ``outline``, ask only the means, the lengths and the noise.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, X = problem, problem.X
        kept = independent_columns(X, problem.noise)
        self.coef = np.zeros(X.shape[1])
        self.coef[kept] = least_squares(X[:, kept], problem.y)
        self._judge(problem, kept, float(problem.rss(self.coef)))

    def _judge(self, outline: Problem, kept: Indices, rss: float) -> None:
        self.outline, self.kept, self.rss = outline, kept, rss
        self.lost = (np.bincount(kept, None, len(self.coef)) == 0).nonzero()[0]
        self.df = outline.n - outline.intercept - len(kept)  # of the residuals
        self.tss = float(outline.y @ outline.y)
        self.noise = float(outline.y_noise + outline.noise @ abs(self.coef))
        self.is_exact = rss**0.5 <= self.noise  # so the residuals are rounding

    @cached_property
    def root(self) -> Matrix:
        """W with Cov(β̂) = σ²WWᵀ. Row 0 is the intercept's, even if absent."""
        inverse = invert_triangle(r_factor(self.problem.X[:, self.kept]))
        W = np.zeros((1 + len(self.coef), 1 + len(inverse)))
        W[0, 0], W[1 + self.kept, 1:] = self.problem.total_weight**-0.5, inverse
        W[0, 1:] = -self.problem.x_mean[self.kept] @ inverse
        return W if self.problem.intercept else W[:, 1:]

    def coordinates(self, rows: Matrix) -> Matrix:
        """Return [1 rows]·W. A row's leverage is its squared length there."""
        problem = self.problem
        Z = (problem.coding.dense(rows) - problem.x_mean) @ self.root[1:]
        Z[:, : problem.intercept] = problem.total_weight**-0.5
        return Z

    def rss_and_rank(self, terms: set[int]) -> tuple[float, int]:
        """Fit only the terms at these positions."""
        problem, J = self.problem, self.problem.coding.columns_of(terms)
        kept, rss = fit_columns(problem.X[:, J], problem.y, problem.noise[J])
        return rss, len(kept)

    @cached_property
    def C(self) -> Matrix:
        """The relations X[:, lost] = X[:, kept] @ C that the rows obey."""
        Q, R = np.linalg.qr(self.problem.X[:, self.kept])
        return np.linalg.solve(R, Q.T @ self.problem.X[:, self.lost])

    def broken_by(self, rows: Matrix) -> Indices:
        """Find the new rows that break a relation."""
        problem, kept, lost = self.outline, self.kept, self.lost
        if len(lost) == 0:
            return lost
        if (half := rows.shape[0] // 2) * len(self.coef) > BLOCK_ENTRIES:
            first, second = map(self.broken_by, [rows[:half], rows[half:]])
            return np.append(first, half + second)
        x = problem.coding.dense(rows) - problem.x_mean
        spread = lengths(problem.X) / problem.total_weight**0.5
        # The noise of a whole column bounds that of any one training row.
        error = problem.noise / problem.total_weight**0.5 * problem.n**0.5
        error = error * (1 + abs(x) / problem.scale())
        allowed = error[:, lost] + error[:, kept] @ abs(self.C)
        allowed += LEEWAY * spread[lost]
        miss = abs(x[:, lost] - x[:, kept] @ self.C)
        return np.flatnonzero((miss > allowed).any(axis=1))

    @property
    def vague(self) -> set[int]:
        """The interactions with an empty cell, and those that contain them."""
        coding = self.outline.coding
        terms, every = set(coding.owners[self.lost]), range(len(coding.terms))
        interactions = set().union(*map(coding.containing, every))
        return (terms & interactions).union(*map(coding.containing, terms))

    def predict(self, rows: Matrix) -> Vector:
        """Predict rows, unaffected by the choice of reference or order."""
        problem, unknown = self.outline, self.broken_by(rows)
        fit = problem.intercept_for(self.coef) + rows @ self.coef
        if len(unknown) and self.vague:  # so do without those terms
            terms = set(range(len(problem.coding.terms))) - self.vague
            rows = rows[unknown][:, problem.coding.columns_of(terms)]
            fit[unknown] = Solution(self.problem.restrict(terms)).predict(rows)
        elif len(unknown):
            coef = self.neutral()
            fit[unknown] = problem.intercept_for(coef) + rows[unknown] @ coef
        return fit

    def neutral(self) -> Vector:
        """Find the least-squares solution that favours no column and no level.

        A level with no rows has the average effect of the others.
        """
        if len(self.kept) == 0 or len(self.lost) == 0:
            return self.coef
        terms, ones = [*level_shares(self.outline)], self.outline.intercept
        gaps = sum(np.sum(shares == 0) for _, _, shares in terms)
        beta = self._least_varied() if len(self.lost) > gaps else 1 * self.coef
        full = [J for _, J, shares in terms if len(J) == len(shares)]
        for _, J, shares in terms:
            first = len(shares) - len(J)  # 1 if there is a reference
            effects = np.append(np.zeros(first), beta[J])  # of every level
            effects[shares == 0] = shares @ effects
            # The reference's goes to the intercept, or dummies in its place.
            shift = first * effects[0] if ones or full else 0
            beta[full[0] if full and not ones else []] += shift
            beta[J] = effects[first:] - shift
        return beta

    def _least_varied(self) -> Vector:
        """Keep the fit, and minimise the sum of its terms' variances."""
        size, owners = lengths(self.problem.X), self.problem.coding.owners
        # The solutions are the β with Bβ = coef[kept].
        B = np.c_[np.eye(len(self.kept)), self.outline.coding.dense(self.C)]
        B = B[:, np.append(self.kept, self.lost).argsort()]
        # Give each column length 1, and make those of each term orthonormal.
        # That sum is then ‖γ‖², so the shortest solution γ is the one.
        unit = 1 / np.where(size, size, np.inf)
        B *= np.outer(size[self.kept], unit)
        terms = [owners == t for t in np.flatnonzero(np.bincount(owners) > 1)]
        blocks = [(J, self._whitener(J)) for J in terms]
        for J, T in blocks:
            B[:, J] = B[:, J] @ T
        gamma = np.linalg.lstsq(B, (size * self.coef)[self.kept])[0]
        for J, T in blocks:
            gamma[J] = T @ gamma[J]
        return unit * gamma

    def _whitener(self, J: Mask) -> Matrix:
        R = r_factor(self.problem.X[:, J])
        kept = independent_columns(R, self.problem.noise[J])
        T, R = np.zeros((J.sum(),) * 2), r_factor(R[:, kept])
        T[np.ix_(kept, kept)] = invert_triangle(R / lengths(R))
        return T


def level_shares(problem: Problem) -> Iterator[tuple[str, Indices, Vector]]:
    """Yield each categorical term, its dummies, and its levels' shares."""
    coding = problem.coding
    squares = lengths(problem.X) ** 2 / problem.total_weight + problem.x_mean**2
    for term, levels in coding.levels.items():
        shares = squares[J := coding.columns_of({coding.terms.index(term)})]
        if len(J) < len(levels):  # the reference has the rest of the rows
            shares = np.append(1 - shares.sum(), shares)
        yield term, J, shares * (shares > len(shares) * rounding(problem.n))
