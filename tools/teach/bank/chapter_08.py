"""The numbers of the problems on prediction error."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm


def two_ovens(rng: Generator) -> Numbers:
    """Build two groups with whole means, and a clear winner of the two fits."""
    while True:
        mean, gap = rng.integers(20, 40), rng.choice([-2, -1, 1, 2])
        means = mean + gap * np.array([3, -2])
        spread, a, b = rng.integers([1, -2, 1], [6, 3, 3])
        e_two = np.array([-spread, spread, 2 * a, 2 * b, -2 * (a + b)])
        y = np.repeat(means, [2, 3]) + e_two
        e_one, d_two = y - mean, e_two * [2, 2, 1.5, 1.5, 1.5]
        err = np.mean(np.square([e_one, e_two]), axis=1)
        cv = np.array([err[0] * 25 / 16, np.mean(d_two**2)])
        if cv.max() > 1.1 * cv.min():
            return Numbers(
                y=y, mean=mean, means=means, e_one=e_one, e_two=e_two,
                d_two=d_two, err=err, cv=cv,
            )  # fmt: skip


def fold_errors(rng: Generator) -> Numbers:
    """Cross-validate five polynomials, until neither rule has a close call."""
    folds, degrees = np.arange(40) % 5, np.arange(1, 6)
    while True:
        speed = rng.uniform(-1, 1, 40)
        fuel = rng.normal(np.polyval([rng.uniform(0, 8), 3, 6, 30], speed), 2)
        powers = speed[:, None] ** degrees
        runs = [
            hm.cross_validate(hm.ols, powers[:, :degree], fuel, folds)
            for degree in degrees
        ]
        errors = np.array([run.errors[:, 0] for run in runs]).round(2)
        cv, ses = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(5)
        row = cv.argmin()
        bar = cv[row] + ses[row]
        if min(np.sort(cv)[1] - cv[row], *abs(cv - bar)) > 0.04:
            break
    other = rng.choice(np.delete(degrees, row))
    names = [f"degree {degree}" for degree in degrees]
    shown = pd.DataFrame(errors, names, [f"fold {j}" for j in range(1, 6)])
    shown["CV"] = np.where(np.isin(degrees, [row + 1, other]), np.nan, cv)
    shown["se"] = np.where(degrees == row + 1, np.nan, ses)
    return Numbers(
        speed=speed, fuel=fuel, folds=folds, shown=shown, cv=cv, se=ses[row],
        best=row + 1, other=other, simple=degrees[cv < bar][0],
        squares=5 * errors[row].var(),
    )  # fmt: skip


def expected_press(rng: Generator) -> Numbers:
    """Choose the size of a design."""
    n, k = rng.integers([12, 3], [41, 8])
    return Numbers(n=n, k=k, bound=n / (n - k), inside=1 + k / n)


def vineyards(rng: Generator) -> Numbers:
    """Draw clusters, whose levels a useless survey can learn by heart."""
    site = np.repeat(np.arange(12), 6)
    while True:
        sun = rng.normal(8, 1, 72).round(1)
        X = np.column_stack([sun, rng.normal(5, 1, (12, 8)).round(1)[site]])
        level = rng.normal(12, 1.5, 12)[site]
        sugar = rng.normal(level + 1.2 * sun, 0.6).round(1)
        fold, models = rng.permutation(72) % 6 + 1, [X[:, :1], X]
        dealt, whole = (
            [hm.cross_validate(hm.ols, A, sugar, by).mean[0] for A in models]
            for by in (fold, site)
        )
        if dealt[1] < 0.7 * dealt[0] and whole[1] > 2 * whole[0]:
            break
    table = pd.DataFrame(X, columns=["sun", *(f"s{j}" for j in range(1, 9))])
    table = table.assign(sugar=sugar, vineyard=site + 1, fold=fold)
    err = [hm.ols(A, sugar).rss / 72 for A in models]
    return Numbers(table=table, err=err, dealt=dealt, whole=whole)


def neighbours(rng: Generator) -> Numbers:
    """Smooth multiples of 4, until the smoother or the line clearly wins."""
    while True:
        y, variance = 4 * rng.integers(1, 8, 6), rng.choice([12, 24, 36, 48])
        fitted = y.copy()
        fitted[1:-1] = (y[:-2] + 2 * y[1:-1] + y[2:]) // 4
        rss = np.sum((y - fitted) ** 2)
        line_rss = round(hm.ols(np.arange(6), y).rss)
        scores = np.array([rss + 8 * variance, line_rss + 4 * variance]) / 6
        if rss > 0 and np.ptp(scores) > 2:
            return Numbers(
                y=y, variance=variance, fitted=fitted, rss=rss, scores=scores,
                line_rss=line_rss, expected=variance * (1 + 3.5 / 6),
            )  # fmt: skip
