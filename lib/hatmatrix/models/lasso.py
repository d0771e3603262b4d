"""The lasso, and the rule that a penalty applies to one coefficient."""

from bisect import bisect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from hatmatrix.core.arguments import read_grid, read_number
from hatmatrix.core.model import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.report import watched
from hatmatrix.core.types import Knot, Matrix, Values, Vector
from hatmatrix.fast.active_set import knots
from hatmatrix.fast.working_set import sparse_path
from hatmatrix.methods import thresholds
from hatmatrix.methods.homotopy import lambda_max
from hatmatrix.models.method import method


def read_off(
    path: Iterator[Knot], position: Callable[[float, Vector], float], at: Vector
) -> tuple[Vector, Matrix]:
    """Give λ and β where a position that rises along the path is `at`."""
    # Keep only the knots on either side of a value, and stop after the last.
    marks, kept = sorted(at.tolist()), list[tuple]()
    for knot in watched(path, "knots"):
        passed = bisect(marks, place := position(*knot))
        if len(kept) > 1 and kept[-2][0] == passed:
            kept.pop()
        kept.append((passed, place, *knot))
        if passed == len(marks):
            break
    _, positions, lambdas, solutions = map(np.array, zip(*kept, strict=True))
    share, left = np.modf(np.interp(at, positions, np.arange(len(kept))))
    above, below = solutions.take(left.astype(int) + [[0], [1]], 0, mode="clip")
    coefs = above + share[:, None] * (below - above)
    return np.interp(at, positions, lambdas), coefs


def lasso_coefficients(
    X: Matrix, y: Vector, lambdas: Vector, start: Knot
) -> Matrix:
    """Solve the lasso on centred data, one row for each falling penalty."""
    path = knots(X, y, float(lambdas[-1]), start)
    return read_off(path, lambda lam, _: -lam, -lambdas)[1]


def lasso_grid(problem: Problem, largest: float) -> Vector:
    """Space 100 penalties evenly on a log scale, down from the largest."""
    can_fit_exactly = problem.X.shape[1] >= problem.n
    return (largest or 1) * np.logspace(0, -2 if can_fit_exactly else -4, 100)


@method
def lasso(
    problem: Problem,
    lambdas: Values | None = None,
    *,
    budgets: Values | None = None,
    standardize: bool = True,
) -> Path:
    """Minimise ½·RSS + λ‖β‖₁ exactly, for each λ.

    The arguments are as for `ridge`. λ = 0 gives the least-squares solution of
    least 1-norm. The default is 100 values, from the smallest λ that zeroes
    every coefficient down to 1/10,000 of it (1/100 if p ≥ n). In place of λ,
    ``budgets`` are limits on ‖β‖₁, on the scale that is penalised. The path's
    grid is then the penalties that give them.

    Where several solutions tie, as when a column is duplicated, this gives one
    whose columns are independent. They all have the same fitted values.

    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> hm.lasso(X, y, 1, standardize=False, intercept=False).coefs.tolist()
    [[2.0, -1.0, 0.0]]
    """
    if lambdas is not None and budgets is not None:
        raise ValueError("Give lambdas or budgets, but not both.")
    grid = None if lambdas is None else read_grid(lambdas, "lambdas")
    if budgets is not None or (grid is not None and not grid.all()):
        X, y, scale = problem.full_rank(standardize)
    else:  # a penalty keeps rounding error out, whatever the rank
        y, scale = problem.y, problem.scale(standardize)
        X = problem.X / scale if standardize else problem.X
    if budgets is not None:
        limits = read_grid(budgets, "budgets")
        grid, coefs = read_off(knots(X, y), lambda _, b: abs(b).sum(), limits)
    else:
        grid = lasso_grid(problem, lambda_max(X, y)) if grid is None else grid
        coefs = sparse_path(lasso_coefficients, X, y, grid)
    coefs /= scale
    is_default = lambdas is None and budgets is None
    rest: Any = {"settings": {"budgets": None}, "open_ended": is_default}
    return Path.of(problem, "lasso", "lambda", coefs, grid, **rest)


@method
def lasso_knots(problem: Problem, *, standardize: bool = True) -> Path:
    """Give the lasso at each λ where its path bends, and at λ = 0.

    The path is a straight line from each of these to the next. Once λ is below
    the rounding error of the correlations, it ends in one step, at least
    squares on the active columns. The arguments are as for `lasso`.

    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> hm.lasso_knots(X, y, standardize=False, intercept=False).grid.tolist()
    [3.0, 2.0, 0.5, 0.0]
    """
    R, c, scale = problem.full_rank(standardize)
    path = watched(knots(R, c), "knots")
    grid, coefs = map(np.array, zip(*path, strict=True))
    return Path.of(problem, "lasso", "lambda", coefs / scale, 1.0 * grid)


def threshold(z: Values, lam: float, q: float) -> Any:
    """Return the global minimiser of ½(b − z)² + λ|b|^q/q, for each z.

    The result has the shape of z, and λ and q are at least 0. Ridge has q = 2
    and the lasso q = 1. For q = 0 the penalty is λ for any b other than 0.
    Where 0 ties with another minimiser, as it can for q < 1, the result is 0.

    >>> hm.threshold([3, -2, 0.5], lam=1, q=0.5).round(3).tolist()
    [2.347, 0.0, 0.0]
    """
    if np.asarray(z).dtype.kind not in "biuf":
        raise TypeError("z must hold real numbers.")
    if not np.isfinite(z).all():
        raise ValueError("z has missing or infinite values.")
    values = np.asarray(z, dtype=np.float64)
    lam, q = read_number(lam, "lam", zero=True), read_number(q, "q", zero=True)
    if q == 0 or lam == 0:
        return thresholds.hard_threshold(values, lam)[()]
    if q == 1:
        return thresholds.soft_threshold(values, lam)
    # An infinite power still falls on the right side of the comparison.
    with np.errstate(over="ignore", divide="ignore"):
        return thresholds.power_threshold(values, lam, q)[()]
