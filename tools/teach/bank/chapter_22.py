"""The numbers of the problems on why the lasso works."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

from hatmatrix.methods.homotopy import homotopy

Array = NDArray[np.float64]


def _lasso(X: Array, y: Array, lam: float) -> Array:
    return np.asarray(homotopy(X, y, stop=lam)[1][-1])


def two_bounds(rng: Generator) -> Numbers:
    """Draw a weak or a strong truth in tenths, and noise in tens."""
    while True:
        sizes = rng.integers(1, rng.choice([10, 30]), 2)
        beta = np.append(sizes * rng.choice([-1, 1], 2), [0, 0, 0]) / 10
        noise = 10 * rng.integers(-4, 5, 5)
        M, z, norm = abs(noise).max(), beta + noise / 100, abs(beta).sum()
        cut = 2 * M / 100
        coef = np.sign(z) * np.maximum(abs(z) - cut, 0).round(1)
        slow, fast = 2 * cut * norm, 9 * 2 * cut**2 / 4
        if coef.any() and abs(slow - fast) > 0.1 and M > 10:
            break
    h = coef - beta
    return Numbers(
        beta=beta, noise=noise, M=M, lam=2 * M, z=z, coef=coef, h=h,
        score=h @ h, norm=norm, slow=slow, fast=fast,
    )  # fmt: skip


def risk_table(rng: Generator) -> Numbers:
    """Fit five lassos, until SURE has a clear choice and flatters the refit."""
    n, p, sigma = 50, 120, rng.integers(2, 5)
    lams = sigma * np.array([20, 14, 10, 7, 4])
    while True:
        X = rng.normal(size=(n, p))
        X *= np.sqrt(n) / np.linalg.norm(X, axis=0)
        y = sigma * (X[:, :3] @ rng.uniform(0.5, 1.2, 3) + rng.normal(size=n))
        knots, path = homotopy(X, y, stop=lams[-1])
        between = make_interp_spline(knots[::-1], path[::-1], k=1)
        rows = []
        for coef in between(np.minimum(lams, knots[0])):
            kept = X[:, coef != 0]
            fits = X @ coef, kept @ np.linalg.lstsq(kept, y)[0]
            rows.append([kept.shape[1], *(sum((y - f) ** 2) for f in fits)])
        shown = pd.DataFrame(rows, columns=["non-zeros", "RSS", "refit RSS"])
        shown = shown.round(1).set_axis([f"λ = {lam}" for lam in lams])
        charge = 2 * sigma**2 * shown["non-zeros"].to_numpy()
        sure, naive = (shown[["RSS", "refit RSS"]].to_numpy().T + charge) / n
        least, second = np.sort(sure)[:2] / sigma**2
        row = int(naive.argmin())
        if 1 < least < second - 0.02 and naive[row] < 0.9 * sigma**2:
            break
    return Numbers(
        X=X, y=y, sigma=sigma, lams=lams, shown=shown, sure=sure, top=lams[0],
        chosen=lams[sure.argmin()], low=lams[row], naive=naive[row],
        refit=shown["refit RSS"].iloc[row], count=shown["non-zeros"].iloc[row],
    )  # fmt: skip


def largest_error(rng: Generator) -> Numbers:
    """Choose by what factor the price beats the noise. The rest follows."""
    c = rng.choice([2, 3, 5])
    cone = 2 * c / (c - 1)
    return Numbers(c=c, cone=cone, d=2 * cone, reach=1 + 1 / c)


def kiln(rng: Generator) -> Numbers:
    """Let one gauge imitate three. Their signs decide whether it gets in."""
    n, names = 200, np.array([f"g{j}" for j in range(1, 9)])
    lam = 2 * np.sqrt(2 * n * np.log(8 / 0.05))
    signs = rng.choice([-1, 1]) * np.array([1, 1, rng.choice([-1, 1])])
    other = signs * [1, 1, -1]
    while True:
        order = rng.permutation(8)
        real, mimic, useless = np.sort(order[:3]), order[3], order[3:]
        Z = rng.normal(size=(n, 8))
        Z[:, mimic] = 0.5 * (Z[:, real].sum(axis=1) + Z[:, mimic])
        mean = 40 + Z[:, real] @ (signs * rng.uniform(1.5, 3, 3))
        strength = (mean + rng.normal(size=n)).round(2)
        readings = (rng.integers(30, 80, 8) + 5 * Z).round(1)
        X = (readings - readings.mean(axis=0)) / readings.std(axis=0)
        y = strength - strength.mean()
        slopes = np.linalg.lstsq(X[:, real], X[:, useless])[0]
        pulls = abs(signs @ slopes)
        coef, pilot = _lasso(X, y, lam), np.linalg.lstsq(X, y)[0]
        adaptive = abs(pilot) * _lasso(X * abs(pilot), y, np.sqrt(n))
        expected = order[:4] if pulls[0] > 1 else real
        if (
            pulls.argmax() == 0
            and set(np.flatnonzero(coef)) == set(expected)
            and set(np.flatnonzero(adaptive)) == set(real)
            and abs(coef[expected]).min() > 0.1
            and 0.02 < abs(pilot[mimic]) < 0.2
        ):
            break
    table = pd.DataFrame(readings, columns=names).assign(strength=strength)
    prices = np.sqrt(n) / abs(pilot)
    return Numbers(
        table=table, lam=lam, kept=names[coef != 0], real=names[real],
        coef=coef[coef != 0].round(2), signs=signs, mimic=names[mimic],
        slopes=slopes[:, 0].round(2), theta=pulls[0], pilot=pilot[mimic],
        flipped=abs(other @ slopes).max(), adaptive=adaptive[real].round(2),
        cheap=prices[real].max(), dear=prices[mimic],
    )  # fmt: skip


def window(rng: Generator) -> Numbers:
    """Build correlations from slopes in tenths, and a whole lowest price."""
    b = rng.choice([-1, 1]) * rng.choice([0.4, 0.6, 1.2, 1.4])
    side, low = rng.choice([-1, 1]), 5 * rng.integers(1, 5)
    a = side * round(low * abs(1 - side * b))
    high = abs(a) / (abs(b) - 1)  # an upper end only if the pull exceeds 1
    while True:
        s, r = rng.choice([-1, 1], 2), rng.choice([-0.5, -0.2, 0.2, 0.5])
        share = rng.integers(-9, 10) / 10
        w = s * np.array([share, b - share]).round(1)
        pair = np.array([[1, r], [r, 1]])
        u = s * rng.choice(np.arange(1, 7), 2, replace=False)
        stiffness = 100 * (1 + r * s[0] * s[1])
        limit = stiffness * abs(u).min()
        # The third column needs a part outside the span of the other two.
        if w.all() and w @ pair @ w < 0.95 and limit > max(low, high) + 1:
            break
    third = pair @ w
    gram = np.vstack([np.column_stack([pair, third]), [*third, 1]])
    return Numbers(
        gram=gram, signs=np.append(s, 0), u=u, a=a, w=w, b=b, low=low,
        high=high, stiffness=stiffness, limit=limit, pair=pair, third=third,
    )  # fmt: skip
