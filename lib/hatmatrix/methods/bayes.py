"""Posterior distributions whose modes are the ridge and lasso estimates.

Errors are N(0, σ²) and the prior is proportional to exp(−λP(β)/σ²), so λ means
what it does in `ridge` and `lasso`. The intercept has a flat prior, and so has
log σ when σ is not given.
"""

import numpy as np
from numpy.random import Generator
from scipy.linalg import solve_triangular

from hatmatrix.core.arguments import read_count, read_number
from hatmatrix.core.design import design
from hatmatrix.core.linalg import invert_triangle, r_factor
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.methods.posterior import (
    BATCHES,
    GaussianPosterior,
    SampledPosterior,
)

BURN_IN = 500
MAX_COLUMNS = 1000  # both methods work with p × p matrices


def normal_posterior(X: Matrix, y: Vector, w: Vector) -> tuple[Vector, Matrix]:
    """Return the mean, and R with RᵀR = XᵀX + diag(w), for ridge weights w."""
    p = len(w)
    prior_rows = np.column_stack([np.diag(np.sqrt(w)), np.zeros(p)])
    R = r_factor(np.vstack([np.column_stack([X, y]), prior_rows]))
    return solve_triangular(R[:p, :p], R[:p, p]), R[:p, :p]


def gibbs_sweep(
    X: Matrix, y: Vector, beta: Vector, lam: float, sigma: float, rng: Generator
) -> Vector:
    """Draw ridge weights given β, and then a new β given the weights."""
    w = inverse_gaussian(lam / abs(beta), (lam / sigma) ** 2, rng)
    mean, R = normal_posterior(X, y, w)
    return mean + sigma * solve_triangular(R, rng.standard_normal(len(w)))


def inverse_gaussian(mean: Vector, shape: float, rng: Generator) -> Vector:
    """Draw as `rng.wald` does, but without cancellation when mean ≫ shape."""
    r = mean / shape * rng.standard_normal(len(mean)) ** 2 / 2
    ratio = 1 + r + np.sqrt(r) * np.sqrt(r + 2)
    larger = rng.random(len(mean)) < 1 / (1 + ratio)
    return mean * np.where(larger, ratio, 1 / ratio)


def gaussian_posterior(
    X: Data,
    y: Data,
    lam: float,
    *,
    sigma: float | None = None,
    standardize: bool = True,
    intercept: bool = True,
) -> GaussianPosterior:
    """Find the exact posterior under independent N(0, σ²/λ) priors.

    Parameters
    ----------
    X, y, intercept
        As for `ols`, with at most 1,000 columns. A constant column's
        coefficient keeps its prior.
    lam : float
        λ > 0. The posterior mean is the ridge estimate at this λ.
    sigma : float, optional
        The errors' standard deviation. By default it is integrated out.
    standardize : bool
        Whether the prior is on the coefficients of the standardised columns.
        The results are in the units of X either way.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> hm.gaussian_posterior(men["lcavol"], men["lpsa"], 10).table().round(2)
               mean    sd  lower  upper
    intercept  1.60  0.13   1.35   1.84
    lcavol     0.65  0.07   0.52   0.79
    """
    problem = _problem(X, y, intercept)
    lam, sigma = read_number(lam, "lam"), _read_sigma(sigma, problem)
    w = lam * problem.scale(standardize) ** 2
    coef, R = normal_posterior(problem.X, problem.y, w)
    df = np.inf
    if sigma is None:
        e, df = problem.y - problem.X @ coef, problem.n - intercept
        sigma = float(np.sqrt((e @ e + w @ coef**2) / df))
    root = sigma * invert_triangle(R)
    root = np.vstack([-problem.x_mean @ root, root])
    spread = root @ root.T
    spread[0, 0] += intercept * sigma**2 / problem.n
    height = problem.y_mean - float(problem.x_mean @ coef)
    return GaussianPosterior(height, coef, problem.coding, spread, df)


def bayesian_lasso(
    X: Data,
    y: Data,
    lam: float,
    *,
    sigma: float | None = None,
    draws: int = 4000,
    seed: int | Generator = 0,
    standardize: bool = True,
    intercept: bool = True,
) -> SampledPosterior:
    """Sample the posterior under independent Laplace priors of scale σ²/λ.

    Parameters
    ----------
    X, y, standardize, intercept
        As for `gaussian_posterior`.
    lam : float
        λ > 0. The posterior mode of β is the lasso estimate at this λ, whether
        or not σ is given. Park and Casella's λ is this one divided by σ.
    sigma : float, optional
        The errors' standard deviation. By default it is sampled too. The prior
        ties β to σ, so a λ far too small for the data pulls σ down and narrows
        the intervals, most of all when p is near n. Give σ to prevent that.
    draws : int
        How many Gibbs sweeps to keep, after discarding 500. Each costs about
        p³ operations, however many rows there are.
    seed : int or Generator
        The same seed gives the same draws.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> hm.bayesian_lasso(men["lcavol"], men["lpsa"], 10).coef.round(1).tolist()
    [0.6]
    """
    problem = _problem(X, y, intercept)
    lam, sigma = read_number(lam, "lam"), _read_sigma(sigma, problem)
    draws = read_count(draws, "draws", least=BATCHES)
    rng, scale = np.random.default_rng(seed), problem.scale(standardize)
    Z, df = problem.X / scale, problem.n - intercept
    coefs, sigmas = lasso_chain(Z, problem.y, lam, sigma, df, draws, rng)
    coefs /= scale
    heights = problem.y_mean - coefs @ problem.x_mean
    noise = intercept * rng.normal(0, sigmas / np.sqrt(problem.n))
    means = float(heights.mean()), coefs.mean(axis=0)
    return SampledPosterior(
        *means, problem.coding, heights + noise, coefs, sigmas
    )


def lasso_chain(
    X: Matrix,
    y: Vector,
    lam: float,
    sigma: float | None,
    df: int,
    draws: int,
    rng: Generator,
) -> tuple[Matrix, Vector]:
    """Run the Gibbs sampler, drawing σ as well if it is None."""
    p, s = X.shape[1], sigma or float(np.sqrt(y @ y / df))
    # Start from a ridge posterior with the same prior variance.
    mean, R = normal_posterior(X, y, np.full(p, (lam / s) ** 2 / 2))
    beta = mean + s * solve_triangular(R, rng.standard_normal(p))
    chain = np.empty((BURN_IN + draws, p + 1))
    for row in chain:
        if sigma is None:
            loss = np.sum((y - X @ beta) ** 2) / 2 + lam * abs(beta).sum()
            s = np.sqrt(loss / rng.gamma(df / 2 + p))
        beta = gibbs_sweep(X, y, beta, lam, s, rng)
        row[:p], row[p] = beta, s
    return chain[BURN_IN:, :p], chain[BURN_IN:, p]


def _read_sigma(sigma: float | None, problem: Problem) -> float | None:
    if sigma is None and not problem.y.any():
        raise ValueError("y is constant, so σ cannot be learnt. Give sigma.")
    return None if sigma is None else read_number(sigma, "sigma")


def _problem(X: Data, y: Data, intercept: bool) -> Problem:
    data = design(X, y, intercept)
    if (p := data.X.shape[1]) > MAX_COLUMNS:
        raise ValueError(
            f"X has {p:,} columns, and a posterior can have at most "
            f"{MAX_COLUMNS:,}. hm.ridge and hm.lasso give its mode."
        )
    return data.problem()
