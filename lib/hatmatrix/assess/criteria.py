"""Scores of a model that need no refitting."""

from inspect import unwrap
from numbers import Real

import numpy as np
import pandas as pd

from hatmatrix.core.arguments import read_number
from hatmatrix.core.linalg import lengths
from hatmatrix.core.model import Path
from hatmatrix.core.problem import design
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import Data, Values, Vector
from hatmatrix.fast.factors import quick_problem
from hatmatrix.models.aliases import Solution
from hatmatrix.models.fit import Fit
from hatmatrix.models.ridge import ridge
from hatmatrix.tables.table import index_of, read_column, require_same_rows


def penalised_scores(
    rss: Vector, k: Vector, n: int, p: int, sigma2: float
) -> dict[str, Vector]:
    """Score models with k parameters each, chosen from p predictors."""
    misfit = n * np.log(rss / n)
    return {
        "cp": rss / sigma2 - n + 2 * k,
        "aic": misfit + 2 * k,
        "bic": misfit + np.log(n) * k,
        "ric": misfit + 2 * np.log(p) * k,
    }


def criteria(path: Path | Fit, sigma: float | None = None) -> pd.DataFrame:
    """Give adjusted R², Cp, AIC, BIC and RIC for a fit, or along a path.

    With k = df + 1 parameters (k = df without an intercept), Cp is
    RSS/σ² − n + 2k. The last three are n·log(RSS/n) plus k times 2, log n
    and 2·log p. AIC is the number that R's ``extractAIC`` prints.

    A larger ``adj_r2`` is better, and the rest are better smaller. ``sigma``
    is σ for Cp, and by default comes from least squares on all the columns.
    That must not fit exactly, or log RSS would always favour the largest model.
    `pls` and `stagewise` are refused, as their df have no simple formula.

    >>> path = hm.forward("lpsa ~ . - train", hm.datasets.prostate())
    >>> hm.criteria(path)[["aic", "bic"]].idxmin().to_dict()
    {'aic': 5, 'bic': 3}
    """
    if isinstance(path, Fit):
        problem = path.solution.problem
        path = Path.of(problem, "least squares", "model", path.coef[None])
    if not isinstance(path, Path):
        rule = "criteria takes a whole path or a fit from hm.ols"
        raise TypeError(f"{rule}, not a {type(path).__name__}.")
    problem, rss = path.training, path.rss
    n, p = problem.n, max(problem.X.shape[1], 1)
    full = Solution(problem)
    if full.df == 0 or full.is_exact:
        fault = "Least squares on all the columns fits y exactly"
        raise ValueError(f"{fault}, so σ is unknown. Use cross_validate.")
    estimate = full.rss / full.df
    sigma2 = estimate if sigma is None else read_number(sigma, "sigma") ** 2
    k = path.df + problem.intercept
    total = full.tss / (n - problem.intercept)
    table = {"df": path.df, "rss": rss, "adj_r2": 1 - rss / (n - k) / total}
    table |= penalised_scores(rss, k, n, p, sigma2)
    return pd.DataFrame(table, path.index)


def ridge_scores(
    X: Data,
    y: Data,
    lambdas: Values | None = None,
    *,
    standardize: bool = True,
    weights: Data | None = None,
    intercept: bool = True,
) -> pd.DataFrame:
    """Score ridge regression by leave-one-out and GCV, at the cost of one fit.

    For each λ it gives ``df``, not counting the intercept; ``loo``, the mean
    squared leave-one-out error; and ``gcv``, the same with every leverage
    replaced by their average, which is NaN if that is 1. The arguments are as
    for `ridge`. Unlike in `cross_validate`, all the rows set the scales, once.

    >>> men = hm.datasets.prostate()
    >>> hm.ridge_scores("lpsa ~ . - train", men, 5).round(3).to_dict("list")
    {'df': [7.255], 'loo': [0.536], 'gcv': [0.534]}
    """
    data = design(X, y, weights, intercept)
    problem = quick_problem(data)
    if (n := problem.n) < 2:
        raise ValueError("X has one row, so none can be left out.")
    path = unwrap(ridge)(problem, lambdas, standardize=standardize)
    loo = lengths(path.left_out_residuals(data)) ** 2 / problem.total_weight
    left = n - problem.intercept - path.df
    room = np.where(left > HALF_DIGITS, left / n, np.nan)
    gcv = path.rss / problem.total_weight / room**2
    return pd.DataFrame({"df": path.df, "loo": loo, "gcv": gcv}, path.index)


def wmape(y: Data, y_hat: Data) -> float:
    """Return the total absolute error as a share of the total size of y.

    This is the weighted mean absolute percentage error, Σ|y − ŷ| / Σ|y|. Some
    y may be 0, but not all. ``y_hat`` is a column, or one number.

    >>> hm.wmape([0, 10, 30], [2, 12, 24])
    0.25
    """
    observed, _ = read_column(y, "y")
    predicted, _ = read_column(y_hat, "y_hat")
    if not isinstance(y_hat, Real):
        n = len(observed)
        require_same_rows(index_of(y), n, y_hat, len(predicted), "y_hat", "y")
    if not observed.any():
        raise ValueError("y has no value but 0, so WMAPE would divide by zero.")
    return float(abs(observed - predicted).sum() / abs(observed).sum())
