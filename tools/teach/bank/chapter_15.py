"""The numbers of the problems on comparing methods."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

METHODS = {"ridge": hm.ridge, "lasso": hm.lasso}
PENALTIES = 2.0 ** np.arange(7, -1, -1)


def five_cases(rng: Generator) -> Numbers:
    """Draw errors whose variances and paired standard error are whole."""
    se = rng.choice([1, 2])
    gap = rng.choice([-1, 1]) * se * rng.choice([1, 2, 4, 5])
    while True:
        M = rng.integers(1, 50, 5)
        L = M + gap + se * rng.permutation([-3, -1, 0, 1, 3])
        var_l, var_m = L.var(ddof=1), M.var(ddof=1)
        if L.min() > 0 and var_m > 100 and var_l % 1 == var_m % 1 == 0:
            break
    var_gap = 5 * se**2
    return Numbers(
        L=L, M=M, var_l=var_l, var_m=var_m, gap=gap, var_gap=var_gap, se=se,
        t=gap / se, unpaired=np.sqrt((var_l + var_m) / 5),
        r=(var_l + var_m - var_gap) / (2 * np.sqrt(var_l * var_m)),
    )  # fmt: skip


def between_knots(rng: Generator) -> Numbers:
    """Draw paths until the two real predictors share a long stretch."""
    rho, truth = (
        rng.choice([0.2, 0.3, 0.4]),
        np.r_[rng.choice([1, 1.5, 2], 2), 0],
    )
    Sigma = np.array([[1, rho, 0], [rho, 1, 0], [0, 0, 1]])
    while True:
        X = rng.multivariate_normal(np.zeros(3), Sigma, 20, method="cholesky")
        y = X @ truth + rng.normal(0, 2, 20)
        path = hm.lasso_knots(X, y, standardize=False, intercept=False)
        rows = np.c_[path.grid, path.coefs][:3].round(2)
        (upper, lower), (start, end) = rows[1:, 0], rows[1:, 1:]
        if upper < 2 * lower + 5 or lower < 2 or end[2] or end[:2].min() <= 0:
            continue
        lam, rate = np.ceil(lower) + 2, (end - start) / (upper - lower)
        lasso, relaxed = start + (upper - lam) * rate, end + lower * rate
        errors = [4 + h @ Sigma @ h for h in (lasso - truth, relaxed - truth)]
        if abs(errors[0] - errors[1]) > 0.1 and rate[:2].min() > 0:
            break
    return Numbers(
        X=X, y=y, rho=rho, truth=truth, lam=lam, rate=rate, lasso=lasso,
        shown=pd.DataFrame(rows, [1, 2, 3], ["lambda", "x1", "x2", "x3"]),
        way=(upper - lam) / (upper - lower), relaxed=relaxed, errors=errors,
    )  # fmt: skip


def two_oracles(rng: Generator) -> Numbers:
    """Choose how many coefficients there are, and how many are not zero."""
    p = rng.choice([12, 20, 24, 40])
    k = p * rng.integers(1, 4) // 4
    return Numbers(p=p, k=k, edge=p / (p - k))


def _harvest(rng: Generator, real: int) -> pd.DataFrame:
    """Draw a table in which so many of the 20 predictors matter equally."""
    effects = (rng.permutation(20) < real) * rng.choice([-1, 1], 20)
    X = rng.normal(size=(200, 20))
    table = pd.DataFrame(10 + X, columns=[f"x{j:02}" for j in range(1, 21)])
    table["crop"] = 30 + X @ effects * np.sqrt(3 / real) + rng.normal(size=200)
    table["fold"] = np.r_[1 + np.arange(40) % 5, np.zeros(160, int)]
    return table.round(2)


def _losses(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, chosen: dict[str, float]
) -> pd.DataFrame:
    """Give each method's squared errors on the rows that it did not see."""
    fits = {k: METHODS[k](X[train], y[train], chosen[k])[0] for k in METHODS}
    return pd.DataFrame(
        {k: (y - fit.predict(X))[~train] ** 2 for k, fit in fits.items()}
    )


def orchards(rng: Generator) -> Numbers:
    """Draw a sparse, middling or dense truth, until no verdict is close."""
    real, block = rng.choice([2, 7, 20]), np.arange(200) // 40
    while True:
        table = _harvest(rng, real)
        X, y = table.to_numpy()[:, :20], table["crop"].to_numpy()
        folds = table["fold"][:40]
        cvs = {
            name: hm.cross_validate(
                method, X[:40], y[:40], folds, lambdas=PENALTIES
            )
            for name, method in METHODS.items()
        }
        chosen = {name: cv.grid[cv.best_index] for name, cv in cvs.items()}
        losses = [_losses(X, y, block == b, chosen) for b in range(5)]
        paired = np.array([loss["ridge"] - loss["lasso"] for loss in losses])
        gaps, se = paired.mean(axis=1), paired[0].std(ddof=1) / np.sqrt(160)
        margin = min(np.diff(np.sort(cv.mean))[0] for cv in cvs.values())
        if (
            margin > 0.01
            and abs(gaps).min() > 0.01
            and not 1.6 < abs(gaps[0]) / se < 2.4
        ):
            break
    errors, full = losses[0].mean(), hm.ols(X[:40], y[:40])
    errors["least squares"] = np.mean((y[40:] - full.predict(X[40:])) ** 2)
    errors["baseline"] = np.mean((y[40:] - y[:40].mean()) ** 2)
    return Numbers(
        table=table, chosen=chosen, errors=errors, gap=gaps[0], se=se, gaps=gaps
    )
