"""What each row does to a least-squares fit, found without refitting."""

import numpy as np
import pandas as pd
from scipy.linalg import cholesky
from scipy.sparse import csr_array, issparse

from hatmatrix.core.arguments import read_flag
from hatmatrix.core.linalg import invert_triangle, lengths, r_factor
from hatmatrix.core.rounding import HALF_DIGITS, rounding
from hatmatrix.core.types import Matrix, Values, Vector
from hatmatrix.models.fit import Fit, require_fit
from hatmatrix.tables.table import read_groups


def leverage(fit: Fit) -> Vector:
    """Return each row's hᵢ, the weight of yᵢ in its own fitted value.

    The leverages sum to the rank. One that is within rounding of 1, such as
    that of a category's only row, is returned as exactly 1.

    >>> hm.leverage(hm.ols([1, 2, 3, 4], [1, 3, 2, 5])).round(6).tolist()
    [0.7, 0.3, 0.3, 0.7]
    """
    h = lengths(basis(fit).T) ** 2  # the diagonal of H = QQᵀ
    return np.where(1 - h > rounding(fit.n + fit.rank), h, 1.0)


def studentized_residuals(fit: Fit, *, external: bool = True) -> Vector:
    """Divide each residual by its estimated standard deviation.

    By default σ is estimated without the row itself, so under the normal model
    the result has the t law on ``fit.df_resid - 1`` degrees of freedom. It is
    infinite for a row without which the fit would be exact, to rounding.
    ``external=False`` uses ``fit.sigma``, and gives the standardised residuals.

    A row of leverage 1 gets NaN. A fit that is exact, or has too few residual
    degrees of freedom, raises ValueError.

    >>> fit = hm.ols([1, 2, 3, 4, 5], [1, 3, 2, 9, 5])
    >>> hm.studentized_residuals(fit).round(2).tolist()
    [-0.1, 0.15, -0.81, 4.43, -1.15]
    """
    room, df = _room(fit), fit.df_resid
    if df and fit.is_exact:
        fault = "The fit is exact, so there is nothing to diagnose"
        raise ValueError(f"{fault}. Is y constant, or computed from X?")
    r = fit.residuals * np.sqrt(fit.data.w / room) / fit.sigma
    if not read_flag(external, "external"):
        return r
    if df == 1:
        fault = "With 1 residual degree of freedom, no row can be set aside"
        raise ValueError(f"{fault}. Use fewer columns, or external=False.")
    left = 1 - r**2 / df  # the share of the RSS that deleting the row leaves
    error = rounding(fit.n + fit.rank) + fit.noise / np.sqrt(fit.rss)
    left[left * room <= error] = 0
    with np.errstate(divide="ignore"):
        return r * np.sqrt((df - 1) / (df * left))


def cooks_distance(fit: Fit) -> Vector:
    """Measure how far the fitted values move when each row is deleted.

    It is ‖ŷ − ŷ₍ᵢ₎‖²/(rank·σ̂²), or NaN at leverage 1. An exact fit is refused.

    >>> fit = hm.ols([1, 2, 3, 4, 5], [1, 3, 2, 9, 5])
    >>> hm.cooks_distance(fit).round(2).tolist()
    [0.01, 0.01, 0.09, 0.58, 0.89]
    """
    r, h = studentized_residuals(fit, external=False), leverage(fit)
    return r**2 * h / (max(fit.rank, 1) * (1 - h))


