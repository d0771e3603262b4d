"""The lasso and the elastic net in celer."""

from celer import celer_path

from bench.case import Array
from bench.solvers.scaling import penalised

PACKAGES = ["celer"]


@penalised
def path(Z: Array, y: Array, alphas: Array, mix: float, tol: float) -> Array:
    """Follow a path on working sets, pruned as celer's estimators do."""
    options = {"l1_ratio": mix, "tol": tol**2, "max_iter": 1000, "prune": True}
    return celer_path(Z, y, "lasso", alphas=alphas, **options)[1].T
