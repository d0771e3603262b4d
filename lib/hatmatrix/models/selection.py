"""Tests and intervals for the columns that the lasso chooses."""

from functools import partial
from inspect import unwrap

import numpy as np
import pandas as pd
from scipy.special import betainc, betaln, expit, ndtri_exp

from hatmatrix.core.arguments import read_level, read_number
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Matrix, Vector
from hatmatrix.methods.selection import interval, limits, log_odds, sign_faces
from hatmatrix.models import aliases, fit, lasso, method
from hatmatrix.tables.columns import listing


@np.errstate(divide="ignore")
def t_odds(z: Matrix, df: int) -> Vector:
    """Give `log_odds` by normal scores of t. They are monotone if df ≥ 2."""
    # With RSS/σ̂² + z² held fixed too, x is the share of it left to the RSS.
    x, a = np.fmax(df + (z[1] - z) * (z[1] + z), 0) / (df + z[1] ** 2), df / 2
    tail = np.log(betainc(a, 0.5, x) / 2)
    # Where that underflows, the leading term of its expansion stands in.
    far = a * np.log(x) - np.log(df * np.sqrt(1 - x)) - betaln(a, 0.5)
    return log_odds(-np.sign(z) * ndtri_exp(np.where(tail > -600, tail, far)))


@method.method
def lasso_intervals(
    problem: Problem, lam: float, *, sigma: float | None = None,
    level: float = 0.95, standardize: bool = True,
) -> pd.DataFrame:  # fmt: skip
    """Refit the columns that `lasso` keeps, with p and ends that allow for it.

    The targets are the coefficients of the true mean on those columns alone.
    Coverage is exact for independent N(0, σ²/weight) errors, if λ was not
    chosen from y. Without ``sigma``, the full linear model must be right too.

    >>> men = hm.datasets.prostate()
    >>> hm.lasso_intervals("lpsa ~ lcavol + age", men, 20).round(2)
            coef    se      t    p  lower  upper
    lcavol  0.72  0.07  10.49  0.0   0.58   0.86
    """
    lam, level, odds = read_number(lam, "lam"), read_level(level), log_odds
    if sigma is None:
        full = aliases.Solution(problem)
        if full.df < 2 or full.is_exact:
            raise ValueError("Too little residual to estimate σ: give sigma.")
        sigma = np.sqrt(full.rss / full.df)
        odds = partial(t_odds, df=full.df)
    beta = unwrap(lasso.lasso)(problem, lam, standardize=standardize).coefs[0]
    X, y, A, sd = problem.X, problem.y, beta != 0, problem.scale()
    scale, names = problem.scale(standardize), pd.Index(problem.coding.names)
    at_wall = np.isclose(abs((y - X @ beta) @ X) / scale / lam, 1, 1e-9, 0)
    if (tied := at_wall & (abs(beta * sd) < 1e-12 * abs(beta) @ sd)).any():
        advice = "Drop an aliased column, or move lam off a knot of the path."
        raise ValueError(f"The lasso ties at {listing(names[tied])}. {advice}")
    C = np.linalg.pinv(X[:, A] / sd[A]) / sd[A, None]
    B, d = sign_faces(C, (np.sign(beta) * scale)[A], lam)
    se = read_number(sigma, "sigma") * np.linalg.norm(C, axis=1)
    z = np.reshape([limits(B, d, eta, y) for eta in C], (-1, 3)).T / se
    p, ends = 2 * expit(-abs(odds(z))), interval(z, level, odds) * se
    values = np.transpose([C @ y, se, z[1], p, *ends])
    return pd.DataFrame(values, names[A], fit.COLUMNS.copy())
