"""Ordinary least squares, and orthogonal projection."""

import warnings
from dataclasses import replace
from itertools import compress

import numpy as np

from hatmatrix.core.model import Path
from hatmatrix.core.problem import Design, Problem, design
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.models.absorbed import solve
from hatmatrix.models.aliases import Solution, level_shares
from hatmatrix.models.fit import Fit
from hatmatrix.models.method import declare
from hatmatrix.tables.columns import listing
from hatmatrix.tables.table import as_table

MAX_PROJECTOR_ROWS = 10_000


class AliasWarning(UserWarning):
    """A column was left out because other columns already span it."""


def ols_path(problem: Problem, terms: set[int] | None = None) -> Path:
    """Give what `Fit.predict` would use of these terms, as a path's one row."""
    J = slice(None) if terms is None else problem.coding.columns_of(terms)
    fit = Solution(problem if terms is None else problem.restrict(terms))
    coefs = np.zeros((1, len(problem.noise)))
    coefs[0, J] = fit.neutral()
    rule = (lambda rows: fit.predict(rows[:, J])) if fit.vague else None
    return Path.of(problem, "least squares", "model", coefs, predictor=rule)


def ols(
    X: Data, y: Data, intercept: bool = True, *, weights: Data | None = None
) -> Fit:
    """Fit a linear model by least squares.

    X is a data frame, a 2-D array or one column, with no column of ones, and y
    is the response. Or X is a formula, and y its table. Text and categories
    become dummies. With ``weights``, a column or its name, row i has variance
    σ²/wᵢ. A column that others span gets a 0, no standard error, and an
    `AliasWarning`, as does a level with no rows.

    >>> men = hm.datasets.prostate()
    >>> fit = hm.ols(men["lcavol"], men["lpsa"])
    >>> print(f"{fit.intercept:.3f} + {fit.coef[0]:.3f} x, R² {fit.r2:.3f}")
    1.507 + 0.719 x, R² 0.539
    >>> hm.ols("lpsa ~ lcavol * C(svi)", men).names
    ['lcavol', 'C(svi)[1]', 'lcavol:C(svi)[1]']
    """
    data = design(X, y, weights, intercept)
    data = replace(data, X=1 * data.X)  # a copy, for the fit to keep
    return make_fit(data)


def make_fit(data: Design) -> Fit:
    """Fit the data, and warn the user of any aliases."""
    s, coding = solve(data), data.coding
    problem, aliased = s.outline, [coding.names[j] for j in s.lost]
    model = float(problem.intercept_for(s.coef)), s.coef, coding
    counts = problem.n, problem.n - s.df, s.df
    fit = Fit(*model, *counts, aliased, s.rss, s.noise, s.is_exact, data, s)
    if aliased:
        message = ""
        for term, _, shares in level_shares(problem):
            if empty := listing(compress(coding.levels[term], shares == 0)):
                message += f"{term!r} has no rows at {empty}. "
        message += f"Left out {listing(aliased)}: each is constant or a linear "
        message += "combination of other columns, and gets the coefficient 0."
        warnings.warn(message, AliasWarning, stacklevel=3)
    return fit


declare(ols, ols_path)


# The projections take the columns as they are, and add no column of ones.
def orthonormal_basis(A: Data) -> Matrix:
    """Return orthonormal columns Q that span A, as many as its rank.

    >>> hm.orthonormal_basis([[1, 2], [1, 2], [1, 2]]).shape
    (3, 1)
    """
    data = design(A, np.zeros(len(as_table(A))), intercept=False)
    kept = Solution(data.problem()).kept
    return np.linalg.qr(data.coding.dense(data.X)[:, kept])[0]


def project(A: Data, y: Data) -> Vector:
    """Return the point nearest to y in the span of the columns of A.

    >>> hm.project([1, 1, 1], [1, 2, 6]).round(6).tolist()
    [3.0, 3.0, 3.0]
    """
    Q = orthonormal_basis(A)
    return Q @ (Q.T @ design(A, y, intercept=False).y)


def projector(A: Data) -> Matrix:
    """Return the n × n matrix that projects onto the columns of A.

    For a design it is the hat matrix. It takes 8n² bytes, so n ≤ 10,000.

    >>> hm.projector([1, 1]).round(6).tolist()
    [[0.5, 0.5], [0.5, 0.5]]
    """
    if (n := len(as_table(A))) > MAX_PROJECTOR_ROWS:
        fault = f"projector takes at most {MAX_PROJECTOR_ROWS:,}"
        raise ValueError(f"A has {n:,} rows, and {fault}. Use project.")
    Q = orthonormal_basis(A)
    return Q @ Q.T
