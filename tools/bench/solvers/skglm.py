"""The lasso and the elastic net in skglm."""

import numpy as np
from skglm import ElasticNet, Lasso

from bench.case import Array, Case
from bench.solvers.scaling import penalised

PACKAGES = ["skglm", "numba"]


@penalised
def path(Z: Array, y: Array, alphas: Array, mix: float, tol: float) -> Array:
    """Follow a path by accelerated coordinate descent on working sets."""
    # Its tolerance is in the units of y.
    options = {"tol": tol * y.std(), "fit_intercept": False, "max_iter": 1000}
    model = (
        Lasso(**options) if mix == 1 else ElasticNet(l1_ratio=mix, **options)
    )
    return model.path(Z, y, alphas)[1].T


def _compile() -> None:
    """Have Numba do its work before any clock starts."""
    X = np.random.default_rng(0).random((20, 30)).cumsum(axis=1)
    for mix in 1, 0.5:
        path(Case(X, X[:, 9], lambdas=np.array([1, 0.1]), l1_ratio=mix), 1e-6)


_compile()
