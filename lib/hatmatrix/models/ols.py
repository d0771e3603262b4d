"""Ordinary least squares, and orthogonal projection."""

import warnings
from dataclasses import replace
from itertools import compress

import numpy as np

from hatmatrix.core.model import Path
from hatmatrix.core.problem import Design, Problem, design
from hatmatrix.core.rank import fit_columns, independent_columns
from hatmatrix.core.types import Data, Indices, Matrix, Vector
from hatmatrix.models.aliases import Solution, level_shares
from hatmatrix.models.fit import Fit
from hatmatrix.models.method import declare
from hatmatrix.tables.columns import listing
from hatmatrix.tables.table import as_table

MAX_PROJECTOR_ROWS = 10_000


class AliasWarning(UserWarning):
    """A column was left out because other columns already span it."""


def rss_and_rank(problem: Problem, terms: set[int]) -> tuple[float, int]:
    """Fit only the terms at these positions."""
    J = problem.coding.columns_of(terms)
    kept, rss = fit_columns(problem.X[:, J], problem.y, problem.noise[J])
    return rss, len(kept)


def ols_path(problem: Problem) -> Path:
    """Give the coefficients that `Fit.predict` uses, as a path of one row."""
    solution = Solution(problem)
    coefs = solution.neutral()[None]
    rule = solution.predict if solution.vague else None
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
    return make_fit(data, data.problem(), slice(None))


def make_fit(data: Design, problem: Problem, columns: slice | Indices) -> Fit:
    """Fit the problem of these columns, and warn the user of any aliases."""
    solution = Solution(problem)
    sample = replace(data, X=data.X[:, columns] - data.shift[:-1][columns])
    model = float(problem.intercept_for(solution.coef)), solution.coef
    fit = Fit(*model, problem.coding, sample, problem, solution.kept, solution)
    if fit.aliased:
        message = ""
        for term, _, shares in level_shares(problem):
            levels = problem.coding.levels[term]
            if empty := listing(compress(levels, shares == 0)):
                message += f"{term!r} has no rows at {empty}. "
        message += (
            f"Left out {listing(fit.aliased)}: each is constant or a linear "
            "combination of other columns, and gets the coefficient 0."
        )
        warnings.warn(message, AliasWarning, stacklevel=3)
    return fit


declare(ols, ols_path)


# The projections take the columns as they are, and add no column of ones.
def orthonormal_basis(A: Data) -> Matrix:
    """Return orthonormal columns Q that span A, as many as its rank.

    >>> hm.orthonormal_basis([[1, 2], [1, 2], [1, 2]]).shape
    (3, 1)
    """
    return _basis(design(A, np.zeros(len(as_table(A))), intercept=False))


def project(A: Data, y: Data) -> Vector:
    """Return the point nearest to y in the span of the columns of A.

    >>> hm.project([1, 1, 1], [1, 2, 6]).round(6).tolist()
    [3.0, 3.0, 3.0]
    """
    data = design(A, y, intercept=False)
    Q = _basis(data)
    return Q @ (Q.T @ data.y)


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


def _basis(data: Design) -> Matrix:
    problem = data.problem()
    kept = independent_columns(problem.X, problem.noise)
    return np.linalg.qr(data.X[:, kept])[0]
