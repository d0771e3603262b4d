"""The numbers of the problems on subset selection."""

from itertools import combinations
from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm
from hatmatrix.methods.best_subset import fit_subset


def _searches(rss: dict[str, int]) -> tuple[list[str], ...]:
    """List by size the best, the forward and the backward subsets of abcd."""
    ranked = sorted(rss, key=rss.__getitem__)
    sized = [[S for S in ranked if len(S) == k] for k in range(5)]
    forward, backward = [""], ["abcd"]
    for up, down in zip(sized[1:], sized[-2::-1], strict=True):
        forward.append(next(S for S in up if set(S) > set(forward[-1])))
        backward.append(next(S for S in down if set(S) < set(backward[-1])))
    return [models[0] for models in sized], forward, backward[::-1]


def sixteen_models(rng: Generator) -> Numbers:
    """Fit every subset, until none tie and the winners are not nested."""
    subsets = [[*S] for k in range(5) for S in combinations(range(4), k)]
    names = ["".join("abcd"[j] for j in S) for S in subsets]
    while True:
        X = rng.normal(size=(25, 4))
        X[:, 0] += X[:, 1] + X[:, 2]  # a decoy for the next two
        y = rng.normal(X @ [0, 4, 4, rng.uniform(0, 2.5)], 4)
        X, y = rng.permutation(X - X.mean(axis=0), axis=1), y - y.mean()
        sums = [round(fit_subset(X, y, S)[0]) for S in subsets]
        rss = dict(zip(names, sums, strict=True))
        best, forward, backward = _searches(rss)
        breaks = [k for k in (1, 2) if not set(best[k]) < set(best[k + 1])]
        variance = rss["abcd"] / 20
        cp = np.array([rss[S] / variance - 23 + 2 * len(S) for S in best])
        if breaks and len(set(sums)) == 16 and np.diff(np.sort(cp))[0] > 0.3:
            return Numbers(
                X=X, y=y, rss=rss, best=best, forward=forward, cp=cp,
                backward=backward, broken=breaks[0], variance=variance,
            )  # fmt: skip


def step_back(rng: Generator) -> Numbers:
    """Print a fit in which two columns are needed, but neither seems to be."""
    n, names = rng.integers(30, 61), ["age", "distance", "stops", "load"]
    charge, bar = np.log(n), stats.f.ppf(0.95, 2, n - 5)
    floor = rng.choice([0.7, 1.5])  # the higher makes AIC refuse the step
    while True:
        X = rng.normal([8, 0, 30, 20], [3, 30, 6, 5], (n, 4))
        X[:, 1] += 40 * X[:, 0]
        # Add to the residuals of noise the slopes that give the t's we want.
        noise = hm.ols(X, rng.normal(0, 10, n))
        se = noise.table()["se"].to_numpy()[1:]
        slopes = se * rng.uniform(floor, [1.9, 1.9, 3, 3])
        y = 40 + X @ slopes + noise.residuals
        shown = pd.DataFrame({"coef": slopes, "se": se}, names).round(3)
        t, rss = (shown["coef"] / shown["se"]).to_numpy(), round(noise.rss)
        least, second = np.sort(abs(t))[:2]
        variance, neither = rss / (n - 5), round(hm.ols(X[:, 2:], y).rss)
        after, F = rss + variance * least**2, (neither - rss) / 2 / variance
        rise = n * np.log(after / rss)
        margin = min(second - least, abs(rise - 2), abs(rise - charge))
        if margin > 0.15 and bar + 2 < F:
            return Numbers(
                n=n, X=X, y=y, shown=shown, t=t, rss=rss, variance=variance,
                dropped=names[abs(t).argmin()], after=after, rise=rise,
                charge=charge, neither=neither, F=F, bar=bar,
            )  # fmt: skip


def safe_greed(rng: Generator) -> Numbers:
    """Choose an r above 1/3, and below the 1/2 that makes columns dependent."""
    return Numbers(r=rng.integers(35, 50) / 100)


def rowers(rng: Generator) -> Numbers:
    """Draw one useful test in thirty, until a search is fooled by others."""
    names = np.array([f"t{j:02}" for j in range(1, 31)])
    while True:
        X, real = rng.normal(50, 10, (100, 30)).round(), rng.integers(30)
        y = rng.normal(0.15 * X[:, real], 2).round(1)
        half = rng.permutation(100) % 2 + 1
        one, two = half == 1, half == 2
        path = hm.forward(X[one], y[one], 5)
        order = np.argsort(-np.count_nonzero(path.coefs, axis=0))[:5]
        fits = [hm.ols(X[rows][:, order], y[rows]) for rows in (one, two)]
        p = np.array([fit.table()["p"].to_numpy()[1:] for fit in fits])
        squares = (y[:, None] - path.predict(X)[:, [1, 5]]) ** 2
        err, test = squares[one].mean(axis=0), squares[two].mean(axis=0)
        passed, is_clear = p < 0.05, abs(p - 0.05).min() > 0.003
        is_fooled = passed[0].sum() > 2 and test[1] > 1.1 * test[0]
        is_cured = order[passed[1]].tolist() == [real] == [order[0]]
        if is_clear and is_fooled and is_cured:
            break
    table = pd.DataFrame(X.astype(int), columns=names).assign(gain=y, half=half)
    return Numbers(
        table=table, order=names[order], seeming=names[order[passed[0]]],
        real=names[real], r2=fits[0].r2, err=err, test=test,
    )  # fmt: skip
