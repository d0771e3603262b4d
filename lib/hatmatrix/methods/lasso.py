"""The lasso."""

import numpy as np
from numpy.typing import ArrayLike

from hatmatrix.core.arguments import read_grid, require_at_most_one
from hatmatrix.core.design import design
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Knot, Matrix, Vector
from hatmatrix.methods.homotopy import homotopy
from hatmatrix.methods.knots import interpolate
from hatmatrix.methods.working_set import lambda_max, sparse_path


def lasso_grid(problem: Problem, largest: float) -> Vector:
    """Space 100 penalties evenly on a log scale, down from the largest."""
    is_wide = problem.X.shape[1] >= problem.n
    return (largest or 1) * np.logspace(0, -2 if is_wide else -4, 100)


def lasso_coefficients(
    X: Matrix, y: Vector, lambdas: Vector, start: Knot
) -> Matrix:
    """Solve the lasso on centred data, one row for each falling penalty."""
    knots, solutions = _knots(X, y, float(lambdas[-1]), start)
    return interpolate(knots[::-1], solutions[::-1], lambdas)


def lambda_for_budget(X: Matrix, y: Vector, budgets: Vector) -> Vector:
    """Find the penalty at which ‖β‖₁ equals each budget, or else 0."""
    knots, solutions = _knots(X, y)
    return np.interp(budgets, abs(solutions).sum(axis=1), knots)


def lasso_path(
    problem: Problem,
    lambdas: ArrayLike | None,
    standardize: bool,
    budgets: ArrayLike | None = None,
) -> Path:
    """Solve a problem by the lasso."""
    require_at_most_one(lambdas=lambdas, budgets=budgets)
    X, y, scale = problem.essence(standardize)
    if lambdas is not None:
        grid = read_grid(lambdas, "lambdas")
    elif budgets is not None:
        grid = lambda_for_budget(X, y, read_grid(budgets, "budgets"))
    else:
        grid = lasso_grid(problem, lambda_max(X, y))
    coefs = sparse_path(lasso_coefficients, X, y, grid)
    coefs /= scale
    return Path.of(problem, "lasso", "lambda", coefs, grid)


@solved_by(lasso_path)
def lasso(
    X: Data,
    y: Data,
    lambdas: ArrayLike | None = None,
    *,
    budgets: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
) -> Path:
    """Minimise ½·RSS + λ‖β‖₁ exactly, for each λ.

    Where several solutions tie, as when a column is duplicated, this gives one
    whose columns are independent. They all have the same fitted values.

    Parameters
    ----------
    X, y
        As for `ols`. There may be more columns than rows.
    lambdas : float or list of float, optional
        The penalties, in any order. 0 gives the least-squares solution of
        least 1-norm. The default is 100 values, from the smallest λ that
        zeroes every coefficient down to 1/10,000 of it (1/100 if p ≥ n).
    budgets : float or list of float, optional
        Limits t on ‖β‖₁, in place of ``lambdas``, on the scale that is
        penalised. The path's grid is then the penalties that give them.
    standardize, intercept : bool
        As for `ridge`.

    Returns
    -------
    Path
        One model for each λ, in the units of X.

    Examples
    --------
    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> hm.lasso(X, y, 1, standardize=False, intercept=False).coefs.tolist()
    [[2.0, -1.0, 0.0]]
    """
    problem = design(X, y, intercept).problem()
    return lasso_path(problem, lambdas, standardize, budgets)


def lasso_knots(
    X: Data, y: Data, *, standardize: bool = True, intercept: bool = True
) -> Path:
    """Give the lasso at each λ where its path bends, and at λ = 0.

    The path is a straight line from each of these to the next. The arguments
    are as for `lasso`.

    Examples
    --------
    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> hm.lasso_knots(X, y, standardize=False, intercept=False).grid.tolist()
    [3.0, 2.0, 0.5, 0.0]
    """
    problem = design(X, y, intercept).problem()
    R, z, scale = problem.essence(standardize)
    knots, solutions = _knots(R, z)
    return Path.of(problem, "lasso", "lambda", solutions / scale, knots)


def _knots(
    X: Matrix, y: Vector, stop: float = 0.0, start: Knot | None = None
) -> tuple[Vector, Matrix]:
    if X.shape[1] == 0:
        return np.zeros(1), np.zeros((1, 0))
    # dot is quicker than @, but would copy a slice of a matrix at every knot.
    return homotopy(X if X.flags.forc else X.copy(), y, stop, start)