def vif(fit: Fit, *, by_term: bool = True) -> pd.Series:
    """Return each term's variance inflation factor.

    For one column it is 1/(1 − R²), where R² is for that column on the others
    that the fit kept (about 0, if there is no intercept). For a term of k
    columns it is the k-th root of Fox and Monette's generalised factor, which
    without interactions is the same for any reference. ``by_term=False`` treats
    each column alone. What is wholly aliased gets infinity.

    >>> fit = hm.ols("lpsa ~ lcavol + lcp + age", hm.datasets.prostate())
    >>> hm.vif(fit).round(2).to_dict()
    {'lcavol': 1.91, 'lcp': 1.84, 'age': 1.05}
    """
    require_fit(fit)
    X, kept = fit.solution.problem.X, fit.solution.kept
    names, owners = fit.coding.terms, fit.coding.owners[kept]
    if not read_flag(by_term, "by_term"):
        names, owners = fit.names, kept
    unit = r_factor(X[:, kept] / lengths(X)[kept])
    factors, duals = np.full(len(names), np.inf), invert_triangle(unit).T
    for t in set(owners.tolist()):
        # Multiply the volumes that the term's columns and their duals span.
        sides = [r_factor(A[:, owners == t]).diagonal() for A in (unit, duals)]
        factors[t] = np.exp(np.mean(np.log((sides[0] * sides[1]) ** 2)))
    return pd.Series(factors, names, name="vif")


def robust_table(
    fit: Fit, level: float = 0.95, *, clusters: Values | None = None
) -> pd.DataFrame:
    """Make ``fit.table`` with standard errors that allow unequal variances.

    For independent rows these are HC3, with the t distribution on
    ``fit.df_resid`` degrees of freedom. With a label for each row in
    ``clusters``, errors may also be correlated within each of the J clusters.
    The variance then has the usual factor J/(J − 1)·(n − 1)/(n − rank), and t
    has J − 1 degrees of freedom. Both are approximate. Under HC3, a coefficient
    that depends on a row of leverage 1 has NaN, as an aliased one has.

    >>> fit = hm.ols("lpsa ~ lcavol", hm.datasets.prostate())
    >>> hm.robust_table(fit).round(2)
               coef    se      t    p  lower  upper
    intercept  1.51  0.13  11.80  0.0   1.25   1.76
    lcavol     0.72  0.08   9.52  0.0   0.57   0.87
    """
    Q, e, sigma = basis(fit), np.sqrt(fit.data.w) * fit.residuals, fit.sigma
    W = fit.solution.root[1 - fit.data.intercept :]  # β̂ = WQᵀy
    tiny = HALF_DIGITS * lengths(W.T)
    if clusters is None:
        deleted = e / _room(fit)
        se = _sizes(Q * np.nan_to_num(deleted)[:, None], W)
        se[_sizes(Q[np.isnan(deleted)], W) > tiny] = np.nan
        return fit.table_from(se, level)
    groups = read_groups(clusters, fit.data.index, len(e), "clusters")
    if (J := len(pd.unique(groups[fit.data.w > 0]))) < 2:
        raise ValueError("clusters has only one label with any weight.")
    sums = csr_array((e, (groups, np.arange(len(e))))) @ Q
    se = np.sqrt(J / (J - 1) * (fit.n - 1) / fit.df_resid) * _sizes(sums, W)
    # The residuals can say nothing about a cluster's own mean.
    se[se < sigma * tiny] = np.nan
    return fit.table_from(se, level, J - 1)


def _sizes(S: Matrix, W: Matrix) -> Vector:
    """Give the lengths of the columns of SWᵀ, which may be too many to hold."""
    parts = (csr_array(W[j : j + 64]) for j in range(0, W.shape[0], 64))
    return np.concatenate([[], *(lengths(S @ V.toarray().T) for V in parts)])


def basis(fit: Fit) -> Matrix:
    """Return orthonormal Q, n by rank, that spans the weighted columns."""
    require_fit(fit)
    Q = fit.solution.coordinates(fit.data.X) * np.sqrt(fit.data.w)[:, None]
    if issparse(Q) or not fit.rank:
        return csr_array(Q)
    # XR⁻¹ loses orthogonality as X nears collinearity. A second pass mends it.
    return Q @ invert_triangle(cholesky(Q.T @ Q))


def _room(fit: Fit) -> Vector:
    """Return 1 − h, with NaN where the residual is 0 whatever y is."""
    return np.where((h := leverage(fit)) < 1, 1 - h, np.nan)
