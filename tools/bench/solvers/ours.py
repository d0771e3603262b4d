"""Each job in hatmatrix, called as a user would, with the default settings."""

from collections.abc import Callable
from typing import Any

import numpy as np

import hatmatrix as hm
from bench.case import Case

PACKAGES = ["hatmatrix", "scipy", "pandas"]


def ols(case: Case, tol: float) -> tuple:
    """Fit least squares, with tests and intervals."""
    return (hm.ols(case.X, case.y, case.intercept, weights=case.w).table(),)


def _fit(case: Case) -> hm.Fit:
    return hm.ols(case.formula, case.table, weights=case.w)


def formula(case: Case, tol: float) -> tuple:
    """Give a formula's standard errors, in order of size."""
    return (np.sort(_fit(case).table()["se"]),)


def clusters(case: Case, tol: float) -> tuple:
    """Do the same with clusters."""
    return (np.sort(hm.robust_table(_fit(case), clusters=case.clusters)["se"]),)


def anova(case: Case, tol: float) -> tuple:
    """Give a formula's type II sums of squares, in order of size."""
    return (np.sort(hm.anova(_fit(case))["ss"]),)


def stepwise(case: Case, tol: float) -> tuple:
    """Give the RSS of the terms that AIC chooses."""
    return (hm.stepwise(case.X, case.y, weights=case.w).rss,)


def _call(method: Callable, case: Case, **options: Any) -> Any:
    options |= {"weights": case.w, "intercept": case.intercept}
    if len(case.folds):
        return hm.cross_validate(method, case.X, case.y, case.folds, **options)
    return method(case.X, case.y, **options)


def _leave_one_out(case: Case) -> hm.CrossValidation:
    """Scale once, as RidgeCV must, and the errors all come from one fit."""
    X, y = case.matrix(), case.y
    Z = X / X.std(axis=0)
    return hm.cross_validate(hm.ridge, Z, y, len(y), standardize=False)


def ridge(case: Case, tol: float) -> tuple:
    """Give the leave-one-out error for each penalty."""
    return (_leave_one_out(case).mean,)


def _path(method: Callable) -> Callable:
    def job(case: Case, tol: float) -> tuple:
        found = _call(method, case)
        if len(case.folds):
            return found.path.coefs, found.mean
        return (found.coefs,)

    return job


def _components(method: Callable) -> Callable:
    return lambda case, tol: (
        _call(method, case, max_components=case.components).mean[1:],
    )


def _subsets(method: Callable) -> Callable:
    return lambda case, tol: (_call(method, case).rss[1:],)


lasso, elastic_net = map(_path, [hm.lasso, hm.elastic_net])
pcr, pls = map(_components, [hm.pcr, hm.pls])
forward, backward = map(_subsets, [hm.forward, hm.backward])
best_subset = _subsets(hm.best_subset)


def penalties(function: str, case: Case) -> dict[str, Any]:
    """Find the penalties that a job chooses, for the rivals to be given."""
    if function == "ridge":
        return {"lambdas": _leave_one_out(case).grid}
    if function not in ("lasso", "elastic_net"):
        return {}
    found = _call(getattr(hm, function), case)
    path = found.path if len(case.folds) else found
    return {"lambdas": path.grid, "l1_ratio": path.settings.get("l1_ratio", 1)}
