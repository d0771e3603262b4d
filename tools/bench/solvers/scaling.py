"""What a rival's user must write: dummies, scaling and a loop over folds.

The rivals' own cross-validators do not scale afresh in each fold, or hold λ/n
fixed in place of λ, so they would answer another question.
"""

from collections.abc import Callable

import numpy as np

from bench.case import Array, Case

# From Z, y, the penalties over n, the mix and a tolerance, to a row for each.
Solver = Callable[[Array, Array, Array, float, float], Array]


def standardise(X: Array, w: Array | None = None) -> tuple[Array, Array, Array]:
    """Give scaled columns, rows times √w, and their means and deviations.

    It makes one copy, in the column order that the solvers want.
    """
    total = len(X) if w is None else w.sum()
    centre = (np.ones(len(X)) if w is None else w) @ X / total
    Z = np.subtract(X, centre, order="F")
    if w is not None:
        Z *= np.sqrt(w)[:, None]
    scale = np.sqrt(np.einsum("ij,ij->j", Z, Z) / total)
    scale[scale == 0] = 1  # a rare level may be absent from a fold
    Z *= 1 / scale
    return Z, centre, scale


def cross_validate(case: Case, X: Array, fit: Callable) -> Array:
    """Give each model's error, where a fit returns a function to predict by."""
    y, w, total = case.y, case.w, np.zeros(1)
    for fold in np.unique(case.folds):
        out = case.folds == fold
        predict = fit(X[~out], y[~out], None if w is None else w[~out])
        squares = (y[out, None] - predict(X[out])) ** 2
        total = total + (squares.sum(axis=0) if w is None else w[out] @ squares)
    return total / (len(y) if w is None else w.sum())


def penalised(solver: Solver) -> Callable[[Case, float], tuple]:
    """Make a job of a path solver, cross-validated if the case has folds."""

    def job(case: Case, tol: float) -> tuple:
        def solve(X: Array, y: Array, w: Array | None) -> tuple[Array, Array]:
            Z, centre, scale = standardise(X, w)
            mean = np.average(y, weights=w)
            b = (y - mean) * (1 if w is None else np.sqrt(w))
            coefs = solver(Z, b, case.lambdas / len(y), case.l1_ratio, tol)
            coefs /= scale
            return coefs, mean - coefs @ centre

        def fit(X: Array, y: Array, w: Array | None) -> Callable:
            coefs, intercepts = solve(X, y, w)
            return lambda new: intercepts + new @ coefs.T

        X = case.matrix()
        coefs, _ = solve(X, case.y, case.w)
        if len(case.folds):
            return coefs, cross_validate(case, X, fit)
        return (coefs,)

    return job
