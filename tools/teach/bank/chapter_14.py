"""The numbers of the problems on principal components and PLS."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

SCALINGS = {"raw": False, "standardised": True}
SENSORS = pd.Index([f"S{j:02}" for j in range(1, 25)])


def one_direction(rng: Generator) -> Numbers:
    """Build whole inner products on the directions of a 3-4-5 triangle."""
    a, b = rng.permutation([3, 4]) / 5
    V = rng.permutation(np.array([[a, b], [b, -a]]))
    squares = 25 * np.array([rng.choice([3, 4, 7, 8]), rng.choice([1, 2])])
    slopes = np.array([rng.integers(2, 5), rng.choice([-2, -1, 1, 2])])
    x_bar, y_bar = rng.integers(5, 15, 2), rng.integers(20, 40)
    step, coef = rng.choice([-3, -2, 2, 3], 2), slopes[0] * V[0]
    return Numbers(
        gram=V.T * squares @ V, g=squares * slopes @ V, v1=V[0], x_bar=x_bar,
        y_bar=y_bar, offered=rng.permutation(V), squares=squares, step=step,
        share=squares[0] / squares.sum(), theta=slopes[0], coef=coef,
        guess=y_bar + step @ coef,
    )  # fmt: skip


def where_to_stop(rng: Generator) -> Numbers:
    """Draw widths and signals until both rules give a clear choice."""
    j = np.arange(1, 6)
    while True:
        d = (40 * rng.uniform(0.4, 0.75, 5).cumprod()).round(1)
        real = j <= rng.integers(1, 5)
        sizes = np.where(real, rng.uniform(3, 9, 5), rng.uniform(0.2, 1.8, 5))
        c = (sizes * rng.choice([-1, 1], 5)).round(1)
        tss = round(c @ c + rng.uniform(30, 60))
        shares = np.cumsum(d**2) / (d @ d)
        rss = tss - np.r_[0, np.cumsum(c**2)]
        variance = rss[5] / 20
        scores = rss + 2 * np.arange(6) * variance
        if abs(shares - 0.9).min() > 0.005 and np.diff(np.sort(scores))[0] > 1:
            break
    by_variance = 1 + np.sum(shares < 0.9)
    return Numbers(
        shown=pd.DataFrame({"d": d, "c": c}, j), tss=tss, shares=shares,
        by_variance=by_variance, r2=1 - rss[by_variance] / tss, rss=rss,
        variance=variance, scores=scores, best=scores.argmin(),
    )  # fmt: skip


def many_copies(rng: Generator) -> Numbers:
    """Make the column that is not copied the better predictor."""
    a, b = rng.integers(2, 4), rng.integers(4, 8)
    return Numbers(a=a, b=b, a2=a**2, b2=b**2)


def _readings(rng: Generator, live: np.ndarray) -> pd.DataFrame:
    """Let the live sensors answer to two causes, of which one matters most."""
    causes = rng.normal(size=(40, 2))
    responses = rng.uniform([15, -12], [30, 12], (24, 2)) * live[:, None]
    readings = 200 + causes @ responses.T + rng.normal(0, 1.5, (40, 24))
    table = pd.DataFrame(readings, columns=SENSORS)
    table["load"] = 50 + causes @ [2, 6] + rng.normal(0, 1.5, 40)
    table["fold"] = 1 + rng.permutation(40) % 5
    return table.round(1)


def footbridge(rng: Generator) -> Numbers:
    """Draw readings until standardising the dead sensors does clear harm."""
    live = rng.permutation(24) < 6
    while True:
        table = _readings(rng, live)
        X, y, folds = table[SENSORS], table["load"], table["fold"]
        errors = pd.DataFrame(index=pd.RangeIndex(1, 6, name="k"))
        share, least = {}, {}
        for scaling, on in SCALINGS.items():
            options = {"max_components": 5, "standardize": on}
            for name, method in {"PCR": hm.pcr, "PLS": hm.pls}.items():
                cv = hm.cross_validate(method, X, y, folds, **options)
                errors[f"{scaling} {name}"] = cv.mean[1:]
            least[scaling] = errors.filter(like=scaling).to_numpy().min()
            variances = np.linalg.eigvalsh(X.corr() if on else X.cov())
            share[scaling] = variances[-2:].sum() / variances.sum()
        first, second = np.sort(errors.to_numpy(), axis=None)[:2]
        if (
            least["standardised"] > 2 * first
            and second > first + 0.001
            and errors.filter(like="raw").to_numpy()[1].max() < 1.15 * first
        ):
            break
    winner, spread = errors.min().idxmin(), X.std().to_numpy()
    i, j = np.triu_indices(24, 1)
    sizes, both = abs(X.corr().to_numpy()[i, j]), live[i] & live[j]
    return Numbers(
        table=table, live=SENSORS[live], errors=errors, share=share,
        least=least, winner=winner, k=errors[winner].idxmin(),
        loud=np.floor(0.98 * spread[live].min()), idle=sizes[~both].mean(),
        quiet=np.ceil(spread[~live].max()), busy=sizes[both].mean(),
    )  # fmt: skip


def two_steps(rng: Generator) -> Numbers:
    """Build a design in which both directions have entries of 0 and 1."""
    # The columns are shuffled at the end. Until then the first two weigh alike.
    w1, w2 = np.array([1, 1, 0]), np.array([0, 0, 1])
    own, shared = rng.choice([4, 5, 6]), rng.integers(1, 3)
    link, third = rng.integers(1, 3), rng.integers(5, 8)
    slope = rng.integers(2, 5)
    tilt = rng.choice([0, 1])  # with none, two steps reach least squares
    gram = np.array([
        [own, shared, link + tilt],
        [shared, own, link - tilt],
        [link + tilt, link - tilt, third],
    ])  # fmt: skip
    g, W = slope * (own + shared) * w1, np.array([w1, w2])
    small = W @ gram @ W.T
    slopes = np.linalg.solve(small, W @ g)
    tss = 10 * (g @ np.linalg.solve(gram, g) // 10 + rng.integers(2, 5))
    order = rng.permutation(3)
    gram, g, W = gram[np.ix_(order, order)], g[order], W[:, order]
    first, second = slope * W[0], slopes @ W
    return Numbers(
        gram=gram, g=g, tss=tss, w1=W[0], w2=W[1], small=small, slope=slope,
        first=first, rss=tss - g @ first, pull=g - gram @ first, slopes=slopes,
        second=second, left=g - gram @ second, done=not tilt, inner=g @ W[0],
    )  # fmt: skip
