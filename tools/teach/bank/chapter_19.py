"""The numbers of the problems on your own data."""

from math import ceil
from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

MISSING = -999


def weighted_misses(rng: Generator) -> Numbers:
    """Draw whole misses with distinct scores, and a whole half-width."""
    percent, root = rng.choice([70, 75, 80]), rng.integers(2, 4)
    k, roots = ceil(11 * percent / 100), rng.permutation([1, 2] * 4 + [3, 3])
    while True:
        sizes = rng.integers(1, 24 // roots + 1)
        scores = sizes * roots
        half = np.sort(scores)[k - 1]
        if len(set(scores)) == 10 and half % root == 0:
            break
    return Numbers(
        misses=sizes * rng.choice([-1, 1], 10), weights=roots**2, scores=scores,
        percent=percent, k=k, half=half, weight=root**2, narrow=half // root,
        prediction=rng.integers(40, 90),
    )  # fmt: skip


def score_table(rng: Generator) -> Numbers:
    """Simulate each method's misses as shared noise and an error of its own."""
    best, second = rng.permutation(["ridge", "lasso"])
    spreads = {best: 8, second: 15, "least squares": 24}
    signal = rng.choice([20, 45])
    while True:
        noise = rng.normal(0, 60, 400)
        misses = pd.DataFrame({"baseline": noise + rng.normal(0, signal, 400)})
        for name in ["least squares", "ridge", "lasso"]:
            misses[name] = noise + rng.normal(0, spreads[name], 400)
        squares, tested = misses[:300] ** 2, misses[300:] ** 2
        shown = _comparison(squares).round(1)
        gain, gain_se = shown["gain"][best], shown["gain se"][best]
        behind, behind_se = shown["behind"][second], shown["behind se"][second]
        plain_gain = shown["gain"]["least squares"]
        test_base, test_best = np.sqrt(tested.mean()[["baseline", best]]).round(
            1
        )
        test_gain = 100 * (1 - (test_best / test_base) ** 2)
        ranked = gain > gain - behind > max(plain_gain, 0) + 1
        z = np.array([gain, behind]) / np.maximum([gain_se, behind_se], 0.1)
        is_best = shown["behind"][best] == 0 and abs(test_gain - gain) > 1
        if ranked and is_best and abs(z - 2).min() > 0.3:
            break
    shown.loc["least squares", ["RMSE", "behind"]] = np.nan
    base = shown["RMSE"]["baseline"]
    return Numbers(
        squares=squares, tested=tested, shown=shown, best=best, second=second,
        gain=gain, gain_se=gain_se, behind=behind, behind_se=behind_se,
        base=base, plain_gain=plain_gain, plain_behind=gain - plain_gain,
        plain_rmse=base * np.sqrt(1 - plain_gain / 100), test_base=test_base,
        test_best=test_best, test_gain=test_gain,
    )  # fmt: skip


def _comparison(squares: pd.DataFrame) -> pd.DataFrame:
    """Compare each column of squared misses with the first, and the least."""
    S = squares.to_numpy()
    base, best = S[:, :1], S[:, [S.mean(axis=0).argmin()]]
    columns = {"RMSE": np.sqrt(S.mean(axis=0))}
    for name, gap in {"gain": base - S, "behind": S - best}.items():
        ratio = gap.mean(axis=0) / base.mean()
        spread = np.std(gap - ratio * base, axis=0, ddof=1) / base.mean()
        columns[name] = 100 * ratio
        columns[f"{name} se"] = 100 * spread / np.sqrt(len(S))
    return pd.DataFrame(columns, squares.columns)


def random_walk(rng: Generator) -> Numbers:
    """Choose a horizon that is half a square, so that the root is whole."""
    rmse, factor = rng.integers(2, 8), rng.choice([4, 6, 8])
    return Numbers(rmse=rmse, h=factor**2 // 2, ahead=rmse * factor)


def groves(rng: Generator) -> Numbers:
    """Give each grove a level of its own, which its soil may explain."""
    grove, effect = np.arange(20).repeat(6), rng.choice([0, 6])
    fold_a, fold_b = np.arange(120) % 5 + 1, grove % 5 + 1
    gaps = rng.integers(3, 7)
    known = rng.permutation(120) >= gaps
    while True:
        soil = rng.normal(6, 1, (20, 8)).round(1)
        girth = rng.integers(30, 71, 120)
        level = effect * (soil[:, :3] - 6).sum(axis=1) + rng.normal(0, 8, 20)
        crop = (30 + 0.8 * girth + rng.normal(level[grove], 4)).round(1)
        X = np.column_stack([girth, soil[grove]])
        mixed, apart, girth_mixed, girth_apart = (
            _gain(Z[known], crop[known], fold[known])
            for Z in (X, X[:, :1])
            for fold in (fold_a, fold_b)
        )
        flattered = mixed > max(apart + 10, girth_mixed + 5)
        lead = apart - girth_apart if effect else girth_apart - apart
        if flattered and lead > 5 and girth_apart > 5:
            break
    table = pd.DataFrame({"grove": grove + 1, "girth": girth})
    table[[f"soil{j}" for j in range(1, 9)]] = soil[grove]
    table["crop"] = np.where(known, crop, MISSING)
    return Numbers(
        table=table.assign(fold_a=fold_a, fold_b=fold_b), gaps=gaps,
        raw_mean=table["crop"].mean(), mean=crop[known].mean(), mixed=mixed,
        apart=apart, girth_mixed=girth_mixed, girth_apart=girth_apart,
    )  # fmt: skip


def _gain(X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> float:
    """Cross-validate least squares against the mean, in per cent."""
    rss = tss = 0.0
    for out in fold == np.unique(fold)[:, None]:
        rss += np.sum((y[out] - hm.ols(X[~out], y[~out]).predict(X[out])) ** 2)
        tss += np.sum((y[out] - y[~out].mean()) ** 2)
    return 100 * (1 - rss / tss)
