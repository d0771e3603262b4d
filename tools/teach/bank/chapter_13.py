"""The numbers of the problems on penalties and priors."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm

SUM_AND_DIFFERENCE = np.array([[1, 1], [1, -1]])


def two_priors(rng: Generator) -> Numbers:
    """Make the posterior's mean and standard deviation short decimals."""
    tau, ratio = rng.choice([1, 2]), rng.choice([2, 3])
    sigma, ridge, root = tau * ratio, ratio**2, rng.choice([5, 10])
    sxx, sd = root**2 - ridge, sigma / root
    sxy = root * sigma * rng.choice([1, 3, 4])
    mean, s = sxy / root**2, rng.choice([0.05, 0.1, 0.25, 0.5])
    lasso = round(sigma**2 / s)
    return Numbers(
        sxx=sxx, sxy=sxy, sigma=sigma, tau=tau, ridge=ridge, mean=mean, sd=sd,
        lower=mean - 2 * sd, upper=mean + 2 * sd, s=s, lasso=lasso,
        mode=max(sxy - lasso, 0) / sxx,
    )  # fmt: skip


def three_powers(rng: Generator) -> Numbers:
    """Apply three thresholding rules, and shuffle their labels."""
    lam = rng.integers(11, 19) / 10
    z = np.array([0.7, 1.9, 3.1, 4.6, 6.2, 9]) + rng.integers(0, 4, 6) / 10
    low, one, high = rng.permutation([*"ABC"]).tolist()
    powers = {
        low: rng.choice([0.4, 0.5, 0.6, 0.7]),
        one: 1,
        high: rng.choice([1.3, 1.4, 1.5, 1.6]),
    }
    runs = {run: hm.threshold(z, lam, powers[run]) for run in "ABC"}
    shown = pd.DataFrame({"z": z} | runs, range(1, 7)).round(3)
    last = shown.iloc[-1]
    b = last[[low, high]]
    found = 1 + np.log((z[-1] - b) / lam) / np.log(b)
    return Numbers(
        shown=shown, lam=lam, low=low, one=one, high=high, last=last,
        found=found, powers=powers,
    )  # fmt: skip


def laplace_mean(rng: Generator) -> Numbers:
    """Choose a prior, and an observation on either side of its threshold."""
    lam = rng.integers(2, 6)
    z = lam + rng.choice([-1.5, -0.5, 0.5, 1.5, 2.5])
    return Numbers(lam=lam, z=z, mode=max(z - lam, 0))


def _posterior(
    table: pd.DataFrame, sigma: float, tau: float, bound: float
) -> Numbers:
    """Describe the two slopes, and their sum and difference."""
    X, y = table[["radio", "press"]], table["sales"]
    lam = sigma**2 / tau**2
    fit = hm.gaussian_posterior(X, y, lam=lam, sigma=sigma, standardize=False)
    mean, cov = fit.coef, np.asarray(fit.cov)[1:, 1:]
    centre = SUM_AND_DIFFERENCE @ mean
    sd = np.sqrt(np.diag(SUM_AND_DIFFERENCE @ cov @ SUM_AND_DIFFERENCE))
    below, above = stats.norm.cdf([-bound, bound], centre[1], sd[1])
    return Numbers(
        mean=mean, cov=cov, centre=centre, sd=sd, chance=above - below
    )


def adverts(rng: Generator) -> Numbers:
    """Draw two budgets so alike that only the prior can tell them apart."""
    sigma, tau = rng.choice([3, 4]), rng.choice([1, 2])
    radio = rng.uniform(2, 20, 30)
    press = radio + rng.normal(0, 0.05, 30)
    slopes = tau * rng.uniform(0.3, 1.5, 2)
    sales = 50 + slopes @ [radio, press] + rng.normal(0, sigma, 30)
    table = pd.DataFrame({"radio": radio, "press": press, "sales": sales})
    table, bound = table.round(2), 3 * tau
    return Numbers(
        table=table, sigma=sigma, tau=tau, lam=sigma**2 / tau**2, bound=bound,
        first=_posterior(table, sigma, tau, bound), prior_sd=tau * np.sqrt(2),
        second=_posterior(table, sigma, 5 * tau, bound),
    )  # fmt: skip


def root_penalty(rng: Generator) -> Numbers:
    """Put a valley at a perfect square, above or below the notch at zero."""
    root = rng.integers(2, 6)
    b = root**2
    loss = rng.choice([k for k in range(b // 4, b + 2) if 2 * k != b])
    z, lam = b + loss, loss * root
    at_zero, in_valley = z**2 / 2, loss**2 / 2 + 2 * lam * root
    jump = 2 * z / 3
    return Numbers(
        z=z, lam=lam, b=b, root=root, loss=loss, curvature=1 - loss / (2 * b),
        at_zero=at_zero, in_valley=in_valley, jump=jump, tie=jump**1.5 / 2,
        estimate=b if in_valley < at_zero else 0,
    )  # fmt: skip
