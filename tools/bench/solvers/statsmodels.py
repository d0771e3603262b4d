"""Each job in statsmodels."""

from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy import log  # noqa: F401, since a formula looks for it here

from bench.case import Case

PACKAGES = ["statsmodels"]


def ols(case: Case, tol: float, method: str = "pinv") -> tuple:
    """Fit least squares, with tests and intervals."""
    X, y = case.matrix(), case.y
    if case.intercept:
        X = np.c_[np.ones(len(X)), X]
    model = sm.OLS(y, X) if case.w is None else sm.WLS(y, X, case.w)
    fit = model.fit(method=method)
    tests = fit.tvalues, fit.pvalues, fit.conf_int()
    return (np.c_[fit.params, fit.bse, *tests],)


ols_qr = partial(ols, method="qr")


def _model(case: Case) -> Any:
    if case.w is None:
        return smf.ols(case.formula, case.table)
    return smf.wls(case.formula, case.table, weights=case.w)


def formula(case: Case, tol: float) -> tuple:
    """Give a formula's standard errors, in order of size."""
    return (np.sort(_model(case).fit().bse),)


def clusters(case: Case, tol: float) -> tuple:
    """Do the same with clusters."""
    groups = {"groups": case.clusters}
    return (np.sort(_model(case).fit(cov_type="cluster", cov_kwds=groups).bse),)


def anova(case: Case, tol: float) -> tuple:
    """Give a formula's type II sums of squares, in order of size."""
    return (np.sort(sm.stats.anova_lm(_model(case).fit(), typ=2)["sum_sq"]),)
