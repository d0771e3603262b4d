"""The numbers of the problems on the SVD and the R factor."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.linalg import norm
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm
from hatmatrix.core.linalg import r_factor


def stretches(rng: Generator) -> Numbers:
    """Turn the axes by a 3-4-5 triangle, so that the fit is whole."""
    cos, sin = rng.permutation([0.6, 0.8])
    V = np.array([[cos, sin], [-sin, cos]])  # a singular vector in each row
    kappa, sigma, rss = rng.integers([2, 2, 10], [6, 7, 60])
    d = rng.integers(1, 3) * np.array([kappa, 1])
    theta = np.array([rng.choice([-5, 5]), rng.choice([-15, -10, 10, 15])])
    c = d * theta
    return Numbers(
        V=V, d=d, c=c, theta=theta, beta=theta @ V, total=c @ c + rss, rss=rss,
        sigma=sigma, sd=sigma / d, kappa=kappa,
    )  # fmt: skip


def sent_triangle(rng: Generator) -> Numbers:
    """Print an R factor, whose F test is well away from its borderline."""
    n = rng.integers(20, 41)
    bar = stats.f.ppf(0.95, 1, n - 3)
    while True:
        heat = rng.normal(6, 1.5, n)
        time = 1 + 0.6 * heat + rng.normal(0, 1, n)
        strength = rng.normal(10 + 2 * heat + 0.6 * time, 2)
        rows = np.column_stack([np.ones(n), heat, time, strength])
        T = r_factor(rows).round(2)
        rss = T[3, 3] ** 2
        F = T[2, 3] ** 2 / (rss / (n - 3))
        if abs(F - bar) > 1 and F > 0.3:
            break
    shown = pd.DataFrame(T, [""] * 4, ["ones", "heat", "time", "strength"])
    return Numbers(
        n=n, rows=rows, T=T, shown=shown, rss=rss, F=F, bar=bar,
        beta=np.linalg.solve(T[:3, :3], T[:3, 3]), short=rss + T[2, 3] ** 2,
        sigma=np.sqrt(rss / (n - 3)),
        no_heat=hm.ols(T[:, [0, 2]], T[:, 3], intercept=False).rss,
    )  # fmt: skip


def near_dependence(rng: Generator) -> Numbers:
    """Choose an inner product that gives two columns a whole κ."""
    kappa = rng.integers(2, 10)
    r = rng.choice([-1, 1]) * (kappa**2 - 1) / (kappa**2 + 1)
    return Numbers(kappa=kappa, r=r)


def soils(rng: Generator) -> Numbers:
    """Draw shares that nearly sum to 100, and two new soils, one misread."""
    shares = 100 * rng.dirichlet([4, 4, 3], 50)
    X = (shares + rng.normal(0, 0.4, (50, 3))).round(1)
    water = rng.normal(shares @ [1, 3, rng.uniform(4, 5)], 15).round()
    table = pd.DataFrame(X, columns=["sand", "silt", "clay"])
    table["water"] = water
    centre, sigma = X.mean(axis=0), hm.ols(X, water).sigma
    _, d, Vt = np.linalg.svd(X - centre, full_matrices=False)
    sand, clay = rng.integers([38, 20], [45, 26])
    new, odd = np.tile([sand, 100 - sand - clay, clay], (2, 1)), rng.integers(2)
    new[odd] = centre.round() + rng.integers(4, 7, 3)
    W = np.vstack([[0, 0, 1], [1, 0, 0], [-1, 0, 1], new - centre])
    se = sigma * norm(W @ Vt.T / d, axis=1)
    return Numbers(
        table=table, d=d, kappa=d[0] / d[2], weakest=Vt[2] * np.sign(Vt[2, 0]),
        sigma=sigma, se_clay=se[0], se_sand=se[1], se_swap=se[2], new=new,
        odd=odd, se_new=np.sqrt(sigma**2 / 50 + se[3:] ** 2),
    )  # fmt: skip
