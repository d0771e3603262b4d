"""The numbers of the problems on fitting every point."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.linalg import norm
from numpy.random import Generator

import hatmatrix as hm


def two_inputs(rng: Generator) -> Numbers:
    """Build whole responses from whole weights on two cases."""
    t = np.array([(-1, 2), (0, 1), (0, 2), (-2, 1), (-1, 0)][rng.integers(5)])
    a = rng.choice([-2, -1, 1, 2, 3], 2, replace=False)
    lam, new = rng.integers(2, 5), rng.choice([-3, 3])
    K, k_new = (1 + np.outer(t, t)) ** 2, (1 + new * t) ** 2
    system = K + lam * np.eye(2)
    return Numbers(
        t=t, a=a, lam=lam, new=new, K=K, k_new=k_new, system=system,
        y=system @ a, fitted=K @ a, guess=k_new @ a,
        sums=[a @ t**power for power in range(3)],
    )  # fmt: skip


def descent_report(rng: Generator) -> Numbers:
    """Stop a descent when it has hardly begun on its weakest direction."""
    d = rng.uniform([8, 4, 1, 0.1], [12, 6, 1.5, 0.2]).round(2)
    z = rng.uniform([20, 8, 2, 1], [40, 15, 4, 1.5]).round(1)
    z *= rng.choice([-1, 1], 4)
    eta, k, limit = 0.005, rng.choice([50, 100, 150, 200]), 2 / d[0] ** 2
    theta, g = (z / d).round(3), (1 - (1 - eta * d**2) ** k).round(3)
    columns = {"d": d, "u'y": z, "slope": theta, "factor": g}
    shown = pd.DataFrame(columns, index=range(1, 5))
    shown.loc[3, "factor"] = np.nan
    return Numbers(
        shown=shown, d=d, z=z, g=g, eta=eta, k=k, df=g.sum(), start=z @ z,
        rss=norm((1 - g) * z) ** 2, length=norm(theta),
        gap=norm((1 - g) * theta), limit=limit,
        bold=round(limit * rng.choice([0.75, 1.25]), 3),
    )  # fmt: skip


def one_more_case(rng: Generator) -> Numbers:
    """Give no numbers, since the proof is general."""
    return Numbers()


def electronic_nose(rng: Generator) -> Numbers:
    """Draw cheeses until each contrast that the answers describe is plain."""
    while True:
        v = _cheeses(rng)
        if (
            min(v.errors.square, v.errors.scaled) > 2 * v.errors.wide
            and np.allclose(v.wide, v.ridge, rtol=0.1)
            and np.all(v.scaled < 0.4 * v.wide)
        ):
            return v


def _cheeses(rng: Generator) -> Numbers:
    """Fit three good sensors, with and without 150 that only hiss."""
    spread = np.repeat([1, rng.uniform(0.07, 0.12)], [3, 150])
    X = rng.normal(5, spread, (100, 153)).round(2)
    age = 30 + (X[:, :3] - 5) @ rng.uniform(2, 3.5, 3) + rng.normal(size=100)
    age = age.round(1)
    lam = X[:30, 3:].var(axis=0, ddof=1).sum()
    errors, slopes = {"mean": norm(age[30:] - age[:30].mean()) / 70**0.5}, {}
    for name, p, penalty, scale in [
        ("three", 3, 0, False),
        ("ridge", 3, lam, False),
        ("square", 29, 0, False),
        ("wide", 153, 0, False),
        ("scaled", 153, 0, True),
    ]:
        fit = hm.ridge(X[:30, :p], age[:30], penalty, standardize=scale)[0]
        errors[name] = norm(age[30:] - fit.predict(X[30:, :p])) / 70**0.5
        slopes[name] = fit.coef[:3]
    table = pd.DataFrame(X, columns=[f"s{j}" for j in range(1, 154)])
    table = table.assign(age=age, fold=["train"] * 30 + ["test"] * 70)
    return Numbers(table=table, lam=lam, errors=Numbers(**errors), **slopes)


def few_or_all(rng: Generator) -> Numbers:
    """Choose sizes that cancel, and a signal on either side of the tie."""
    k, below, above = rng.integers(3, 6), rng.integers(2, 4), rng.integers(1, 3)
    n = (below + 1) * k + 1  # so that k / (n - k - 1) = 1 / below
    M = (above + 1) * n + 1  # so that n / (M - n - 1) = 1 / above
    signal, noise = M, rng.integers(2, 7)
    every = (M - n) + noise / above
    tie = (below * every - noise) / (below + 1)
    outside = round(tie) + rng.choice([-1, 1]) * rng.integers(2, 6)
    return Numbers(
        k=k, n=n, M=M, signal=signal, noise=noise, outside=outside,
        inside=signal - outside, few=outside + (noise + outside) / below,
        every=every, tie=tie, unseen=2 * signal / M, copied=noise * (M - 2),
    )  # fmt: skip
