"""Ridge regression."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from hatmatrix.core.arguments import read_grid, require_at_most_one
from hatmatrix.core.design import design
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector


def ridge_coefficients(
    U: Matrix, d: Vector, Vt: Matrix, y: Vector, lambdas: Vector
) -> Matrix:
    """Solve ridge regression for X = UDVᵀ, one row for each penalty."""
    gains = d / (d**2 + lambdas[:, None])
    return (gains * (U.T @ y)) @ Vt


def effective_df(d: Vector, lambdas: Vector) -> Vector:
    """Sum the shrinkage factors, for each penalty."""
    return np.sum(d**2 / (d**2 + lambdas[:, None]), axis=1)


def lambda_for_df(d: Vector, df: Vector) -> Vector:
    """Find the penalty that gives each df, by bisection on a log scale."""
    # If all the singular values were equal, λ would be d²(rank/df − 1).
    ratio = len(d) / df - 1
    low, high = d.min() ** 2 * ratio, d.max() ** 2 * ratio
    for _ in range(64):
        middle = np.sqrt(low) * np.sqrt(high)
        too_small = effective_df(d, middle) > df
        low = np.where(too_small, middle, low)
        high = np.where(too_small, high, middle)
    return high


def ridge_grid(d: Vector, lambdas: ArrayLike | None) -> Vector:
    """Check the given penalties, or span the range in which they matter."""
    if lambdas is not None:
        return read_grid(lambdas, "lambdas")
    largest, smallest = d[[0, -1]] if len(d) else (1, 1)
    return np.geomspace(1e3 * largest**2, 1e-3 * smallest**2, 100)


def ridge_path(
    problem: Problem,
    lambdas: ArrayLike | None,
    standardize: bool,
    df: ArrayLike | None = None,
) -> Path:
    """Solve a problem by ridge regression."""
    require_at_most_one(lambdas=lambdas, df=df)
    X, y, scale, U, d, Vt = problem.spectrum(standardize)
    if df is not None:
        lambdas = lambda_for_df(d, _read_df(df, rank=len(d)))
    grid = ridge_grid(d, lambdas)
    if Vt is None:  # d[0] cancels, but keeps the products within range
        coefs = ridge_coefficients(U, d, (U * (d[0] / d)).T, y, grid) @ X
        scale = scale * d[0]
    else:
        coefs = ridge_coefficients(U, d, Vt, y, grid)
    coefs /= scale
    return Path.of(problem, "ridge", "lambda", coefs, grid, partial(_df, d))


@solved_by(ridge_path)
def ridge(
    X: Data,
    y: Data,
    lambdas: ArrayLike | None = None,
    *,
    df: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
) -> Path:
    """Minimise ½·RSS + ½·λ‖β‖², for each λ, from one SVD.

    Parameters
    ----------
    X, y
        As for `ols`. There may be more columns than rows.
    lambdas : float or list of float, optional
        The penalties, in any order. 0 gives the shortest least-squares
        solution. The default is 100 values, from a fit that is almost constant
        to one that is almost least squares.
    df : float or list of float, optional
        Effective degrees of freedom, in place of ``lambdas``. The path's grid
        is then the penalties that give them.
    standardize : bool
        Whether to penalise each coefficient times its column's standard
        deviation (divisor n), so that the columns' units do not matter.
    intercept : bool
        Whether to fit a constant term, which is never penalised.

    Returns
    -------
    Path
        One model for each λ, in the units of X.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.ridge(men.loc[:, "lcavol":"pgg45"], men["lpsa"], df=[2, 8])
    >>> path.grid.round(1).tolist(), path.coefs[:, 0].round(2).tolist()
    ([230.1, 0.0], [0.16, 0.56])
    """
    problem = design(X, y, intercept).problem()
    return ridge_path(problem, lambdas, standardize, df)


def _df(d: Vector, path: Path) -> Vector:
    return effective_df(d, path.grid)


def _read_df(values: ArrayLike, rank: int) -> Vector:
    df = read_grid(values, "df")
    if len(bad := df[(df == 0) | (df > rank)]):
        raise ValueError(
            f"df holds {bad[0]:g}. It must be above 0 and at most {rank}, the "
            "rank of X."
        )
    return df
