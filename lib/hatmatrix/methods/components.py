"""Regression on a few combinations of the columns: PCR and PLS."""

import numpy as np
from scipy.linalg.blas import dnrm2 as norm  # its squares cannot overflow

from hatmatrix.core.arguments import read_count
from hatmatrix.core.design import design
from hatmatrix.core.linalg import orthogonalise, svd
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector


def pcr_coefficients(X: Matrix, y: Vector, m: int) -> Matrix:
    """Regress y on the first 0, 1, ..., m principal components."""
    U, d, Vt = svd(X, m)
    steps = np.zeros((len(d) + 1, X.shape[1]))
    steps[1:] = ((U.T @ y) / d)[:, None] * Vt
    return steps.cumsum(axis=0)


def pls_coefficients(X: Matrix, y: Vector, m: int) -> Matrix:
    """Regress y on the first 0, 1, ..., m partial least-squares components."""
    n, p = X.shape
    # Row k holds a direction w, a unit component z, and the b for which z = Xb.
    W, Z, B = np.zeros((m, p)), np.zeros((m, n)), np.zeros((m, p))
    coefs, residual = np.zeros((m + 1, p)), y
    for k in range(m):
        # Find the direction that covaries most with the residual. In exact
        # arithmetic it is orthogonal to the earlier ones already. Making sure
        # keeps the method accurate when the columns' units differ wildly.
        w, _ = orthogonalise(X.T @ residual, W[:k])
        if (length := norm(w)) == 0 or norm(residual) <= 1e-14 * norm(y):
            coefs[k:] = coefs[k]  # this is least squares already
            break
        W[k] = w / length

        # Keep the part of Xw that is new, and subtract likewise to get b.
        z, overlap = orthogonalise(X @ W[k], Z[:k])
        length = norm(z)
        Z[k], B[k] = z / length, (W[k] - overlap @ B[:k]) / length

        # The components are orthonormal, so the earlier slopes stand.
        slope = Z[k] @ residual
        coefs[k + 1] = coefs[k] + slope * B[k]
        residual = residual - slope * Z[k]
    return coefs


def pcr_path(
    problem: Problem, max_components: int | None, standardize: bool
) -> Path:
    """Solve a problem by principal components regression."""
    X, y, scale = problem.essence(standardize)
    coefs = pcr_coefficients(X, y, _count(max_components, len(X))) / scale
    return Path.of(problem, "PCR", "components", coefs, df_rule=_components)


def pls_path(
    problem: Problem, max_components: int | None, standardize: bool
) -> Path:
    """Solve a problem by partial least squares."""
    X, y, scale = problem.essence(standardize)
    coefs = pls_coefficients(X, y, _count(max_components, len(X))) / scale
    return Path.of(problem, "PLS", "components", coefs, df_rule=None)


@solved_by(pcr_path)
def pcr(
    X: Data,
    y: Data,
    max_components: int | None = None,
    *,
    standardize: bool = True,
    intercept: bool = True,
) -> Path:
    """Regress y on the directions in which X varies most.

    Parameters
    ----------
    X, y
        As for `ols`. There may be more columns than rows.
    max_components : int, optional
        Where to stop. The path never goes past the rank of X, where it
        reaches least squares.
    standardize : bool
        Whether to give each column the same variance first.
    intercept : bool
        Whether to centre the data and fit a constant term.

    Returns
    -------
    Path
        Row k uses k components, from k = 0. It is in the units of X.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.pcr(men.loc[:, "lcavol":"pgg45"], men["lpsa"], 3)
    >>> path.rss.round().tolist()
    [128.0, 68.0, 67.0, 53.0]
    """
    problem = design(X, y, intercept).problem()
    return pcr_path(problem, max_components, standardize)


@solved_by(pls_path)
def pls(
    X: Data,
    y: Data,
    max_components: int | None = None,
    *,
    standardize: bool = True,
    intercept: bool = True,
) -> Path:
    """Regress y on the directions of X that covary most with it.

    The arguments and the result are as for `pcr`.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.pls(men.loc[:, "lcavol":"pgg45"], men["lpsa"], 3)
    >>> path.rss.round().tolist()
    [128.0, 58.0, 47.0, 44.0]
    """
    problem = design(X, y, intercept).problem()
    return pls_path(problem, max_components, standardize)


def _count(max_components: int | None, rank: int) -> int:
    if max_components is None:
        return rank
    return min(read_count(max_components, "max_components"), rank)


def _components(path: Path) -> Vector:
    return path.grid.astype(np.float64)
