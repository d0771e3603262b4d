"""The numbers of the problems on inference."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm


def one_more_case(rng: Generator) -> Numbers:
    """Predict where the fit has variance 9σ²/16, to make the roots exact."""
    intercept, slope, x_bar, step = rng.integers([30, 2, 8, 3], [50, 6, 15, 7])
    sigma, at = rng.choice([2, 4, 6, 8]), x_bar + rng.choice([-1, 1]) * step
    fit, surprising = intercept + slope * at, rng.random() < 0.5
    miss = rng.choice([-1, 1]) * sigma * (7 if surprising else 4) // 2
    return Numbers(
        intercept=intercept, slope=slope, x_bar=x_bar, sxx=2 * step**2,
        rss=14 * sigma**2, sigma=sigma, at=at, fit=fit, cut=2.14,
        se=0.75 * sigma, se_new=1.25 * sigma, new=fit + miss,
        surprising=surprising,
    )  # fmt: skip


def courier(rng: Generator) -> Numbers:
    """Fit two correlated slopes, with both tests well clear of the cut-off."""
    cut = 2.08
    while True:
        houses = rng.integers(10, 30, 24)
        flats = houses // 2 + rng.integers(0, 11, 24)
        minutes = 30 + 3 * houses + rng.uniform(3.3, 6) * flats
        rows = pd.DataFrame({"houses": houses, "flats": flats})
        rows["minutes"] = (minutes + rng.normal(0, 8, 24)).round()
        fit = hm.ols("minutes ~ houses + flats", rows)
        shown = fit.table()[["coef", "se", "t"]].round(2)
        b_house, _, t_house = shown.to_numpy()[1]
        b_flat, se_flat, _ = shown.to_numpy()[2]
        se_house, cov = round(b_house / t_house, 2), round(fit.cov[1, 2], 3)
        gap, allowed = b_flat - b_house, rng.integers(3, 7)
        se_gap = np.sqrt(se_house**2 + se_flat**2 - 2 * cov)
        t = np.array([(b_flat - allowed) / se_flat, gap / se_gap])
        if gap > 0 and abs(abs(t) - cut).min() > 0.3:
            break
    shown.loc["houses", "se"] = shown.loc["flats", "t"] = np.nan
    return Numbers(
        rows=rows, shown=shown, cut=cut, cov=cov, b_house=b_house,
        t_house=t_house, se_house=se_house, b_flat=b_flat, se_flat=se_flat,
        t_flat=b_flat / se_flat, allowed=allowed, t_allowed=t[0], gap=gap,
        se_gap=se_gap,
    )  # fmt: skip


def replication(rng: Generator) -> Numbers:
    """Choose the size of a study, and how many times larger its repeat is."""
    n, width, k = rng.integers([12, 2, 2], [25, 6, 5])
    m, ratio = n - width, 1 + 1 / k
    chance = 1 - 2 * stats.t.sf(stats.t.ppf(0.975, m) / np.sqrt(ratio), m)
    return Numbers(
        n=n, width=width, k=k, m=m, ratio=ratio, chance=chance,
        pooled=m + k * n - width,
    )  # fmt: skip


def sleep(rng: Generator) -> Numbers:
    """Copy every row, which makes even a doubtful slope significant."""
    n, k, matters = rng.integers([20, 3, 3], [31, 5, 6])
    while True:
        hours = rng.uniform(4, 9, n).round(1)
        reaction = (340 - 8 * hours + rng.normal(0, 28, n)).round()
        rows = pd.DataFrame({"sleep": hours, "reaction": reaction})
        rows.insert(0, "volunteer", 101 + np.arange(n))
        table = rows.iloc[rng.permutation(n * k) % n].reset_index(drop=True)
        raw, mended = (
            hm.ols("reaction ~ sleep", frame).table().loc["sleep"]
            for frame in (table, rows)
        )
        clear = mended["p"] > 0.002 and abs(mended["p"] - 0.05) > 0.02
        if raw["t"] < -2.4 and clear:
            break
    return Numbers(
        table=table, n=n, k=k, raw=Numbers(**raw), mended=Numbers(**mended),
        ratio=np.sqrt((k * n - 2) / (n - 2)), matters=matters,
        needed=n * (2.8 * round(mended["se"], 2) / matters) ** 2,
    )  # fmt: skip


def budget(rng: Generator) -> Numbers:
    """Choose funds that the best design spends exactly."""
    k, sigma, treated = rng.integers([2, 15, 4], [5, 26, 11]) * [1, 1, 5]
    sd = sigma * np.sqrt((1 + 1 / k) / treated)
    effect = round(sd * rng.choice([2.2, 3.4]))
    return Numbers(
        k=k, sigma=sigma, treated=treated, funds=treated * k * (k + 1), sd=sd,
        effect=effect, delta=effect / sd,
    )  # fmt: skip
