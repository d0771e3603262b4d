"""The numbers of the problems on the analysis of variance."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm


def three_diets(rng: Generator) -> Numbers:
    """Summarise unequal groups, with a whole mean and a whole σ̂²."""
    order, cut = rng.permutation(3), 4.26
    sizes = np.array([3, 4, 5])[order]
    balanced = np.array([[1, -2, 1], [3, -1, -1], [2, 1, -2], [4, -3, 0]])
    while True:
        gaps = rng.choice([-1, 1]) * rng.choice(balanced)[order]
        variances = rng.integers(1, 10, 3)
        between, within = sizes @ gaps**2, (sizes - 1) @ variances
        F = (between / 2) / (within / 9)
        if within % 9 == 0 and abs(F - cut) > 0.5:
            break
    overall = rng.integers(12, 25)
    return Numbers(
        sizes=sizes, means=overall + gaps, variances=variances, gaps=gaps,
        overall=overall, between=between, within=within, F=F, cut=cut,
    )  # fmt: skip


def offices(rng: Generator) -> Numbers:
    """Give offices unequal service, and perhaps unequal pay for it."""
    office, cut = np.arange(45) % 4, 2.84
    dummies = np.eye(4)[office, 1:]
    while True:
        years = 3 * office + rng.integers(1, 10, 45)
        mean = 28 + 0.8 * years + rng.normal(0, 0.9, 4)[office]
        pay = rng.normal(mean, 2).round(1)
        designs = dummies, years, np.column_stack([dummies, years])
        by_office, by_years, both = (hm.ols(X, pay).rss for X in designs)
        tss = 45 * pay.var()
        ss = {
            "office first": [tss - by_office, by_office - both, both],
            "years first": [np.nan, tss - by_years, both],
        }
        shown = pd.DataFrame(ss, ["office", "years", "residual"]).round(1)
        office_first, years_last, rss = shown["office first"]
        partial = shown["office first"].sum() - shown["years first"].sum()
        F = (partial / 3) / (rss / 40)
        if office_first > 3 * partial and abs(F - cut) > 0.5:
            break
    rows = Numbers(office=np.take([*"ABCD"], office), years=years, pay=pay)
    return Numbers(
        rows=rows, shown=shown, tss=shown["office first"].sum(), cut=cut, F=F,
        partial=partial, variance=rss / 40, years_last=years_last,
        t=np.sqrt(years_last / (rss / 40)),
    )  # fmt: skip


def lack_of_fit(rng: Generator) -> Numbers:
    """Choose the number of doses, and of repeats at each."""
    K, r = rng.integers([4, 3], [9, 6])
    return Numbers(K=K, r=r, m=K * (r - 1))


def barley(rng: Generator) -> Numbers:
    """Draw a balanced trial, in which the farms hide the varieties."""
    variety, farm = np.divmod(np.arange(30), 6)
    names, cut = np.array([*"ABCDE"]), stats.t.isf(0.025 / 10, 20)
    while True:
        mean = 6 + 0.16 * rng.permutation(5)[:, None] + 0.5 * rng.permutation(6)
        y = rng.normal(mean, 0.25).round(2)
        means = y.mean(axis=1)
        variance = np.sum((y - means[:, None] - y.mean(0) + y.mean()) ** 2) / 20
        order, se = np.argsort(-means), np.sqrt(variance * 2 / 6)
        gap, F = (
            means[order[0]] - means[order[3]],
            6 * means.var(ddof=1) / variance,
        )
        no_ties = np.diff(means[order]).max() < -0.01
        if no_ties and 3.5 < F < 10 and abs(gap / se - cut) > 0.2:
            break
    table = pd.DataFrame({"variety": names[variety]})
    table["farm"], table["harvest"] = [f"F{i + 1}" for i in farm], y.ravel()
    one = hm.anova(hm.ols("harvest ~ variety", table))
    two = hm.anova(hm.ols("harvest ~ variety + farm", table))
    return Numbers(
        table=table, one=one, two=two, best=names[order[0]],
        fourth=names[order[3]], gap=gap, se=se, cut=cut,
    )  # fmt: skip


def two_slopes(rng: Generator) -> Numbers:
    """Choose slopes that are significant together, but not apart."""
    root, sigma = rng.choice([0.4, 0.5]), rng.choice([5, 10])
    own, root_of_sum = root**2, 0.2
    shared = root_of_sum**2 / 2 - own
    C = np.array([[own, shared], [shared, own]])
    se, se_sum, f_cut = sigma * root, sigma * root_of_sum, 3.49
    b = rng.choice(np.arange(round(se), 2 * round(se)), 2, replace=False)
    adjugate, det = C * [[1, -1], [-1, 1]], own**2 - shared**2
    top, multiple = b @ adjugate @ b, np.sqrt(2 * f_cut)
    low, high = b.sum() + np.array([-1, 1]) * multiple * se_sum
    return Numbers(
        b=b, sigma=sigma, C=C, se=se, t_cut=2.09, f_cut=f_cut, det=det,
        adjugate=adjugate, top=top, F=top / det / (2 * sigma**2),
        se_sum=se_sum, multiple=multiple, low=low, high=high,
        claim=round(low) + rng.choice([-1, 1]),
    )  # fmt: skip
