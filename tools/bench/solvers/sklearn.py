"""Each job in scikit-learn, by its fastest ordinary routes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sklearn
from sklearn import linear_model
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA

from bench.case import Array, Case
from bench.solvers.scaling import cross_validate, penalised, standardise

PACKAGES = ["scikit-learn"]
sklearn.set_config(skip_parameter_validation=True)


def ridge(case: Case, tol: float) -> tuple:
    """Give the leave-one-out error for each penalty."""
    X = case.matrix()
    model = linear_model.RidgeCV(case.lambdas, store_cv_results=True)
    return (model.fit(X / X.std(axis=0), case.y).cv_results_.mean(axis=0),)


@penalised
def descent(Z: Array, y: Array, alphas: Array, mix: float, tol: float) -> Array:
    """Follow a path by coordinate descent, from X'X if the data is tall."""
    return linear_model.enet_path(
        Z, y, l1_ratio=mix, alphas=alphas, tol=tol**2, max_iter=10**6
    )[1].T


def _lars(Z: Array, y: Array, alphas: Array, *_: float, gram: bool) -> Array:
    """Follow the lasso's path by LARS, and read it at the grid."""
    unit = alphas[
        -1
    ]  # it ends at an absolute tolerance, too early if α is tiny
    knots, _active, coefs = linear_model.lars_path(
        Z,
        y / unit,
        Gram=Z.T @ Z if gram else None,
        method="lasso",
        alpha_min=1,
        max_iter=20 * min(Z.shape),
        copy_X=False,
        copy_Gram=False,
    )
    path = np.zeros((len(alphas), Z.shape[1]))
    for j in np.flatnonzero(coefs.any(axis=1)):
        path[:, j] = unit * np.interp(-alphas / unit, -knots, coefs[j])
    return path


lars = penalised(partial(_lars, gram=False))
lars_gram = penalised(partial(_lars, gram=True))


def pcr(case: Case, tol: float) -> tuple:
    """Cross-validate PCR, with one exact decomposition for each fold."""
    solver = "covariance_eigh" if len(case.y) > case.X.shape[1] else "arpack"
    return _components(case, PCA(case.components, svd_solver=solver))


def pls(case: Case, tol: float) -> tuple:
    """Cross-validate PLS, with one fit for each fold."""
    return _components(case, PLSRegression(case.components, scale=False))


def _components(case: Case, model: Any) -> tuple:
    def fit(X: Array, y: Array, w: None = None) -> Callable:
        Z, centre, scale = standardise(X)
        scores = model.fit(Z, y).transform(Z)
        squares = np.sum(scores**2, axis=0)  # 0 once PLS has fitted exactly
        slopes = (y - y.mean()) @ scores / np.where(squares > 0, squares, 1)
        return lambda new: (
            y.mean()
            + np.cumsum(
                model.transform((new - centre) / scale) * slopes, axis=1
            )
        )

    fit(X := case.matrix(), case.y)
    return (cross_validate(case, X, fit),)
