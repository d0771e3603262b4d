"""Check the data once, and reduce it to what a solver needs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hatmatrix.core.arguments import read_flag
from hatmatrix.core.linalg import compress, lengths, triangulate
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
    mirror: Vector | None = None  # set if one reflection made X from the rows

    def intercept_for(self, coefs: Vector | Matrix) -> Any:
        """Return the constant term for one vector of slopes, or each row."""
        return self.y_mean - coefs @ self.x_mean

    def rss(self, coefs: Vector | Matrix) -> Any:
        """Return the RSS of one vector of slopes, or of each row."""
        e = self.y - coefs @ self.X.T
        return np.vecdot(e, e)

    def residual_noise(self, coef: Vector) -> float:
        """Bound the length of the rounding error in a model's residuals."""
        return float(self.y_noise + self.noise @ abs(coef))

    def is_exact(self, coef: Vector) -> bool:
        """Tell whether a model's residuals are nothing but rounding errors."""
        return bool(np.sqrt(self.rss(coef)) <= self.residual_noise(coef))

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
        noise, noise_64 = self.noise[J], self.noise_64[J]
        return replace(kept, noise=noise, noise_64=noise_64, mirror=None)


@dataclass(frozen=True, eq=False)
class Design:
    """Checked data, as floats.

    X may be the caller's own array, so it is never changed, and no result
    keeps it. With an intercept, ``shift`` holds the means, and is subtracted
    from rows as they are read. That keeps a huge offset, such as a
    timestamp's, out of the arithmetic.
    """

    X: Matrix
    y: Vector
    w: Vector  # each row's weight, which is 1 if none were given
    is_weighted: bool
    shift: Vector  # of the columns of X, then of y
    precision: Vector  # likewise
    intercept: bool
    coding: Coding
    index: Labels

    def take(self, rows: Any) -> "Design":
        """Keep the rows that an index, a mask or a slice picks, unlabelled."""
        X, y, w = self.X[rows], self.y[rows], self.w[rows]
        return replace(self, X=X, y=y, w=w, index=None)

    def stack(self) -> Matrix:
        """Form [1 X y], or [X y]. Weights enter here, unseen by any solver."""
        ones, shift = self.intercept, self.shift
        A = np.empty_like(self.X, shape=(len(self.y), ones + len(shift)))
        A[:, :ones], A[:, -1] = 1, self.y - shift[-1]
        np.subtract(self.X, shift[:-1], out=A[:, ones:-1])
        if self.is_weighted:
            A *= np.sqrt(self.w)[:, None]  # the column of ones too
        return A

    def triangle(self) -> Matrix:
        """Return the R factor of that matrix, by Householder reflections."""
        A = self.stack()
        return compress(A[:, :-1], A[:, -1], intercept=False)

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
        noise = self.precision * stored + computed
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
    table.require_same_rows(index, len(matrix), y, len(values), "y")
    _require_moderate(values[:, None], ["y"])
    index = table.index_of(y) if index is None else index
    w = table.read_weights(weights, X, index, len(values))
    shift, share = np.zeros(matrix.shape[1] + 1), w / w.sum()
    if intercept:
        shift[:-1], shift[-1] = share @ matrix, share.dot(values)
    precision = np.append(coding.precision, y_precision)
    rows = matrix, values, w, weights is not None
    return Design(*rows, shift, precision, intercept, coding, index)


def _require_moderate(X: Matrix, names: list[str]) -> None:
    sizes = lengths(X).tolist()  # a missing or infinite entry spoils the sum
    if min(sizes, default=1) >= SMALLEST and sum(sizes) <= LARGEST:
        return
    require_complete(np.isfinite(X), names)
    suspects = [j for j, s in enumerate(sizes) if not SMALLEST <= s <= LARGEST]
    if bad := [names[j] for j in suspects if X[:, j].any()]:
        fault = f"{listing(bad)} is outside {SMALLEST:g} to {LARGEST:g} in size"
        raise ValueError(f"{fault}, so cannot be squared. Change its units.")
