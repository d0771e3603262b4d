"""A least-squares fit, and what can be inferred from it."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from hatmatrix.core.arguments import read_flag, read_level
from hatmatrix.core.linalg import lengths
from hatmatrix.core.model import Model
from hatmatrix.core.problem import Design
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.methods import inference
from hatmatrix.models.aliases import Solution
from hatmatrix.tables.table import index_of, read_labelled, read_weights

COLUMNS = pd.Index(["coef", "se", "t", "p", "lower", "upper"])


class Fit(Model):
    """The result of `ols`.

    Tests and intervals are exact if the model is right, was not chosen by
    looking at y, and has independent normal errors of equal variance.
    """

    n: int  #: The number of rows, not counting any of weight 0.
    rank: int  #: The number of coefficients estimated, counting the intercept.
    df_resid: int  #: The residual degrees of freedom, n minus the rank.
    aliased: list[str]  #: The columns left out as combinations of the others.
    rss: float  #: The residual sum of squares, weighted if the fit is.
    noise: float  #: A bound on the length of the residuals' rounding error.
    is_exact: bool  #: Whether the residuals are nothing but rounding errors.
    data: Design  # a private copy
    solution: Solution

    @property
    def residuals(self) -> Vector:
        """The response minus the fitted values."""
        X, y, w, shift = self.data.X, self.data.y, self.data.w, self.data.shift
        e = y - shift[-1] - (X if issparse(X) else X - shift[:-1]) @ self.coef
        return e - np.average(e, weights=w) if self.data.intercept else e

    @property
    def fitted(self) -> Vector:
        """The predictions for the training rows."""
        return self.data.y - self.residuals

    @property
    def sigma(self) -> float:
        """The estimate of the errors' standard deviation, √(RSS/df)."""
        if self.df_resid == 0:
            fault = f"{self.rank} coefficients fit {self.n} rows exactly, so no"
            lack = "residual degrees of freedom are left to estimate the noise"
            raise ValueError(f"{fault} {lack}. Use fewer columns or more rows.")
        return float(np.sqrt(self.rss / self.df_resid))

    @property
    def r2(self) -> float:
        """1 − RSS/TSS. TSS is about the mean, or about 0 with no intercept."""
        return 1 - self.rss / tss if (tss := self.solution.tss) else np.nan

    @property
    def adj_r2(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        df_total = self.n - self.data.intercept
        ratio = df_total / self.df_resid if self.df_resid else np.nan
        return 1 - (1 - self.r2) * ratio

    @property
    def cov(self) -> Matrix:
        """The estimated covariance of the coefficients, intercept first."""
        W, ones = self.coding.dense(self.solution.root), self.data.intercept
        C, lost = self.sigma**2 * W @ W.T, 1 + self.solution.lost
        C[lost] = C[:, lost] = np.nan
        return C if ones else C[1:, 1:]

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Test each coefficient against 0, and give its confidence interval.

        >>> hm.ols("lpsa ~ lcavol", hm.datasets.prostate()).table().round(2)
                   coef    se      t    p  lower  upper
        intercept  1.51  0.12  12.36  0.0   1.27   1.75
        lcavol     0.72  0.07  10.55  0.0   0.58   0.85
        """
        se = self.sigma * lengths(self.solution.root.T)
        return self.table_from(se[1 - self.data.intercept :], level)

    def table_from(
        self, se: Data, level: float = 0.95, df: int | None = None
    ) -> pd.DataFrame:
        """Make `table` from other standard errors, and perhaps another df.

        They are matched by label, or else by order, with the intercept's first.
        """
        (names, coef), df = self._parameters(), df or self.df_resid
        errors = read_labelled(se, names, "se")
        errors[self.solution.lost + self.data.intercept] = np.nan
        with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
            t, p = inference.t_test(coef, errors, df)
        half = inference.t_multiplier(read_level(level), df) * errors
        values = np.array([coef, errors, t, p, coef - half, coef + half]).T
        return pd.DataFrame(values, names, COLUMNS.copy(), copy=False)

    def predict(self, X: Data) -> Vector:
        """Predict the response for each row of X.

        The data cannot speak for a row at a level that they lack, or one that
        breaks a relation among their columns. Its intervals are infinite. It is
        predicted with the average effect of the other levels, without any
        interaction that has an empty cell, and favouring no aliased column.
        """
        return self.solution.predict(self.coding.encode_new(X))

    def confidence_interval(
        self, X: Data, level: float = 0.95, *, simultaneous: bool = False
    ) -> pd.DataFrame:
        """Give an interval for the mean response at each row of X.

        With ``simultaneous=True`` the intervals form a band that covers the
        whole regression function with probability at least ``level``.

        >>> fit = hm.ols("lpsa ~ lcavol", hm.datasets.prostate())
        >>> fit.confidence_interval({"lcavol": 2}).round(2)
            fit    se  lower  upper
        0  2.95  0.09   2.76   3.13
        """
        level = read_level(level)
        width = inference.t_multiplier(level, self.df_resid)
        if read_flag(simultaneous, "simultaneous"):
            width = inference.band_multiplier(level, self.rank, self.df_resid)
        return self._interval(X, self.coding.encode_new(X), width, 0)

    def prediction_interval(
        self, X: Data, level: float = 0.95, *, weights: Data | None = None
    ) -> pd.DataFrame:
        """Give an interval for one new response at each row of X.

        A weighted fit needs the new rows' ``weights``, or one for them all.

        >>> fit = hm.ols("lpsa ~ lcavol", hm.datasets.prostate())
        >>> fit.prediction_interval({"lcavol": 2}).round(2)
            fit    se  lower  upper
        0  2.95  0.79   1.37   4.52
        """
        if weights is None and self.data.is_weighted:
            raise ValueError("The fit is weighted: give the new rows' weights.")
        rows = self.coding.encode_new(X)
        if isinstance(weights, Real):
            weights = np.full(rows.shape[0], weights)
        w = read_weights(weights, X, index_of(X), rows.shape[0])
        width = inference.t_multiplier(read_level(level), self.df_resid)
        with np.errstate(divide="ignore"):
            return self._interval(X, rows, width, 1 / w)

    def _interval(
        self, X: Data, rows: Matrix, width: float, new: float | Vector
    ) -> pd.DataFrame:
        fit, Z = self.solution.predict(rows), self.solution.coordinates(rows)
        se = self.sigma * np.sqrt(new + lengths(Z.T) ** 2)
        se[self.solution.broken_by(rows)] = np.inf
        ends = {"lower": fit - width * se, "upper": fit + width * se}
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame({"fit": fit, "se": se} | ends, index)

    def _parameters(self) -> tuple[list[str], Vector]:
        i = 0 if self.data.intercept else 1
        return self.coding.labels[i:], np.append(self.intercept, self.coef)[i:]

    def _report(self) -> tuple[str, pd.DataFrame]:
        kind = "Weighted least" if self.data.is_weighted else "Least"
        heading = f"{kind} squares on {self.n} rows: R² = {self.r2:.4f}"
        if not self.data.intercept:
            heading += " (about 0, as there is no intercept)"
        if self.df_resid:
            heading += f", sigma = {self.sigma:.4g} on {self.df_resid} df"
            if self.is_exact:
                heading += "\nExact to rounding, so the tests mean nothing"
            elif k := len(self.solution.kept):
                df, tss = self.df_resid, self.solution.tss
                F, p = inference.f_test(tss, df + k, self.rss, df)
                heading += f"\nAll slopes zero: F({k}, {df}) = {F:.4g}"
                heading += f", p = {p:.2g}"
            table = self.table()
        else:
            heading += ", no residual degrees of freedom"
            names, coef = self._parameters()
            table = pd.DataFrame({"coef": coef}, names)
        if self.aliased:
            heading += f"\nAliased columns: {len(self.aliased)} (coefficient 0)"
        return heading, table


def require_fit(fit: object) -> None:
    """Refuse anything but a least-squares fit."""
    if not isinstance(fit, Fit):
        kind = type(fit).__name__
        raise TypeError(f"fit must be the result of hm.ols, not a {kind}.")
