"""Check the data once, and reduce it to what a solver needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hatmatrix.core.arguments import read_flag
from hatmatrix.core.linalg import compress, lengths, r_factor, triangulate
from hatmatrix.core.rank import independent_rows
from hatmatrix.core.rounding import rounding
from hatmatrix.core.types import EPS, Data, Labels, Matrix, Vector
from hatmatrix.tables import table
from hatmatrix.tables.coding import Coding, learn_coding
from hatmatrix.tables.columns import listing, require_complete

# Squares of these sizes, summed over many rows, still fit in a float.
SMALLEST, LARGEST = 1e-140, 1e140


@dataclass(frozen=True, eq=False)
class Problem:
    """A regression with its weights and its intercept taken out.

    X and y are not the rows of the data but a small factor of them, which has
    the same residual sum of squares for every vector of coefficients. X is
    triangular if it has more rows than columns.
    """

    X: Matrix
    y: Vector
    n: int
    total_weight: float
    x_mean: Vector
    y_mean: float
    noise: Vector  # the length of the rounding error in each column of X
    noise_64: Vector  # the same, if numbers stored in 32 bits are exact
    y_noise: float
    intercept: bool
    coding: Coding

    def intercept_for(self, coefs: Vector | Matrix) -> Any:
        """Return the constant term for one vector of slopes, or each row."""
        return self.y_mean - coefs @ self.x_mean

    def rss(self, coefs: Vector | Matrix) -> Any:
        """Return the RSS of one vector of slopes, or of each row."""
        return np.sum((self.y - coefs @ self.X.T) ** 2, axis=-1)

    def scale(self, standardize: bool = True) -> Vector:
        """Return what to divide each column by before it is penalised.

        That is its standard deviation with divisor n, or its root mean square
        if there is no intercept. It is 1 for a column that does not vary.
        """
        if not read_flag(standardize, "standardize"):
            return np.ones(self.X.shape[1])
        spread = lengths(self.X) / self.total_weight**0.5
        return spread + (spread == 0)

    def full_rank(
        self, standardize: bool, penalised: bool = False
    ) -> tuple[Matrix, Vector, Vector]:
        """Return scaled X and y with as many rows as X has rank, and the scale.

        The rows left out hold only the part of y that no model can fit, and
        the rounding error that would make redundant columns seem to differ.
        A penalty tames that error, so then 32-bit numbers are taken as exact.
        """
        noise = self.noise_64 if penalised else self.noise
        X, y = independent_rows(self.X, self.y, noise)
        scale = self.scale(standardize)
        return X / scale if standardize else X, y, scale

    def restrict(self, terms: set[int]) -> "Problem":
        """Keep only the terms at these positions."""
        J, coding = self.coding.columns_of(terms), self.coding.restrict(terms)
        R, c = triangulate(self.X[:, J], self.y)
        kept = replace(self, X=R, y=c, x_mean=self.x_mean[J], coding=coding)
        return replace(kept, noise=self.noise[J], noise_64=self.noise_64[J])


@dataclass(frozen=True, eq=False)
class Design:
    """Checked data, as floats.

    X may be the caller's own array, so it is never changed, and no result
    keeps it. It is sparse if it is large and mostly dummies. With an intercept,
    ``shift`` holds the means, and is subtracted from rows as they are read.
    That keeps a huge offset, such as a timestamp's, out of the arithmetic.
    """

    X: Matrix
    y: Vector
    w: Vector  # each row's weight, which is 1 if none were given
    is_weighted: bool
    shift: Vector  # of the columns of X, then of y
    y_precision: float
    intercept: bool
    coding: Coding
    index: Labels

    def take(self, rows: Any) -> "Design":
        """Keep the rows that an index, a mask or a slice picks, unlabelled."""
        self.coding.require_room(len(self.y))
        X, y, w = self.X[rows], self.y[rows], self.w[rows]
        return replace(self, X=X, y=y, w=w, index=None)

    def restrict(self, terms: set[int]) -> "Design":
        """Keep a copy of the terms at these positions."""
        J, coding = self.coding.columns_of(terms), self.coding.restrict(terms)
        shift = self.shift[np.append(J, -1)]
        return replace(self, X=self.X[:, J], shift=shift, coding=coding)

    def stack(self) -> Matrix:
        """Form [1 X y], or [X y]. Weights enter here, unseen by any solver."""
        X, ones, shift = self.coding.dense(self.X), self.intercept, self.shift
        A = np.empty_like(X, shape=(len(X), ones + len(shift)))
        A[:, :ones], A[:, -1] = 1, self.y - shift[-1]
        np.subtract(X, shift[:-1], out=A[:, ones:-1])
        if self.is_weighted:
            A *= np.sqrt(self.w)[:, None]  # the column of ones too
        return A

    def blocks(self, step: int) -> Iterator[Matrix]:
        """Form that matrix so many rows at a time."""
        starts = range(0, len(self.y), step)
        return (self.take(slice(i, i + step)).stack() for i in starts)

    def triangle(self) -> Matrix:
        """Return the R factor of that matrix, by Householder reflections."""
        blocks = self.blocks(4000 + 16 * len(self.shift))  # not all the dummies
        parts = [compress(A[:, :-1], A[:, -1], intercept=False) for A in blocks]
        return r_factor(np.vstack(parts))

    def problem(self) -> Problem:
        """Reduce all the rows by QR, which suits any data."""
        return self.problem_from(self.triangle())

    def problem_from(self, R: Matrix, rows: Any = slice(None)) -> Problem:
        """Make a problem from a factor of these rows."""
        w = self.w[rows]
        n, total = int(np.count_nonzero(w)), float(w.sum())
        offset: Vector | float = 0.0
        if self.intercept:
            # The first row holds the means. What is left has been centred.
            offset, R = R[0, 1:] / R[0, 0], R[1:, 1:]
        mean, spread = self.shift + offset, lengths(R)
        stored = np.hypot(spread, total**0.5 * mean)
        computed = rounding(n) * np.hypot(spread, total**0.5 * offset)
        precision = np.append(self.coding.precision, self.y_precision)
        noise = precision * stored + computed
        if np.count_nonzero(constant := spread <= noise):
            R = R * ~constant  # a constant column becomes exactly zero
        noises = noise[:-1], (EPS * stored + computed)[:-1], noise[-1]
        reduced = R[:, :-1], R[:, -1], n, total, mean[:-1], float(mean[-1])
        return Problem(*reduced, *noises, self.intercept, self.coding)


def design(
    X: Data, y: Data, weights: Data | None = None, intercept: bool = True
) -> Design:
    """Check X and y, or a formula and a table, and find the means."""
    intercept = read_flag(intercept, "intercept")
    if isinstance(X, str):
        from hatmatrix.tables.formula import learn_formula  # slow to import

        learnt = learn_formula(X, y, intercept, weights)
        coding, matrix, response, intercept = learnt
        X, y = y, response
    else:
        coding, matrix = learn_coding(X, intercept)
    _require_moderate(matrix, coding.names)
    values, y_precision = table.read_column(y, "y")
    index = table.index_of(X)
    table.require_same_rows(index, matrix.shape[0], y, len(values), "y")
    _require_moderate(values[:, None], ["y"])
    index = table.index_of(y) if index is None else index
    w = table.read_weights(weights, X, index, len(values))
    shift, share = np.zeros(matrix.shape[1] + 1), w / w.sum()
    if intercept:
        shift[:-1], shift[-1] = share @ matrix, share.dot(values)
    rows = matrix, values, w, weights is not None
    return Design(*rows, shift, y_precision, intercept, coding, index)


def _require_moderate(X: Matrix, names: list[str]) -> None:
    sizes = lengths(X).tolist()  # a missing or infinite entry spoils the sum
    if min(sizes, default=1) >= SMALLEST and sum(sizes) <= LARGEST:
        return
    require_complete(X, names)
    is_used = abs(X).sum(axis=0) > 0
    is_odd = [not SMALLEST <= size <= LARGEST for size in sizes]
    if bad := np.array(names)[is_used & is_odd].tolist():
        fault = f"{listing(bad)} is outside {SMALLEST:g} to {LARGEST:g} in size"
        raise ValueError(f"{fault}, so cannot be squared. Change its units.")
