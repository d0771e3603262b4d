"""The numbers of the problems on wrong models."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm

# Each is orthogonal to every line through five evenly spaced doses.
MISFITS = np.array([[2, -1, -2, -1, 2], [-1, 2, 0, -2, 1]])
KNOTS, PENALTIES = np.arange(3, 16), [0.1, 1, 10, 100]


def two_readings(rng: Generator) -> Numbers:
    """Choose the moments of noisy readings, and a diet that may do nothing."""
    var_w, reliability = rng.choice([100, 200]), rng.choice([0.5, 0.6, 0.8])
    true_slope = rng.choice([0.5, 1.5, 2])
    slope = reliability * true_slope
    mean, mean_y = 10 * rng.integers(12, 15), 10 * rng.integers(5, 10)
    excess = rng.choice([20, 30])
    expected = mean + round(reliability * excess)
    return Numbers(
        mean=mean, mean_y=mean_y, var_w=var_w, var_x=reliability * var_w,
        cov=slope * var_w, slope=slope, intercept=mean_y - slope * mean,
        reliability=reliability, true_slope=true_slope, first=mean + excess,
        expected=expected, second=expected - rng.choice([0, 0, 2, 3]),
    )  # fmt: skip


def _town(degrees: np.ndarray, use: np.ndarray) -> dict[str, float]:
    """Make one town's column of the printed table."""
    fit = hm.ols(degrees, use)
    cold, middle, warm = np.array_split(fit.residuals[degrees.argsort()], 3)
    return {
        "mean temperature": degrees.mean(),
        "slope": fit.coef[0],
        "usual se": fit.table()["se"].iloc[1],
        "HC3 se": hm.robust_table(fit)["se"].iloc[1],
        "residual, coldest": cold.mean(),
        "residual, middle": middle.mean(),
        "residual, warmest": warm.mean(),
    }


def two_towns(rng: Generator) -> Numbers:
    """Sample one curve in two climates, until the test has a clear verdict."""
    while True:
        centres = rng.uniform(9, 12) + np.array([0, rng.uniform(1.2, 2.4)])
        degrees = rng.normal(centres, 5, (200, 2)).T
        use = rng.normal(60 + 0.2 * (degrees - 17) ** 2, 2)
        north, south = map(_town, degrees, use)
        shown = pd.DataFrame({"Northam": north, "Southam": south}).round(3)
        means, slopes, usual, robust = shown.to_numpy()[:4]
        gap, se_gap = slopes[1] - slopes[0], np.hypot(*robust)
        if (
            means[1] > means[0] + 0.8
            and all(robust > 1.4 * usual)
            and gap > 2.1 * np.hypot(*usual)
            and abs(gap / se_gap - 1.96) > 0.15
        ):
            break
    slope, se = slopes[0], robust[0]
    return Numbers(
        degrees=degrees, use=use, shown=shown, slope=slope, se=se,
        lower=slope - 1.96 * se, upper=slope + 1.96 * se,
        gap=gap, se_gap=se_gap, z=gap / se_gap,
    )  # fmt: skip


def beyond_the_data(rng: Generator) -> Numbers:
    """Choose the range of the predictor, and a point to the right of it."""
    a, b, t = rng.integers(1, 6, 3).cumsum()
    return Numbers(a=a, b=b, t=t)


def five_doses(rng: Generator) -> Numbers:
    """Add to a line a misfit that is largest at the ends, or else inside."""
    x, eta = np.arange(-2, 3), rng.choice([-2, -1, 1, 2]) * rng.choice(MISFITS)
    level, slope = rng.integers(12, 20), rng.choice([-3, -2, 2, 3])
    noise = rng.integers(1, 5)
    squares = noise + eta**2
    filling = np.mean(x**2 * squares)
    return Numbers(
        mu=level + slope * x + eta, level=level, slope=slope, eta=eta,
        noise=noise, squares=squares, filling=filling, sandwich=filling / 4,
        usual=squares.mean() / 2, fixed=noise / 2,
    )  # fmt: skip


def _basis(speed: np.ndarray) -> np.ndarray:
    """Give the columns of a broken line: ones, speeds and hinges."""
    hinges = np.maximum(speed[:, None] - KNOTS, 0)
    return np.column_stack([np.ones_like(speed), speed, hinges])


def _spline(speed: np.ndarray, y: np.ndarray, lam: float) -> list[float]:
    """Give a penalised spline's df, its LOO and its prediction at 28."""
    B, D = _basis(speed), np.diag([0, 0] + len(KNOTS) * [1])
    to_coef = np.linalg.solve(B.T @ B + lam * D, B.T)
    S, (storm,) = B @ to_coef, _basis(np.array([28])) @ to_coef @ y
    return [np.trace(S), np.mean(((y - S @ y) / (1 - np.diag(S))) ** 2), storm]


def turbine(rng: Generator) -> Numbers:
    """Draw an S-shaped curve, until its top is flat and one penalty wins."""
    while True:
        speed = rng.uniform(2, 16, 120).round(1)
        felt = rng.normal(speed, rng.uniform(0.6, 1.2))
        power = (2000 / (1 + np.exp((rng.uniform(8, 9) - felt) / 1.3))).round()
        fits = pd.DataFrame(
            [_spline(speed, power, lam) for lam in PENALTIES],
            [f"λ = {lam}" for lam in PENALTIES],
            ["df", "LOO", "storm"],
        )
        loo = fits["LOO"].to_numpy()
        best, runner_up = loo.argsort()[:2]
        line, top = hm.ols(speed, power), speed >= 12
        windy = hm.ols(speed[top], power[top]).coef[0]
        if loo[runner_up] > 1.005 * loo[best] and windy < line.coef[0] / 2:
            break
    return Numbers(
        table=pd.DataFrame({"speed": speed, "power": power}), line=line,
        windy=windy, scores=fits[["df", "LOO"]], best=PENALTIES[best],
        by_line=line.intercept + 28 * line.coef[0],
        by_spline=fits["storm"].iloc[best],
    )  # fmt: skip
