"""How far a rival's answer is from ours. Each answer is a flat vector."""

import numpy as np

from bench.case import Array, Case

AGREEMENT = 1e-4


def _fitted(case: Case, gaps: Array) -> float:
    """Give the largest RMS change in a model's fit, in deviations of y.

    Fitted values are unique even where the coefficients are not.
    """
    return float((case.matrix() @ gaps.T).std(axis=0).max() / case.y.std())


def errors(case: Case, answer: Array, ours: Array) -> float:
    """Compare the roots of mean squared errors, in deviations of y."""
    gaps = abs(np.sqrt(answer) - np.sqrt(ours))
    return float(gaps.max(initial=0) / case.y.std())


def path(case: Case, answer: Array, ours: Array) -> float:
    """Compare a path's fits, and then its cross-validated errors, if any."""
    m = len(case.lambdas)
    end = len(ours) - (m if len(case.folds) else 0)
    fits = _fitted(case, (answer - ours)[:end].reshape(m, -1))
    return float(np.max([fits, errors(case, answer[end:], ours[end:])]))


def entries(case: Case, answer: Array, ours: Array) -> float:
    """Compare each number with its own size."""
    return float(abs(answer / ours - 1).max())


def table(case: Case, answer: Array, ours: Array) -> float:
    """Compare standard errors and estimates, in tables of six columns.

    With an aliased column neither is unique, so compare the fitted values.
    """
    theirs, mine = answer.reshape(-1, 6), ours.reshape(-1, 6)
    if np.isfinite(mine[:, 1]).all():
        return float(abs((theirs - mine)[:, :2] / mine[:, [1]]).max())
    gaps = np.nan_to_num(theirs[:, 0]) - mine[:, 0]
    return _fitted(case, gaps[None, int(case.intercept) :])
