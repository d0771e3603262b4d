"""The numbers of the problems on Gram–Schmidt and QR."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm


def triangle(rng: Generator) -> Numbers:
    """Build Qᵀy and ‖y‖² from whole coefficients and a whole σ̂."""
    root, sigma = rng.integers([3, 2], [5, 5])
    R = np.triu(rng.integers(2, 6, (3, 3)))
    R[0] = root * np.array([1, *rng.integers(1, 3, 2)])
    beta = rng.choice([-2, -1, 1, 2, 3], 3)
    qty, rss = R @ beta, (root**2 - 3) * sigma**2
    return Numbers(
        n=root**2, R=R, qty=qty, total=qty @ qty + rss, beta=beta, rss=rss,
        sigma=sigma, se=sigma / R[2, 2], without=rss + qty[2] ** 2,
    )  # fmt: skip


def shortcut(rng: Generator) -> Numbers:
    """Fit an added-variable plot as if no other column had been fitted."""
    n, others = rng.integers([18, 7], [23, 10])
    m = n - others - 2
    cut = round(stats.t.ppf(0.975, m), 2)
    while True:
        Z = rng.normal(size=(n, others))
        speed = 15 + 2 * Z[:, 0] + rng.normal(0, 1.5, n)
        fuel = 20 + speed + Z.sum(axis=1) + rng.normal(0, 2.5, n)
        line = hm.ols(hm.ols(Z, speed).residuals, hm.ols(Z, fuel).residuals)
        shown = line.table()[["coef", "se", "t"]].iloc[1:].round(3)
        slope, printed, printed_t = shown.iloc[0]
        se = printed * np.sqrt((n - 2) / m)
        if printed_t > cut + 0.1 and abs(slope / se - cut) > 0.15:
            break
    rss, sxx = round(line.rss, 2), round(n * speed.var(), 1)
    left = rss / (n - 2) / printed**2
    return Numbers(
        Z=Z, speed=speed, fuel=fuel, n=n, others=others, m=m, cut=cut,
        shown=shown.set_axis(["speed"]), printed=printed, se=se, t=slope / se,
        rss=rss, sxx=sxx, left=left, vif=sxx / left,
    )  # fmt: skip


def sign_change(rng: Generator) -> Numbers:
    """Choose a published fit, and a claim that may be out of its reach."""
    se, t = rng.integers(2, 6) / 10, rng.choice([-2.5, -2, -1.5, 1.5, 2, 2.5])
    coef, reach = rng.integers(25, 40) / 10, abs(t) * se
    possible = rng.random() < 0.5
    claim = round(coef - reach * (0.6 if possible else 1.6), 1)
    return Numbers(
        coef=coef, se=se, t=t, reach=reach, claim=claim, possible=possible
    )


def lemonade(rng: Generator) -> Numbers:
    """Let the summer raise both the advertising and the sales."""
    names = ["spring", "summer", "winter", "autumn"]
    season = np.tile([2, 0, 1, 3], 10)
    while True:
        adverts = rng.normal(np.take([30, 38, 16, 20], season), 3).round(1)
        mean = np.take([230, 320, 180, 200], season)
        sales = rng.normal(mean + rng.uniform(0, 2.5) * adverts, 5).round()
        columns = {"season": np.take(names, season), "adverts": adverts}
        table = pd.DataFrame(columns | {"sales": sales})
        dummies = np.eye(4)[season, :3]
        full = hm.ols(np.column_stack([adverts, dummies]), sales)
        low, high = full.table()[["lower", "upper"]].iloc[1]
        if min(abs(low - 1), abs(high - 1)) > 0.1:
            break
    delta = np.array([hm.ols(adverts, dummy).coef[0] for dummy in dummies.T])
    return Numbers(
        table=table, alone=hm.ols(adverts, sales).coef[0], slope=full.coef[0],
        effects=full.coef[1:], delta=delta, credit=delta * full.coef[1:],
        vif=hm.vif(full).iloc[0], low=low, high=high,
    )  # fmt: skip
