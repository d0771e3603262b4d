"""The numbers of the problems on store sales."""

from math import ceil
from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

CHAINS = 2000
TRIALS = np.arange(10, 3001)


def sixth_shop(rng: Generator) -> Numbers:
    """Choose a low and a high trial value, with whole means and no ties."""
    percent = rng.choice([60, 75, 80])
    while True:
        y = np.sort(rng.choice(np.arange(20, 41), 5, replace=False))
        values = y[[0, -1]] + rng.integers(-4, 5, 2)
        values -= (y.sum() + values) % 6
        trials = [_trial(y, value) for value in values]
        untied = all(trial.score not in trial.scores for trial in trials)
        if untied and 3 <= trials[0].rank != trials[1].rank >= 3:
            break
    k = ceil(6 * percent / 100)
    return Numbers(y=y, percent=percent, k=k, trials=trials)


def _trial(y: np.ndarray, value: int) -> Numbers:
    mean = (y.sum() + value) // 6
    scores, score = abs(y - mean), abs(value - mean)
    rank = 1 + np.sum(scores < score)
    return Numbers(
        value=value, mean=mean, scores=scores, score=score, rank=rank
    )


def two_programs(rng: Generator) -> Numbers:
    """Count the sites covered under the right rank limit, and a wrong one."""
    n, real = rng.integers(10, 18), rng.choice([31, 37, 43, 48, 54, 62])
    k = ceil(4 * (n + 1) / 5)
    wrong, exact = k + rng.choice([-1, 1]), k / (n + 1)
    se = np.sqrt(exact * (1 - exact) / CHAINS)
    sound, faulty = rng.permutation(["A", "B"])
    while True:
        in_town = rng.random((CHAINS, n + 1)) < 0.25
        sales = rng.normal(100, np.where(in_town, 24, 8))
        scores = abs(sales - sales.mean(axis=1, keepdims=True))
        rank = 1 + np.sum(scores < scores[:, -1:], axis=1)
        covered = pd.DataFrame({sound: rank <= k, faulty: rank <= wrong})
        shares, town = covered.mean(), covered[sound][in_town[:, -1]].mean()
        misfit = shares[[sound, faulty]] - np.array([k, wrong]) / (n + 1)
        if abs(misfit).max() < 1.5 * se and town < 0.65:
            break
    counts = covered[["A", "B"]].add_prefix("covered by ")
    counts.insert(0, "sites", 1)
    shown = counts.groupby(np.where(in_town[:, -1], "town", "suburbs")).sum()
    return Numbers(
        n=n, k=k, wrong=wrong, exact=exact, se=se, sales=sales, shown=shown,
        sound=sound, faulty=faulty, shares=shares, town=town, real=real,
        z=(shares[faulty] - exact) / se, passes=ceil(4 * real / 5),
    )  # fmt: skip


def no_grid(rng: Generator) -> Numbers:
    """Draw five responses whose deviations are even, so the ends are whole."""
    while True:
        u = np.sort(2 * rng.choice(np.arange(-6, 7), 5, replace=False))
        if u.sum() == 0:
            break
    y_bar, k = rng.integers(20, 40), rng.integers(4, 6)
    lows, highs = np.sort([u, -3 * u // 2], axis=0)
    return Numbers(
        y=y_bar + u, y_bar=y_bar, k=k, lows=lows, highs=highs,
        low=y_bar + np.sort(lows)[5 - k], high=y_bar + np.sort(highs)[k - 1],
    )  # fmt: skip


def cafes(rng: Generator) -> Numbers:
    """Draw cafés with a late column, and a site that may be unlike them."""
    fold, is_odd = np.arange(39) % 5 + 1, rng.random() < 0.5
    while True:
        footfall, rivals = rng.integers(10, 61, 39), rng.integers(0, 7, 39)
        rent = (12 + 0.6 * footfall + rng.normal(0, 3, 39)).round().astype(int)
        X = np.column_stack([footfall, rent, rivals])
        mean = 4.7 + X @ [0.018, 0.008, -0.07]
        sales = rng.lognormal(mean, 0.18).round()
        milk = (0.4 * sales * rng.lognormal(0, 0.05, 39)).round()
        busy, y = rng.integers(44, 51), np.log(sales)
        site = np.array([busy, 25 if is_odd else 12 + 6 * busy // 10, 3])
        fit = hm.ols(X, y)
        Z, z = X - X.mean(axis=0), site - X.mean(axis=0)
        h = 1 / 39 + z @ np.linalg.solve(Z.T @ Z, z)
        largest = hm.leverage(fit).max()
        is_clear = h > 1.5 * largest if is_odd else h < 0.5 * largest
        inside = (X.min(axis=0) < site) & (site < X.max(axis=0))
        baseline, honest, leaky = _wmapes(X, milk, sales, fold)
        if is_clear and inside.all() and leaky + 3 < honest < baseline:
            break
    table = pd.DataFrame(X, columns=["footfall", "rent", "rivals"])
    low, high = _kept(X, y, site)[[0, -1]]
    return Numbers(
        table=table.assign(milk=milk, sales=sales, fold=fold), site=site, h=h,
        largest=largest, baseline=baseline, honest=honest, leaky=leaky,
        forecast=np.exp(fit.predict(site[None])[0]), low=low, high=high,
    )  # fmt: skip


def _wmapes(
    X: np.ndarray, milk: np.ndarray, sales: np.ndarray, fold: np.ndarray
) -> list[float]:
    """Cross-validate the median, and the log fit without and with milk."""
    forecasts = np.empty((3, len(sales)))
    for out in fold == np.unique(fold)[:, None]:
        forecasts[0, out] = np.median(sales[~out])
        for row, Z in enumerate([X, np.column_stack([X, milk])], start=1):
            fit = hm.ols(Z[~out], np.log(sales[~out]))
            forecasts[row, out] = np.exp(fit.predict(Z[out]))
    return [100 * hm.wmape(sales, forecast) for forecast in forecasts]


def _kept(X: np.ndarray, y: np.ndarray, site: np.ndarray) -> np.ndarray:
    """List the trial sales at which the site has rank at most 36 of 40."""
    Q, _ = np.linalg.qr(np.column_stack([np.ones(40), np.vstack([X, site])]))
    Y = np.column_stack([np.tile(y, (len(TRIALS), 1)), np.log(TRIALS)])
    scores = abs(Y - Y @ Q @ Q.T)
    return TRIALS[np.sum(scores < scores[:, -1:], axis=1) < 36]
