"""A least-squares fit, and what can be inferred from it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from hatmatrix.core.arguments import read_flag, read_level
from hatmatrix.core.design import Centred
from hatmatrix.core.linalg import invert_triangle, lengths
from hatmatrix.core.model import Model
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import EPS, Data, Indices, Matrix, Vector
from hatmatrix.methods.inference import band_multiplier, t_multiplier, t_test

TABLE = pd.Index(["coef", "se", "t", "p", "lower", "upper"])
INTERVAL = pd.Index(["fit", "se", "lower", "upper"])


@lru_cache(maxsize=8)
def _index(*names: str) -> pd.Index:
    """Remember row labels, which take longer to make than a small fit's QR."""
    return pd.Index(names)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Model):
    """The result of `ols`.

    Tests and intervals are exact if the model is right, was not chosen by
    looking at y, and has independent normal errors of equal variance.
    """

    data: Centred
    problem: Problem
    kept: Indices
    R: Matrix  # the R factor of the kept columns, centred

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.problem.n

    @property
    def rank(self) -> int:
        """The number of coefficients estimated, counting the intercept."""
        return len(self.kept) + self.problem.intercept

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom, n minus the rank."""
        return self.n - self.rank

    @property
    def aliased(self) -> list[str]:
        """The columns left out as linear combinations of earlier ones."""
        if len(self.kept) == len(self.coef):
            return []
        kept = set(self.kept.tolist())
        return [name for j, name in enumerate(self.names) if j not in kept]

    @property
    def residuals(self) -> Vector:
        """The response minus the fitted values."""
        e = self.data.y - self.data.X @ self.coef
        return e - e.mean() if self.problem.intercept else e

    @property
    def fitted(self) -> Vector:
        """The predictions for the training rows."""
        return self.data.y - self.residuals + self.data.shift[-1]

    @cached_property
    def rss(self) -> float:
        """The residual sum of squares."""
        e = self.problem.y - self.problem.X @ self.coef
        return float(e @ e)

    @property
    def noise(self) -> float:
        """A bound on the length of the rounding error in the residuals."""
        spread = np.linalg.norm(self.data.y)
        size = np.hypot(spread, np.sqrt(self.n) * self.problem.y_mean)
        computed = 8 * np.sqrt(self.n + self.rank) * EPS * spread
        in_y = self.data.precision[-1] * size + computed
        return float(in_y + self.problem.noise @ abs(self.coef))

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are nothing but rounding errors."""
        return bool(np.sqrt(self.rss) <= self.noise)

    @property
    def sigma(self) -> float:
        """The estimate of the errors' standard deviation, √(RSS/df)."""
        if self.df_resid == 0:
            raise ValueError(
                f"{self.rank} coefficients fit {self.n} rows exactly, so no "
                "residual degrees of freedom are left to estimate the noise. "
                "Use fewer columns or more rows."
            )
        return math.sqrt(self.rss / self.df_resid)

    @property
    def r2(self) -> float:
        """1 − RSS/TSS. TSS is about the mean, or about 0 with no intercept."""
        tss = float(self.problem.y @ self.problem.y)
        return 1 - self.rss / tss if tss else np.nan

    @property
    def adj_r2(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        df_total = self.n - self.problem.intercept
        ratio = df_total / self.df_resid if self.df_resid else np.nan
        return 1 - (1 - self.r2) * ratio

    @property
    def cov(self) -> Matrix:
        """The estimated covariance of the coefficients, intercept first."""
        W = self._weights
        return self.sigma**2 * W @ W.T

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Test each coefficient against 0, and give its confidence interval.

        Examples
        --------
        >>> men = hm.datasets.prostate()
        >>> hm.ols(men["lcavol"], men["lpsa"]).table().round(2)
                   coef    se      t    p  lower  upper
        intercept  1.51  0.12  12.36  0.0   1.27   1.75
        lcavol     0.72  0.07  10.55  0.0   0.58   0.85
        """
        se = self.sigma * lengths(self._weights.T)
        return self.table_from(se, level)

    def table_from(self, se: Vector, level: float = 0.95) -> pd.DataFrame:
        """Make `table` from other standard errors, the intercept's first."""
        names, coef = self._parameters()
        with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
            t, p = t_test(coef, se, self.df_resid)
        half = self._multiplier(level) * se
        values = np.array([coef, se, t, p, coef - half, coef + half]).T
        index = _index(*names).copy(deep=True)
        return pd.DataFrame(values, index, TABLE.copy(deep=True), copy=False)

    def confidence_interval(
        self, X: Data, level: float = 0.95, *, simultaneous: bool = False
    ) -> pd.DataFrame:
        """Give an interval for the mean response at each row of X.

        With ``simultaneous=True`` the intervals form a band that covers the
        whole regression function with probability at least ``level``.

        Examples
        --------
        >>> men = hm.datasets.prostate()
        >>> fit = hm.ols(men["lcavol"], men["lpsa"])
        >>> fit.confidence_interval([2.0]).round(2)
            fit    se  lower  upper
        0  2.95  0.09   2.76   3.13
        """
        return self._interval(X, self._multiplier(level, simultaneous), 0)

    def prediction_interval(self, X: Data, level: float = 0.95) -> pd.DataFrame:
        """Give an interval for one new response at each row of X.

        Examples
        --------
        >>> men = hm.datasets.prostate()
        >>> fit = hm.ols(men["lcavol"], men["lpsa"])
        >>> fit.prediction_interval([2.0]).round(2)
            fit    se  lower  upper
        0  2.95  0.79   1.37   4.52
        """
        return self._interval(X, self._multiplier(level), 1)

    def _multiplier(self, level: float, simultaneous: bool = False) -> float:
        level = read_level(level)
        if read_flag(simultaneous, "simultaneous"):
            return band_multiplier(level, self.rank, self.df_resid)
        return t_multiplier(level, self.df_resid)

    def _interval(self, X: Data, width: float, new: int) -> pd.DataFrame:
        rows = self.coding.encode_new(X)
        fit = self.intercept + rows @ self.coef
        z = (rows - self.problem.x_mean)[:, self.kept] @ invert_triangle(self.R)
        leverage = self.problem.intercept / self.n + np.sum(z**2, axis=1)
        se = self.sigma * np.sqrt(new + leverage)
        values = np.column_stack([fit, se, fit - width * se, fit + width * se])
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(values, index, INTERVAL.copy(deep=True), copy=False)

    @cached_property
    def _weights(self) -> Matrix:
        """W with Cov(β̂) = σ²WWᵀ: R⁻¹, and a row for the intercept."""
        inverse = invert_triangle(self.R)
        W = np.zeros((1 + len(inverse),) * 2)
        W[0, 0], W[1:, 1:] = self.n**-0.5, inverse
        W[0, 1:] = -self.problem.x_mean[self.kept] @ inverse
        if self.aliased:
            known, W = W, np.full((1 + len(self.coef), len(W)), np.nan)
            W[0], W[1 + self.kept] = known[0], known[1:]
        return W if self.problem.intercept else W[1:]

    def _parameters(self) -> tuple[list[str], Vector]:
        if not self.problem.intercept:
            return self.names, self.coef
        return ["intercept", *self.names], np.concatenate(
            [[self.intercept], self.coef]
        )

    def _report(self) -> tuple[str, pd.DataFrame]:
        heading = f"Least squares on {self.n} rows: R² = {self.r2:.4f}"
        if not self.problem.intercept:
            heading += " (about 0, as there is no intercept)"
        if self.df_resid:
            heading += f", sigma = {self.sigma:.4g} on {self.df_resid} df"
            if self.is_exact:
                heading += "\nExact to rounding, so the tests mean nothing"
            table = self.table()
        else:
            heading += ", no residual degrees of freedom"
            names, coef = self._parameters()
            table = pd.DataFrame({"coef": coef}, names)
        if self.aliased:
            heading += f"\nAliased columns: {len(self.aliased)} (coefficient 0)"
        return heading, table
