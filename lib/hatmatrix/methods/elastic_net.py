"""The elastic net."""

from dataclasses import replace
from functools import partial
from numbers import Real

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

from hatmatrix.core.arguments import read_grid
from hatmatrix.core.design import design
from hatmatrix.core.linalg import svd
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Knot, Matrix, Vector
from hatmatrix.methods.lasso import lasso_grid, lasso_path
from hatmatrix.methods.ridge import effective_df, ridge_path
from hatmatrix.methods.sign_guess import solve_by_guessing
from hatmatrix.methods.sign_search import sign_search
from hatmatrix.methods.working_set import lambda_max, sparse_path


def elastic_net_coefficients(
    X: Matrix, y: Vector, lambdas: Vector, start: Knot, alpha: float
) -> Matrix:
    """Solve for falling positive penalties, each from the last solution."""
    coefs, solved = solve_by_guessing(X, y, lambdas, alpha)
    for i in np.flatnonzero(~solved):
        lam, beta = (lambdas[i - 1], coefs[i - 1]) if i else start
        while lam > lambdas[i]:
            lam = max(lam / 2, lambdas[i])  # short strides are quicker
            beta = sign_search(X, y, lam * alpha, lam * (1 - alpha), beta)
        coefs[i] = beta
    return coefs


def least_penalty(X: Matrix, y: Vector, alpha: float) -> Vector:
    """Find the limit as λ → 0: the exact fit with the smallest penalty.

    The rows of X must be independent. This is the method of multipliers, which
    adds what each solution misses to the next one's target.
    """
    U, d, Vt = svd(X)
    z = (y @ U) / d  # Xβ = y says that Vᵀβ = z
    beta = z @ Vt
    if len(X) == X.shape[1] or not beta.any():
        return beta
    size = abs(beta).max()
    lam, pull = 1e-4 * size / (alpha + (1 - alpha) * size), 0 * z
    for _ in range(1000):
        beta = sign_search(Vt, z + pull, lam * alpha, lam * (1 - alpha), beta)
        miss = z - Vt @ beta
        if norm(miss) <= 1e-12 * norm(z):
            break
        pull += miss
    # Make up what is still missed, if possible without disturbing the zeros.
    sparse, A = beta.copy(), beta != 0
    sparse[A] += np.linalg.lstsq(Vt[:, A], miss)[0]
    fits = norm(y - X @ sparse) <= 1e-11 * norm(y)
    return sparse if fits else beta + miss @ Vt


def elastic_net_path(
    problem: Problem,
    lambdas: ArrayLike | None,
    l1_ratio: float,
    standardize: bool,
) -> Path:
    """Solve a problem by the elastic net."""
    if not (isinstance(l1_ratio, Real) and 0 <= l1_ratio <= 1):
        raise ValueError(
            f"l1_ratio must be one number from 0 to 1, not {l1_ratio!r}."
        )
    if l1_ratio in (0, 1):
        solve = lasso_path if l1_ratio else ridge_path
        path = solve(problem, lambdas, standardize)
        return replace(path, method="elastic net")
    X, y, scale = problem.essence(standardize)
    if lambdas is None:
        grid = _default_grid(problem, X, y, l1_ratio)
    else:
        grid = read_grid(lambdas, "lambdas")
    solver = partial(elastic_net_coefficients, alpha=l1_ratio)
    coefs = sparse_path(solver, X, y, np.where(grid, grid, np.inf), l1_ratio)
    if not grid.all():  # those rows were passed over, as if λ were infinite
        coefs[grid == 0] = least_penalty(X, y, l1_ratio)
    coefs /= scale
    df = partial(_df, X, l1_ratio)
    return Path.of(problem, "elastic net", "lambda", coefs, grid, df)


@solved_by(elastic_net_path)
def elastic_net(
    X: Data,
    y: Data,
    lambdas: ArrayLike | None = None,
    *,
    l1_ratio: float = 0.5,
    standardize: bool = True,
    intercept: bool = True,
) -> Path:
    """Minimise ½·RSS + λ·(α‖β‖₁ + ½(1 − α)‖β‖²), for each λ.

    The two penalties scale differently, so the same α is a different mixture
    if the units of y change.

    Parameters
    ----------
    X, y
        As for `ols`. There may be more columns than rows.
    lambdas : float or list of float, optional
        The penalties, in any order. 0 gives the limit as λ falls to 0. The
        default is 100 values, from the smallest λ that zeroes every
        coefficient down to where neither penalty matters much.
    l1_ratio : float
        α, from 0 for ridge regression to 1 for the lasso.
    standardize, intercept : bool
        As for `ridge`.

    Returns
    -------
    Path
        One model for each λ, in the units of X.

    Examples
    --------
    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> path = hm.elastic_net(X, y, 2, standardize=False, intercept=False)
    >>> path.coefs.round(6).tolist()
    [[1.0, -0.5, 0.0]]
    """
    problem = design(X, y, intercept).problem()
    return elastic_net_path(problem, lambdas, l1_ratio, standardize)


def _default_grid(
    problem: Problem, X: Matrix, y: Vector, alpha: float
) -> Vector:
    """Extend the lasso's grid until the ridge penalty is slight too.

    The lasso's grid grows with the units of y and the ridge penalty does not,
    so for y in dollars all of that grid would shrink the fit to a constant.
    """
    grid = lasso_grid(problem, lambda_max(X, y) / alpha)
    typical = np.sum(X**2) / max(len(X), 1) or 1  # the average of the dⱼ²
    slight = typical * (grid[-1] / grid[0]) / (1 - alpha)
    return np.geomspace(grid[0], min(grid[-1], slight), len(grid))


def _df(X: Matrix, alpha: float, path: Path) -> Vector:
    """Give each model the df of ridge regression on its active columns."""
    df = []
    for coef, lam in zip(path.coefs, path.grid, strict=True):
        d = svd(X[:, coef != 0])[1]
        df.append(effective_df(d[d > 0], np.array([lam * (1 - alpha)]))[0])
    return np.array(df)
