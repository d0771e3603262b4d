"""Principal components regression and partial least squares."""

from functools import cached_property

import numpy as np
import pandas as pd

from hatmatrix.core.arguments import read_count
from hatmatrix.core.linalg import lengths
from hatmatrix.core.model import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Matrix, Vector
from hatmatrix.fast.svd import svd
from hatmatrix.methods.components import pcr_coefficients, pls_coefficients
from hatmatrix.models.method import method


class ComponentPath(Path, kw_only=True):
    """The `Path` of `pcr` or `pls`. Row k uses k components, from k = 0."""

    scale: Vector

    def _df(self) -> Vector | None:
        return self.grid.astype(np.float64) if self.method == "PCR" else None

    @cached_property
    def _covariances(self) -> Matrix:
        """Xᵀz, for the scaled X and each component z of length 1."""
        X = self.training.X / self.scale
        if self.method == "PCR":
            return X.T @ svd(X, len(self) - 1)[0]
        steps = np.diff(self.coefs, axis=0) @ self.training.X.T
        return X.T @ np.linalg.qr(steps.T)[0]

    @property
    def loadings(self) -> pd.DataFrame:
        """How the scaled columns covary with each component, to length 1.

        Each component's largest loading is positive.
        """
        P = self._covariances
        signs = np.sign([p[abs(p).argmax()] for p in P.T])
        return pd.DataFrame(signs * P / lengths(P), self.names, self.index[1:])

    @property
    def explained(self) -> pd.DataFrame:
        """The shares of the variance of X and of y that k components hold."""
        held = np.append(0, np.cumsum(lengths(self._covariances) ** 2))
        total = np.sum((self.training.X / self.scale) ** 2)
        y = 1 - self.rss / (self.rss[0] or 1)
        return pd.DataFrame({"X": held / (total or 1), "y": y}, self.index)


@method
def pcr(
    problem: Problem,
    max_components: int | None = None,
    *,
    standardize: bool = True,
) -> ComponentPath:
    """Regress y on the directions in which X varies most.

    The path stops at ``max_components``, or at the rank of X, where it reaches
    least squares. ``standardize`` gives each column the same variance first.
    The other arguments are as for `ridge`.

    >>> path = hm.pcr("lpsa ~ . - train", hm.datasets.prostate(), 3)
    >>> path.rss.round().tolist()
    [128.0, 68.0, 67.0, 53.0]
    """
    X, y, scale = problem.full_rank(standardize)
    coefs = pcr_coefficients(X, y, _count(max_components, X), svd) / scale
    return ComponentPath.of(problem, "PCR", "components", coefs, scale=scale)


@method
def pls(
    problem: Problem,
    max_components: int | None = None,
    *,
    standardize: bool = True,
) -> ComponentPath:
    """Like `pcr`, but take the directions of X that covary most with y.

    >>> path = hm.pls("lpsa ~ . - train", hm.datasets.prostate(), 3)
    >>> path.rss.round().tolist()
    [128.0, 58.0, 47.0, 44.0]
    """
    X, y, scale = problem.full_rank(standardize)
    coefs = pls_coefficients(X, y, _count(max_components, X)) / scale
    return ComponentPath.of(problem, "PLS", "components", coefs, scale=scale)


def _count(most: int | None, X: Matrix) -> int:
    wanted = len(X) if most is None else read_count(most, "max_components")
    return min(wanted, len(X))
