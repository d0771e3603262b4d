"""The numbers of the problems on diagnostics."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm


def far_case(rng: Generator) -> Numbers:
    """Build a fit's summary so that 1 - h and the deleted MSE are squares."""
    reach, sxx = rng.choice([(4, 50), (8, 200), (6, 60), (4, 20), (8, 80)])
    dx, x_bar = reach * rng.choice([-1, 1]), rng.integers(12, 30)
    h, slope = 1 / 25 + dx**2 / sxx, rng.integers(5, 10)
    while True:
        d, sigma = rng.choice([-15, -10, 10, 15, 20]), rng.integers(2, 5)
        r_star = d * np.sqrt(1 - h) / sigma
        if abs(r_star) > 2.2 and abs(abs(r_star) - 3.5) > 0.15:
            break
    e, rss_without = (1 - h) * d, 22 * sigma**2
    return Numbers(
        x_bar=x_bar, sxx=sxx, dx=dx, x=x_bar + dx, slope=slope, h=h, d=d, e=e,
        slope_without=slope - d * dx / sxx, rss=rss_without + e * d,
        rss_without=rss_without, sigma=sigma, r_star=r_star,
        is_outlier=abs(r_star) > 3.5,
    )  # fmt: skip


def fish_tanks(rng: Generator) -> Numbers:
    """Fit gains on a temperature, with an error that each tank shares."""
    tanks, k = rng.integers(20, 31), rng.integers(8, 16)
    n, tank = tanks * k, np.arange(tanks).repeat(k)
    x = np.linspace(10, 16, tanks)[tank]
    t_rows, t_tanks = stats.t.ppf(0.975, [n - 2, tanks - 1]).round(2)
    while True:
        noise = rng.normal(0, 20, tanks)[tank] + rng.normal(0, 30, n)
        y = 200 + rng.uniform(2, 7) * x + noise
        fit = hm.ols(x, y)
        tables = {
            "usual": fit.table(),
            "HC3": hm.robust_table(fit),
            "clustered": hm.robust_table(fit, clusters=tank),
        }
        rows = {name: t[["coef", "se"]].iloc[1] for name, t in tables.items()}
        shown = pd.DataFrame(rows).T.round(2)
        slope, (usual, hc3, clustered) = shown["coef"].iloc[0], shown["se"]
        low, high = slope + t_tanks * clustered * np.array([-1, 1])
        errors_agree = abs(hc3 / usual - 1) < 0.08 and clustered > 1.6 * usual
        if errors_agree and slope > 2.2 * usual and abs(low) > 0.4:
            break
    ratio = (clustered / usual) ** 2
    rho = (ratio - 1) / (k - 1)
    crowded = 1 + (2 * k - 1) * rho
    return Numbers(
        tanks=tanks, k=k, n=n, tank=tank, x=x, y=y, shown=shown, slope=slope,
        t_rows=t_rows, t_tanks=t_tanks, usual=usual, clustered=clustered,
        low=low, high=high, ratio=ratio, rho=rho, crowded=crowded,
        shrink=np.sqrt(crowded / (2 * ratio)),
    )  # fmt: skip


def company(rng: Generator) -> Numbers:
    """Choose k copies whose leverages sum to 1 - 1/q."""
    k, q = rng.integers(3, 6), rng.choice([4, 5, 10])
    return Numbers(k=k, h=(q - 1) / (k * q), ratio=k * q - q + 1)


def braking(rng: Generator) -> Numbers:
    """Draw a power law that has one outlier, but none on the log scale."""
    limit, power = stats.t.isf(0.025 / 60, 57), rng.choice([2, 2.25])
    speed = np.sort(rng.choice(np.arange(20, 131), 60, replace=False))
    while True:
        noise = rng.lognormal(0, 0.16, 60)
        distance = (55 * (speed / 100) ** power * noise).round(1)
        line = hm.ols(speed, distance)
        size = abs(hm.studentized_residuals(line))
        second, worst = np.sort(size)[-2:]
        if not second + 0.1 < limit < worst - 0.1:
            continue
        logged = hm.ols(np.log(speed), np.log(distance))
        worst_logged = abs(hm.studentized_residuals(logged)).max()
        low, high = logged.table()[["lower", "upper"]].iloc[1]
        thirds = line.residuals.reshape(3, 20)
        means, spreads = thirds.mean(axis=1), thirds.std(axis=1, ddof=1)
        plain = _prediction_limits(line, 30)
        if (
            min(means[0], means[2], line.residuals[size.argmax()]) > 1
            and spreads[2] > 1.5 * spreads[:2].max()
            and worst_logged < 3
            and min(abs(low - 2), abs(high - 2)) > 0.02
            and plain[0] < -1
        ):
            break
    trials = rng.permutation(60) + 1
    rows = pd.DataFrame({"trial": trials, "speed": speed, "distance": distance})
    return Numbers(
        table=rows.sort_values("trial", ignore_index=True), line=line,
        means=means, spreads=spreads, limit=limit, trial=trials[size.argmax()],
        worst=worst, worst_logged=worst_logged, low=low, high=high, plain=plain,
        scaled=np.exp(_prediction_limits(logged, np.log(30))),
    )  # fmt: skip


def _prediction_limits(fit: hm.Fit, x: float) -> np.ndarray:
    return fit.prediction_interval([x])[["lower", "upper"]].to_numpy()[0]


def unequal_groups(rng: Generator) -> Numbers:
    """Make either the small group or the large one the noisy one."""
    n1, n0 = rng.choice([4, 5, 6]), rng.choice([16, 20, 24])
    v1, v0 = rng.permutation([rng.choice([4, 8, 12]), rng.choice([48, 60, 72])])
    rss = (n1 - 1) * v1 + (n0 - 1) * v0
    pooled = rss / (n0 + n1 - 2)
    return Numbers(
        n1=n1, n0=n0, v1=v1, v0=v0, actual=v1 / n1 + v0 / n0, rss=rss,
        pooled=pooled, usual=pooled * (1 / n1 + 1 / n0),
        robust=v1 / (n1 - 1) + v0 / (n0 - 1),
    )  # fmt: skip
