"""The numbers of the problems on the Gauss–Markov theorem."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm


def two_rules(rng: Generator) -> Numbers:
    """Add useless noise to least squares, and to a rule of the wrong scale."""
    best, bend = np.array([-3, -1, 1, 3]), np.array([1, -1, -1, 1])
    first, second = rng.choice([-2, -1, 1, 2], 2, replace=False)
    d = first * bend + rng.integers(-1, 2) * np.array([-1, 3, -3, 1])
    tilt = rng.choice([-2, -1, 1, 2])
    wrong = best + second * bend + tilt * np.array([-1, 1, -1, 1])
    fair, unfair = rng.permutation(["A", "B"])
    return Numbers(
        x=rng.integers(0, 4) + np.arange(4), variance=5 * rng.integers(1, 6),
        rules={fair: best + d, unfair: wrong}, fair=fair, unfair=unfair, d=d,
        scale=1 + tilt / 5, length=(20 + d @ d) / 100,
    )  # fmt: skip


def contest(rng: Generator) -> Numbers:
    """Simulate Laplace errors, and give the tapered rule an impossible row."""
    n, s = rng.choice([11, 13, 15]), rng.choice([0.6, 0.7, 0.8])
    errors = rng.laplace(0, rng.uniform(4, 6), (3000, n))
    errors = np.vstack([errors, -errors])  # so that the means come out exact
    sd = round(errors.mean(axis=1).std(), 2)
    limit = sd * np.sqrt((1 + s) / (1 - s))
    theta = round(limit * rng.choice([0.6, 1.5]))
    rows = {
        "average": [theta, sd],
        "median": [theta, np.median(errors, axis=1).std()],
        "shrunk": [s * theta, s * sd],
        "tapered": [theta, rng.uniform(0.8, 0.9) * sd],
    }
    shown = pd.DataFrame(rows, ["mean", "sd"]).T.round(2)
    bias = shown["mean"]["shrunk"] - theta
    return Numbers(
        errors=errors, n=n, s=s, theta=theta, shown=shown, limit=limit,
        bias=bias, mse_average=sd**2,
        mse_shrunk=shown["sd"]["shrunk"] ** 2 + bias**2,
    )  # fmt: skip


def shared_error(rng: Generator) -> Numbers:
    """Choose the shared variance, and two cases where least squares loses."""
    k, x = rng.integers([2, 3], [6, 6])
    second = (k * (x - 1) + x) / (k * (x - 1) ** 2 + x**2 + 1)
    return Numbers(
        k=k, x=x, best=[1 - x * second, second],
        ordinary=np.array([1, x]) / (1 + x**2),
    )  # fmt: skip


def wells(rng: Generator) -> Numbers:
    """Take few samples either at the extreme depths or at the middling ones."""
    noisy_ends = rng.random() < 0.5
    while True:
        depth = rng.integers(10, 91, 30)
        few = (abs(depth - 50) > (28 if noisy_ends else 20)) == noisy_ends
        samples = np.where(few, rng.integers(1, 3, 30), rng.integers(8, 21, 30))
        mean = 45 - rng.uniform(0.15, 0.3) * depth
        nitrate = rng.normal(mean, 5 / np.sqrt(samples)).round(1)
        ordinary = hm.ols(depth, nitrate)
        weighted = hm.ols(depth, nitrate, weights=samples)
        dx = depth - depth.mean()
        sd_ordinary = np.sqrt(np.sum(dx**2 / samples)) / (dx @ dx)
        printed, honest = (
            ordinary.cov[1, 1] ** 0.5,
            weighted.sigma * sd_ordinary,
        )
        error = honest / printed if noisy_ends else printed / honest
        if error > 1.25 and abs(depth.mean() - 50) < 4:
            break
    sd_weighted = np.sqrt(weighted.cov[1, 1]) / weighted.sigma
    columns = {"depth": depth, "samples": samples, "nitrate": nitrate}
    return Numbers(
        table=pd.DataFrame(columns), ordinary=ordinary, weighted=weighted,
        sd_ordinary=sd_ordinary, sd_weighted=sd_weighted, printed=printed,
        honest=honest, ratio=(sd_ordinary / sd_weighted) ** 2,
        noisy_ends=noisy_ends,
    )  # fmt: skip


def weighings(rng: Generator) -> Numbers:
    """Choose unequal variances, and readings that give a short estimate."""
    while True:
        variances = rng.integers([2, 2, 4], [5, 5, 17])
        total, first = variances.sum(), variances[0]
        if total not in (3 * first, 6 * first):  # either would make a tie
            break
    t, y = first / total, rng.integers(30, 70, 2)
    excess = rng.choice([-1, 1]) * total / 2
    return Numbers(
        variances=variances, y=[*y, y.sum() + excess], excess=excess, t=t,
        estimate=y[0] + t * excess, least=first * (1 - t),
        ordinary=(3 * first + total) / 9,
    )  # fmt: skip
