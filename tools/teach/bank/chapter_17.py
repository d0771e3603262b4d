"""The numbers of the problems on household spending."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

CUTS = np.arange(2, 11)


def four_customers(rng: Generator) -> Numbers:
    """Draw skewed amounts with a whole mean, and test rows that total 50."""
    while True:
        old = np.append(rng.choice(np.arange(4, 15), 4, replace=False), 0)
        old[4] = rng.integers(25, 30)
        old[4] += -old.sum() % 5
        y = 2 + rng.multinomial(42, rng.dirichlet([4, 4, 4, 4]))
        forecast = y + rng.integers(-8, 9, 4)
        median, mean = int(np.median(old)), old.sum() // 5
        misses, plain_misses = abs(y - forecast), abs(y - median)
        rss, tss = misses @ misses, np.sum((y - mean) ** 2)
        differ = misses.sum() != plain_misses.sum() and mean != median
        if differ and forecast.min() > 0 and 0.05 * tss < abs(tss - rss) < tss:
            break
    return Numbers(
        old=rng.permutation(old), y=y, forecast=forecast, misses=misses,
        plain_misses=plain_misses, median=median, mean=mean, rss=rss, tss=tss,
        wmape=2 * misses.sum(), plain_wmape=2 * plain_misses.sum(),
        r2=1 - rss / tss,
    )  # fmt: skip


def garden_centre(rng: Generator) -> Numbers:
    """Fit log spending on a hump in age, and on a dummy."""
    ages, garden = rng.uniform(-2.5, 3.5, 500), rng.integers(0, 2, 500)
    hump = -rng.uniform(0.08, 0.12) * (ages - rng.uniform(0.7, 1.8)) ** 2
    mean = rng.uniform(4.5, 5.5) + hump + rng.uniform(0.4, 0.7) * garden
    y = mean + rng.normal(0, rng.uniform(0.55, 0.85), 500)
    X = pd.DataFrame({"age": ages, "age squared": ages**2, "garden": garden})
    fit = hm.ols(X, y)
    e = fit.residuals
    shown = pd.Series([fit.intercept, *fit.coef], ["intercept", *X])
    shown["mean of e"], shown["mean of exp(e)"] = e.mean(), np.exp(e).mean()
    shown["10% point of e"], shown["90% point of e"] = np.quantile(
        e, [0.1, 0.9]
    )
    b0, b_age, b_square, b_garden, _, smearing, *points = shown.round(3)
    age = rng.choice([-2, -1, 1, 2])
    fitted = b0 + b_age * age + b_square * age**2 + b_garden
    low, high = np.exp(fitted + np.array(points))
    return Numbers(
        X=X, y=y, shown=shown.round(3), b_age=b_age, b_square=b_square,
        b_garden=b_garden, peak=45 - 5 * b_age / b_square, age=age,
        percent=100 * np.expm1(b_garden), years=45 + 10 * age, fitted=fitted,
        typical=np.exp(fitted), low=low, high=high, smearing=smearing,
        total=smearing * np.exp(fitted), shortfall=100 * (1 - 1 / smearing),
    )  # fmt: skip


def percentage_errors(rng: Generator) -> Numbers:
    """Choose three amounts, each r times the one before."""
    r = rng.integers(4, 9)
    y = rng.integers(2, 6) * r ** np.arange(3)
    return Numbers(r=r, y=y, score=(r - 1 / r) / 3)


def questionnaire(rng: Generator) -> Numbers:
    """Draw hours that depend a little on every answer, or else on none."""
    fold, effect = np.arange(80) % 5 + 1, rng.choice([0, 1.7])
    levels = np.tile(np.arange(1, 11), (6, 8))
    while True:
        Q = rng.permuted(levels, axis=1).T
        mean = 110 + effect * (Q - 5.5).sum(axis=1)
        y = (mean + rng.normal(0, 20, 80)).round(1)
        dummies = (Q[:, :, None] >= CUTS).reshape(80, 54).astype(float)
        best = _best_column(dummies, y)
        winner = hm.ols(dummies[:, best], y)
        p = winner.table()["p"].iloc[1]
        if not 0.0005 < p < 0.03:
            continue
        fixed = _held_out_r2(dummies[:, [best]], y, fold)
        searched = _held_out_r2(dummies, y, fold, search=True)
        linear = _held_out_r2(Q, y, fold)
        numbers_win = linear > max(searched, 0) + 5
        is_clear = numbers_win if effect else max(linear, searched) < -2
        if is_clear and fixed > max(searched + 4, 1):
            break
    table = pd.DataFrame(Q, columns=[f"q{j}" for j in range(1, 7)])
    return Numbers(
        table=table.assign(hours=y, fold=fold), question=f"q{best // 9 + 1}",
        cut=CUTS[best % 9], winner=winner, p=p, fixed=fixed, searched=searched,
        linear=linear,
    )  # fmt: skip


def _best_column(X: np.ndarray, y: np.ndarray) -> int:
    """Find the column that alone has the largest R²."""
    Z = X - X.mean(axis=0)
    return int(np.argmax((y @ Z) ** 2 / np.sum(Z**2, axis=0)))


def _held_out_r2(
    X: np.ndarray, y: np.ndarray, fold: np.ndarray, search: bool = False
) -> float:
    """Score all columns, or each fold's best one, in per cent."""
    rss = tss = 0.0
    for out in fold == np.unique(fold)[:, None]:
        Z = X[:, [_best_column(X[~out], y[~out])]] if search else X
        rss += np.sum((y[out] - hm.ols(Z[~out], y[~out]).predict(Z[out])) ** 2)
        tss += np.sum((y[out] - y[~out].mean()) ** 2)
    return 100 * (1 - rss / tss)
