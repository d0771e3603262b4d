"""The lasso and the elastic net in adelie."""

import logging
from typing import Any

import adelie
import numpy as np

from bench.case import Array
from bench.solvers.scaling import penalised

PACKAGES = ["adelie"]
logging.disable()


def _coefs(state: Any, alphas: Array) -> Array:
    """Pass on a stop at the time limit, which adelie catches and only logs."""
    if state.betas.shape[0] < len(alphas):
        raise TimeoutError
    return state.betas.toarray()


def _options(alphas: Array, mix: float, tol: float) -> dict[str, Any]:
    whole = {"early_exit": False, "progress_bar": False, "max_iters": 10**8}
    return {"lmda_path": alphas, "alpha": mix, "tol": tol} | whole


@penalised
def naive(Z: Array, y: Array, alphas: Array, mix: float, tol: float) -> Array:
    """Follow a path by updating the residuals."""
    glm, options = adelie.glm.gaussian(y), _options(alphas, mix, tol**2)
    return _coefs(adelie.grpnet(Z, glm, intercept=False, **options), alphas)


@penalised
def gram(Z: Array, y: Array, alphas: Array, mix: float, tol: float) -> Array:
    """Follow a path from X'X. Here the tolerance is in the units of y²."""
    A, v = np.asfortranarray(Z.T @ Z / len(y)), y @ Z / len(y)
    options = _options(alphas, mix, tol**2 * y.var())
    return _coefs(adelie.gaussian_cov(A, v, **options), alphas)
