"""Posterior distributions whose modes are the ridge and lasso estimates."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator
from scipy import special

from hatmatrix.core.arguments import read_count, read_number
from hatmatrix.core.linalg import invert_triangle
from hatmatrix.core.problem import Problem
from hatmatrix.core.report import watched
from hatmatrix.core.types import Vector
from hatmatrix.fast.active_set import knots
from hatmatrix.methods.bayes import gibbs_sweep, normal_posterior
from hatmatrix.methods.convergence import effective_size, r_hat
from hatmatrix.methods.posterior import GaussianPosterior, SampledPosterior
from hatmatrix.models.aliases import Solution
from hatmatrix.models.method import method
from hatmatrix.tables.columns import listing

MAX_COLUMNS = 1000  # both methods work with p × p matrices
ENOUGH_DF = 10  # with these, least squares knows σ to about a quarter
CHAINS, BURN_IN, MAX_SWEEPS = 4, 250, 8000  # the last two are for each chain
MAX_R_HAT, LEAST_ESS = 1.02, 200  # then sampling moves a mean by 0.07 sd
REFUTED = 0.01  # the level at which least squares overrules a lasso's σ
Noise = tuple[float, float]  # σ, and its degrees of freedom


def noise_level(problem: Problem, sigma: float | None) -> Noise:
    """Check σ or estimate it, with no regard to λ."""
    if (p := problem.X.shape[1]) > MAX_COLUMNS:
        limit = f"a posterior can have at most {MAX_COLUMNS:,}"
        advice = "hm.ridge and hm.lasso give its mode."
        raise ValueError(f"X has {p:,} columns, and {limit}. {advice}")
    if sigma is not None:
        return read_number(sigma, "sigma"), np.inf
    full, m = Solution(problem), problem.n - problem.intercept
    rss, df = full.rss, full.df
    if not problem.y.any() or (df and full.is_exact):
        raise ValueError("y is constant or fitted exactly. Give sigma.")
    if df < min(ENOUGH_DF, len(full.kept)):  # so the lasso of least AICc
        X, y, scale = problem.full_rank(standardize=True)
        betas = [beta / scale for _, beta in knots(X, y)]
        fits = [(problem.rss(b), m - int(np.sum(b != 0))) for b in betas]
        sparse, left = min(
            (fit for fit in fits if fit[1] > 2),
            key=lambda fit: fit[0] * np.exp(2 * (m - 1) / (fit[1] - 2)),
            default=fits[0],
        )
        if df == 0 or special.chdtr(df, rss * left / sparse) > REFUTED:
            rss, df = sparse, left
    return float(np.sqrt(rss / df)), df


def _chain(
    problem: Problem, scale: Vector, lam: float, noise: Noise, rng: Generator
) -> Iterator[Vector]:
    """Yield the intercept, the slopes and σ, from a start of its own."""
    X, y, (sigma, df) = problem.X / scale, problem.y, noise
    # Ridge weights of very different sizes share out a near copy's effect anew.
    w = (lam / sigma) ** 2 * rng.lognormal(0, 3, len(scale))
    mean, R = normal_posterior(X, y, w)
    beta = mean + sigma * invert_triangle(R) @ rng.standard_normal(len(w))
    while True:
        s = sigma * np.sqrt(df / rng.chisquare(df)) if df < np.inf else sigma
        beta = gibbs_sweep(X, y, beta, lam, s, rng)
        error = problem.intercept * rng.normal(0, s / problem.total_weight**0.5)
        coef = beta / scale
        yield np.concatenate([[problem.intercept_for(coef) + error], coef, [s]])


@method
def gaussian_posterior(
    problem: Problem,
    lam: float,
    *,
    sigma: float | None = None,
    standardize: bool = True,
) -> GaussianPosterior:
    """Find the exact posterior under independent N(0, σ²/λ) priors.

    Its mean is the estimate of `ridge` at λ = ``lam`` > 0, whose arguments it
    shares, with at most 1,000 columns. The intercept has a flat prior.

    Unless ``sigma`` gives the errors' standard deviation, the posterior is
    averaged over what least squares knows of it, so that λ cannot distort it.
    With under ten residual degrees of freedom a lasso may supply it, and will
    overstate it if most columns matter.

    >>> men = hm.datasets.prostate()
    >>> hm.gaussian_posterior(men["lcavol"], men["lpsa"], 10).table().round(2)
               mean    sd  lower  upper
    intercept  1.60  0.12   1.36   1.83
    lcavol     0.65  0.07   0.52   0.78
    """
    w = read_number(lam, "lam") * problem.scale(standardize) ** 2
    sigma, df = noise_level(problem, sigma)
    coef, R = normal_posterior(problem.X, problem.y, w)
    root = sigma * invert_triangle(R)
    root = np.vstack([-problem.x_mean @ root, root])
    spread = root @ root.T
    spread[0, 0] += problem.intercept * sigma**2 / problem.total_weight
    intercept = float(problem.intercept_for(coef))
    return GaussianPosterior(intercept, coef, problem.coding, spread, df)


@method
def bayesian_lasso(
    problem: Problem,
    lam: float,
    *,
    sigma: float | None = None,
    draws: int = 4000,
    seed: int | Generator = 0,
    standardize: bool = True,
) -> SampledPosterior:
    """Sample the posterior under independent Laplace priors of scale σ²/λ.

    Its mode is the lasso estimate at λ = ``lam`` > 0. Park and Casella's λ is
    this one divided by σ. The arguments are as for `gaussian_posterior`, whose
    average over σ is approximated by drawing one for each sweep.

    Four chains start far apart, and run until every R-hat is at most 1.02 and
    every effective sample size at least 200. If that takes too long, an error
    names the columns. A sweep costs about p³ operations. ``draws`` of them are
    returned, and the same ``seed`` gives the same draws.

    >>> men = hm.datasets.prostate()
    >>> hm.bayesian_lasso(men["lcavol"], men["lpsa"], 10).coef.round(1).tolist()
    [0.6]
    """
    lam, draws = read_number(lam, "lam"), read_count(draws, "draws", least=20)
    noise, rng = noise_level(problem, sigma), np.random.default_rng(seed)
    scale, labels = problem.scale(standardize), np.array(problem.coding.labels)
    chains = [_chain(problem, scale, lam, noise, rng) for _ in range(CHAINS)]
    sweeps, run = watched(zip(*chains, strict=True), "sweeps"), list[tuple]()
    length = BURN_IN + max(-(-draws // CHAINS), BURN_IN)
    while True:
        run += islice(sweeps, length - len(run))
        kept = np.swapaxes(run[max(BURN_IN, length // 5) :], 0, 1)
        with np.errstate(invalid="ignore"):  # an absent intercept never varies
            ratio, size = r_hat(kept[..., :-1]), effective_size(kept[..., :-1])
        bad = (ratio > MAX_R_HAT) | (size < LEAST_ESS)
        if not bad.any():
            break
        if (length := 2 * length) > max(MAX_SWEEPS, draws):
            fault = f"After {len(run):,} sweeps each, the chains disagree about"
            worst = f"{listing(labels[bad])} (R-hat {np.nanmax(ratio):.2f})"
            advice = "Remove any near copies among them, or ask for more draws."
            raise RuntimeError(f"{fault} {worst}. {advice}")
    every = np.concatenate(kept)
    sample = every[np.linspace(0, len(every) - 1, draws).astype(np.intp)]
    intercepts, coefs, sigmas = sample[:, 0], sample[:, 1:-1], sample[:, -1]
    coef, ess = coefs.mean(axis=0), np.minimum(size, draws)
    mean = float(problem.intercept_for(coef)), coef, problem.coding
    return SampledPosterior(*mean, intercepts, coefs, sigmas, ratio, ess)
