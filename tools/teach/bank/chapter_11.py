"""The numbers of the problems on the lasso."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm
from hatmatrix.methods.thresholds import soft_threshold


def one_sweep(rng: Generator) -> Numbers:
    """Work back from a sweep that ends at two whole coefficients and a zero."""
    a, (b, c) = rng.choice([-3, 0, 0, 2, 4]), rng.choice([-3, -2, 2, 3, 4], 2)
    gram = np.array([[10, a, b], [a, 10, c], [b, c, 10]])
    lam, beta = rng.integers(4, 10), np.r_[rng.choice([-2, -1, 1, 2, 3], 2), 0]
    pulls = 10 * beta + lam * np.sign(beta)
    pulls[2] = rng.integers(1 - lam, lam)
    z = pulls + np.tril(gram, -1) @ beta
    return Numbers(
        gram=gram, z=z, lam=lam, largest=abs(z).max(), pulls=pulls, beta=beta,
        c=z - gram @ beta, is_solved=a == 0,
    )  # fmt: skip


def unlabelled(rng: Generator) -> Numbers:
    """Shuffle four fits, each of which its correlations plainly identify."""
    names = [f"x{j}" for j in range(1, 6)]
    lam, ridge_lam = rng.integers(12, 25), 5 * rng.integers(5, 10)
    while True:
        X = rng.normal(0.5 * rng.normal(size=(50, 1)), 1, (50, 5))
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        y = rng.normal(X @ rng.permutation([2, -1.5, 1.2, 0, 0]), 1.5)
        fits = {kind: np.zeros(5) for kind in ("refit", "faulty")}
        fits["lasso"] = hm.lasso(X, y, lam).coefs[0]
        fits["ridge"] = hm.ridge(X, y, ridge_lam).coefs[0]
        active = np.flatnonzero(fits["lasso"])
        j = rng.choice(active)
        seen = np.arange(5) != j
        fits["refit"][active] = hm.ols(X[:, active], y).coef
        fits["faulty"][seen] = hm.lasso(X[:, seen], y, lam).coefs[0]
        exact = pd.DataFrame(fits, names)[rng.permutation(list(fits))]
        coefs = exact.round(3)
        pulls = (X.T @ y - exact.T @ pd.DataFrame(X.T @ X, names, names)).T
        pull = round(pulls["faulty"].iloc[j], 1)
        is_legible = ((exact == 0) | (exact.abs() > 0.005)).to_numpy().all()
        if is_legible and 2 < len(active) < 5 and abs(pull) > lam + 10:
            break
    label = dict(zip(exact, "ABCD", strict=True))
    top = names[abs(fits["ridge"]).argmax()]
    step = soft_threshold(pull, lam) / 50
    return Numbers(
        X=X, y=y, lam=lam, ridge_lam=ridge_lam, label=label, missed=names[j],
        coefs=coefs.rename(columns=label).T,
        pulls=pulls.round(1).rename(columns=label).T, pull=pull, step=step,
        fall=25 * step**2, top_b=coefs["ridge"][top], top_c=pulls["ridge"][top],
    )  # fmt: skip


def blended_column(rng: Generator) -> Numbers:
    """Choose two positive weights that sum to 1."""
    a = rng.integers(1, 10) / 10
    return Numbers(a=a, b=1 - a)


def heat_loss(rng: Generator) -> Numbers:
    """Draw a proxy for two areas, which the lasso keeps without need."""
    names = ["wall", "glass", "roof", "floor", "rating"]
    lam = 10 * rng.integers(15, 26)
    while True:
        areas = rng.normal([120, 25, 70, 65], [20, 5, 10, 10], (80, 4)).round()
        heat = areas @ [1, 4, 0, 0]
        X = np.column_stack([areas, rng.normal(heat / 4, 2).round()])
        y = rng.normal(heat, 6).round()
        Z = (X - X.mean(axis=0)) / X.std(axis=0)
        model, refit = hm.lasso(X, y, lam)[0], hm.ols(X[:, [0, 1, 4]], y)
        start, c = Z.T @ y, Z.T @ (y - model.predict(X))
        is_kept = model.coef[[0, 1, 4]].min() > 0 and start.argmax() == 4
        is_idle = abs(refit.coef[2]) < min(0.3, model.coef[4] / 3)
        if is_kept and is_idle and abs(c[2:4]).max() < lam - 1:
            break
    table = pd.DataFrame(X, columns=names).assign(loss=y).astype(int)
    return Numbers(
        table=table, start=start, lam=lam, c=c, coef=model.coef, refit=refit,
        without=hm.ols(X[:, :2], y).rss, blend=hm.ols(Z[:, :2], Z[:, 4]).coef,
    )  # fmt: skip


def whole_path(rng: Generator) -> Numbers:
    """Work back from whole knots, at which a column leaves and returns."""
    returns, gap = rng.integers([1, 1], [7, 10])
    gram, leaves = np.array([[5, 2], [2, 1]]), 3 * returns
    u = np.array([-leaves, 3 * (leaves + gap)])
    z = gram @ u
    knots = [z[0], leaves + gap, leaves, returns]
    return Numbers(gram=gram, z=z, u=u, knots=knots)
