"""The numbers of the problems on inference after selection."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import ndtr

import hatmatrix as hm
from hatmatrix.core.types import Vector

KILN_NOISE = 2


def survivor(rng: Generator) -> Numbers:
    """Draw a negative survivor, a positive one, and an estimate too small."""
    sigma = rng.choice([2, 4, 6])
    bar, z = rng.choice([1, 1.5, 2]), rng.choice([2.5, 3, 3.5])
    lam, order = sigma * bar, rng.permutation(3)
    u = np.empty(3)
    u[order] = -sigma * z, lam + rng.integers(1, 6), rng.integers(1, lam)
    tails = {x: f"{ndtr(-x):.3g}" for x in np.arange(1, 4, 0.5)}
    beyond, through = tails[z], tails[bar]
    return Numbers(
        sigma=sigma, lam=lam, u=u, column=order[0] + 1, z=z, bar=bar,
        kept=np.sort(order[:2]) + 1, tails=tails, beyond=beyond,
        through=through, naive=2 * float(beyond),
        p=2 * float(beyond) / float(through),
    )  # fmt: skip


def _last_to_pass(p: Vector, cuts: Vector) -> int:
    return int(np.flatnonzero(p <= cuts).max(initial=-1)) + 1


def short_list(rng: Generator) -> Numbers:
    """Draw eight small p-values, on which the three rules are clear."""
    m, ranks = rng.choice([25, 50]), np.arange(1, 9)
    step, harmonic = 0.05 / m, np.sum(1 / np.arange(1, m + 1)).round(2)
    rules = step * np.array([ranks, np.ones(8), ranks / harmonic])
    while True:
        p = np.sort(10 ** rng.uniform(-4, np.log10(0.045), 8)).round(5)
        count, bonferroni, cautious = (_last_to_pass(p, cut) for cut in rules)
        is_clear = abs(p / rules - 1).min() > 0.05
        if is_clear and max(bonferroni, cautious) < count < 8:
            break
    columns = {"p": p, "cut-off": 0.05 * ranks / 8, "listed": "yes"}
    nulls = m - 5 * rng.integers(1, 3)
    return Numbers(
        m=m, shown=pd.DataFrame(columns, ranks).rename_axis(columns="rank"),
        step=step, count=count, bonferroni=bonferroni, cautious=cautious,
        skipped=ranks[(p > step * ranks) & (ranks < count)].tolist(),
        harmonic=harmonic, nulls=nulls, rate=step * nulls,
    )  # fmt: skip


def winner(rng: Generator) -> Numbers:
    """Choose the number of varieties, and the level of the test."""
    m = rng.integers(8, 41)
    return Numbers(m=m, odds=rng.choice([10, 20, 50]), fooled=1 - 0.975**m)


def _refit(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Give least squares and its 95% intervals, for the known noise."""
    fit = hm.ols(rows[columns], rows["hardness"])
    found = fit.table().loc[columns]
    coef, half = found["coef"], 1.96 * found["se"] * KILN_NOISE / fit.sigma
    ends = {"lower": coef - half, "upper": coef + half}
    return pd.DataFrame({"coef": coef, **ends})


def _excluding_zero(ends: pd.DataFrame) -> list[str]:
    return list(ends.index[ends["lower"] * ends["upper"] > 0])


def glazes(rng: Generator) -> Numbers:
    """Draw one real sensor, until a useless one fools the naive interval."""
    names = np.array([f"s{j:02}" for j in range(1, 16)])
    j, effect = rng.integers(15), rng.choice([0.6, 0.7, 0.8])
    lam, fold = rng.choice([34, 36, 38]), np.repeat([1, 2], 50)
    while True:
        X = rng.normal(20, 2, (100, 15)).round(1)
        y = (effect * X[:, j] + rng.normal(40, KILN_NOISE, 100)).round(2)
        kept = hm.lasso(X, y, lam).coefs[0] != 0
        chosen = hm.lasso(X[:50], y[:50], lam / 2**0.5).coefs[0] != 0
        if kept.sum() < 2 or chosen.sum() < 2:
            continue
        table = pd.DataFrame(X, columns=names).assign(hardness=y, fold=fold)
        ends = hm.lasso_intervals(table[names], y, lam, sigma=KILN_NOISE)
        selective, upheld = ends[["lower", "upper"]], _excluding_zero(ends)
        lucky = ends.index[abs(ends["t"]) > 1.96].difference(upheld)
        is_clear = abs(abs(ends["t"]) - 1.96).min() > 0.05
        is_moderate = all(0.01 < abs(end) < 20 for end in selective.values.flat)
        if names[j] in upheld and len(lucky) and is_clear and is_moderate:
            break
    naive = _refit(table, list(ends.index))
    return Numbers(
        table=table, lam=lam, real=names[j], effect=effect, lucky=lucky[0],
        naive=naive, claimed=_excluding_zero(naive), selective=selective,
        upheld=upheld, split=_refit(table[50:], names[chosen].tolist()),
    )  # fmt: skip


def debiasing(rng: Generator) -> Numbers:
    """Build a wide design, with a direction nearly orthogonal to the rest."""
    direction = rng.permutation([1, 2, 2]) * rng.choice([-1, 1], 3)
    pool = np.array([*np.ndindex(7, 7, 7)]) - 3
    own = pool[pool @ direction == 10]
    near = pool[abs(pool @ direction) <= 2]
    while True:
        others = rng.choice(near, 3)
        if np.linalg.matrix_rank(others) == 3:  # so that no w is exact
            break
    X, w = np.column_stack([rng.choice(own), *others]), direction / 10
    first = np.array([rng.integers(3, 8), *rng.permutation([0, 0, 2])])
    e = np.sign(direction) * rng.integers(1, 4, 3)
    sigma, error = rng.integers(1, 3), rng.integers(2, 6)
    tau, leaks = sigma * np.linalg.norm(w), others @ w
    return Numbers(
        X=X, y=X @ first + e, first=first, direction=direction, w=w, e=e,
        sigma=sigma, leaks=leaks, estimate=first[0] + w @ e, tau=tau,
        half=1.96 * tau, error=error, slack=error * abs(leaks).max(),
    )  # fmt: skip
