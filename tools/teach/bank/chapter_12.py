"""The numbers of the problems on the elastic net."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

PROBES = ["P1", "P2", "P3", "P4"]


def one_sweep(rng: Generator) -> Numbers:
    """Build the inner products backwards from a sweep with whole results."""
    n, overlap = 10, rng.integers(4, 9)
    l1, l2 = rng.choice([4, 6, 8, 10]), rng.choice([2, 5, 10])
    beta = np.array([rng.integers(3, 7), rng.choice([-1, 0, 0, 1, 2])])
    divisor, price = n + l2, l1 + l2 * beta[0]
    # The second column's inner product with what the first one leaves.
    left = divisor * beta[1] + l1 * np.sign(beta[1]) or rng.integers(1, l1)
    gram = np.array([[n, overlap], [overlap, n]])
    u = np.array([divisor * beta[0] + l1, left + overlap * beta[0]])
    return Numbers(
        gram=gram, u=u, overlap=overlap, l1=l1, l2=l2, alpha=l1 / (l1 + l2),
        divisor=divisor, left=left, beta=beta, c=u - gram @ beta, price=price,
    )  # fmt: skip


def lost_settings(rng: Generator) -> Numbers:
    """Print a solution beside the inner products that its conditions need."""
    l1, l2 = rng.choice([4, 6, 8, 12]), rng.choice([4, 8, 12, 16])
    beta = np.array([
        rng.integers(9, 15), -rng.integers(2, 7),
        rng.choice([-8, -7, 7, 8]), rng.choice([0, 1]), 0,
    ]) / 10  # fmt: skip
    idle = l1 * rng.uniform(0.2, 0.85, 5) * [1, 1, 1, 1, -1]
    c = np.where(beta != 0, l1 * np.sign(beta) + l2 * beta, idle).round(1)
    shown = pd.DataFrame({"coefficient": beta, "inner product": c}, [*"ABCDE"])
    shown.loc["C", "inner product"] = shown.loc["D", "coefficient"] = np.nan
    newcomer = -l1 + rng.choice([-2.5, -1.5, 1.5, 2.5])
    return Numbers(
        shown=shown, beta=beta, c=c, l1=l1, l2=l2, alpha=l1 / (l1 + l2),
        newcomer=newcomer, enters=abs(newcomer) > l1,
    )  # fmt: skip


def heavy_ridge(rng: Generator) -> Numbers:
    """Choose four inner products, of which two are above the threshold."""
    l1 = rng.integers(6, 12)
    sizes = l1 + rng.integers(1, 6, 4) * rng.permutation([1, 1, -1, -1])
    u, numbers = sizes * rng.choice([-1, 1], 4), np.arange(1, 5)
    return Numbers(
        u=u, l1=l1, limit=hm.threshold(u, float(l1), 1),
        kept=numbers[sizes > l1], dropped=numbers[sizes < l1],
    )  # fmt: skip


def _firings(rng: Generator) -> pd.DataFrame:
    heat = rng.normal(1000, 20, 100)
    readings = heat[:, None] + rng.normal(0, 1.5, (100, 4))
    table = pd.DataFrame(readings, columns=PROBES)
    table["humidity"] = rng.normal(55, 8, 100)
    table["load"] = rng.normal(400, 40, 100)
    table["hours"] = rng.normal(12, 1, 100)
    signal = 40 + rng.uniform(0.15, 0.25) * (heat - 1000)
    table["strength"] = signal + rng.normal(0, 2, 100)
    return table.round(1)


def furnace_probes(rng: Generator) -> Numbers:
    """Draw firings until the lasso leans on one probe and the net does not."""
    l1, l2 = rng.choice([12, 15, 18]), rng.choice([4, 5, 6])
    alpha, fault = l1 / (l1 + l2), rng.choice([40, 50, 60])
    while True:
        table = _firings(rng)
        X, y = table.drop(columns="strength"), table["strength"].to_numpy()
        fits = {
            "lasso": hm.lasso(X[:40], y[:40], l1)[0],
            "net": hm.elastic_net(X[:40], y[:40], l1 + l2, l1_ratio=alpha)[0],
        }
        coefs = pd.DataFrame({k: f.coef for k, f in fits.items()}, X.columns)
        probes = coefs.loc[PROBES]
        misses = pd.DataFrame(
            {k: y[40:] - f.predict(X[40:]) for k, f in fits.items()}
        )
        error = (misses**2).mean() ** 0.5
        faulty = pd.DataFrame(
            {p: ((misses - fault * probes.loc[p]) ** 2).mean() for p in PROBES}
        )
        worst, kept = faulty.T.max() ** 0.5, np.count_nonzero(probes["lasso"])
        if (
            kept < 4
            and probes["net"].max() < 1.5 * probes["net"].min()
            and error.max() < 1.1 * error.min()
            and worst["lasso"] > 1.5 * worst["net"]
        ):
            return Numbers(
                table=table, l1=l1, l2=l2, alpha=alpha, fault=fault, kept=kept,
                coefs=coefs, total=probes.sum(), error=error, worst=worst,
                weakest=faulty.loc["lasso"].idxmax(),
            )  # fmt: skip
