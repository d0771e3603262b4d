"""The numbers of the problems on projection."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm


def two_candidates(rng: Generator) -> Numbers:
    """Offer the best line, and another through the point of averages."""
    order, tilt = rng.permutation(4), rng.choice([-2, -1, 1, 2])
    x = np.array([0, 1, 1, 2])[order]
    bend, split = np.array([[1, -1, -1, 1], [0, 1, -1, 0]])[:, order]
    e = rng.choice([-2, -1, 1, 2]) * bend + rng.integers(0, 3) * split
    intercept, slope = rng.integers(4, 10), rng.integers(4, 8)
    lines = [(intercept, slope), (intercept - tilt, slope + tilt)]
    right, wrong = rng.permutation(["u", "v"])
    u, v = lines if right == "u" else lines[::-1]
    miss, shift = e - tilt * (x - 1), rng.integers(2, 6)
    return Numbers(
        x=x, y=intercept + slope * x + e, u=u, v=v, right=right, wrong=wrong,
        e=e, miss=miss, rss=e @ e, apart=2 * tilt**2, worse=miss @ miss,
        intercept=intercept, slope=slope, shift=shift,
        moved=intercept - slope * shift,
    )  # fmt: skip


def smudged_hat(rng: Generator) -> Numbers:
    """Print the hat matrix of three columns, which may be dependent."""
    rank = rng.integers(2, 4)
    while True:
        x, z = rng.choice(12, (2, 5), replace=False)
        X = np.column_stack([np.ones(5), x, z if rank == 3 else 12 - x])
        H = hm.projector(X).round(3)
        if round(H.trace()) == rank and H.max() < 0.9 and abs(H).min() > 0.01:
            break
    shown = pd.DataFrame(H, range(1, 6), range(1, 6), copy=True)
    shown.loc[1, [2, 3]] = shown.loc[3, 1] = np.nan
    rise, bump, level = rng.integers([3, 3, 2], 10)
    return Numbers(
        X=X, shown=shown, h12=H[1, 0], h13=1 - H[0, [0, 1, 3, 4]].sum(),
        trace=H.trace(), rank=rank, rise=rise, own=rise * (1 - H[3, 3]),
        other=-rise * H[4, 3], bump=bump, rss=bump**2 * (1 - H[1, 1]),
        y=level + bump * (np.arange(5) == 1),
    )  # fmt: skip


def blend(rng: Generator) -> Numbers:
    """Choose the first model's share of the blend."""
    parts = rng.integers(3, 8)
    t = rng.integers(1, parts) / parts
    return Numbers(t=t, cross=t * (1 - t))


def concrete(rng: Generator) -> Numbers:
    """Draw batches of one weight, and a new batch that is heavier."""
    total, extra = rng.choice([100, 110, 120]), rng.integers(8, 15)
    cement, sand = rng.integers(10, 25, 30), rng.integers(22, 42, 30)
    gravel = total - cement - sand
    table = pd.DataFrame({"cement": cement, "sand": sand, "gravel": gravel})
    mean = 12 + rng.uniform(1.2, 1.6) * cement
    mean += rng.choice([-0.35, 0.35]) * (sand - 32)
    table["strength"] = (mean + rng.normal(0, 1.2, 30)).round(1)
    ann = hm.ols("strength ~ cement + sand", table)
    ben = hm.ols("strength ~ sand + gravel", table)
    new = rng.integers([14, 26, 0], [21, 38, 1], (2, 3))
    heavy = rng.integers(2)
    new[:, 2] = total - new.sum(axis=1) + extra * (np.arange(2) == heavy)
    rows, names = (
        pd.DataFrame(new, None, table.columns[:3]),
        ["first", "second"],
    )
    by_ann, by_ben = (np.asarray(fit.predict(rows)) for fit in (ann, ben))
    return Numbers(
        table=table, total=total, extra=extra, ann=ann, ben=ben, new=new,
        odd=names[heavy], usual=names[1 - heavy], agreed=by_ann[1 - heavy],
        by_ann=by_ann[heavy], by_ben=by_ben[heavy],
    )  # fmt: skip


def three_correlations(rng: Generator) -> Numbers:
    """Take cosines from the 3-4-5 triangle, so that their sines are exact."""
    while True:
        (r, s), (r1, room) = (rng.permutation([0.6, 0.8]) for _ in range(2))
        r *= rng.choice([-1, 1])
        along = rng.choice([-1, 1]) * rng.integers(1, 6) / 10
        r2 = r * r1 + s * along
        both, apart = r1**2 + along**2, r1**2 + r2**2
        if abs(both - apart) > 0.03:
            break
    return Numbers(
        r=r, s=s, r1=r1, r2=r2, along=along, both=both, apart=apart, room=room,
        low=r * r1 - s * room, high=r * r1 + s * room,
    )  # fmt: skip
