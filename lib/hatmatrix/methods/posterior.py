"""A posterior, known exactly or by its draws."""

import numpy as np
from scipy.special import ndtri, stdtrit

from hatmatrix.core.model import Posterior
from hatmatrix.core.types import Matrix, Vector


class GaussianPosterior(Posterior):
    """The result of `gaussian_posterior`. It predicts with the posterior mean.

    The intercept and coefficients are jointly Student's t, with ``df`` degrees
    of freedom and scale matrix ``spread``. If σ was given, df is infinite and
    the distribution is normal.
    """

    spread: Matrix
    df: float

    @property
    def cov(self) -> Matrix:
        """The posterior covariance, intercept first. NaN if df ≤ 2."""
        return self.spread / (1 - 2 / self.df if self.df > 2 else np.nan)

    def _describe(self, tails: list[float]) -> dict[str, Vector]:
        t = ndtri(tails) if np.isinf(self.df) else stdtrit(self.df, tails)
        mean = np.append(self.intercept, self.coef)
        lower, upper = mean + np.outer(t, np.sqrt(self.spread.diagonal()))
        sd = np.sqrt(self.cov.diagonal())
        return {"sd": sd, "lower": lower, "upper": upper}


class SampledPosterior(Posterior):
    """The result of `bayesian_lasso`. It predicts with the posterior mean.

    Row i of ``intercepts``, ``coefs`` and ``sigmas`` is one draw. They come
    chain after chain. The table adds ``r_hat``, which is near 1 if the chains
    agree; ``ess``, the effective sample size; and ``mc_error``, the standard
    error of the mean that is due to sampling, which is sd/√ess.
    """

    intercepts: Vector
    coefs: Matrix
    sigmas: Vector
    r_hat: Vector
    ess: Vector

    def _describe(self, tails: list[float]) -> dict[str, Vector]:
        draws = np.column_stack([self.intercepts, self.coefs])
        sd, ends = draws.std(axis=0, ddof=1), np.quantile(draws, tails, axis=0)
        summary = {"sd": sd, "lower": ends[0], "upper": ends[1]}
        checks = {"r_hat": self.r_hat, "ess": self.ess}
        return summary | {"mc_error": sd / np.sqrt(self.ess)} | checks
