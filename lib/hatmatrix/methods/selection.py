"""Inference that allows for the lasso's choice of columns."""

from collections.abc import Callable

import numpy as np
from scipy.special import log_ndtr, logit

from hatmatrix.core.types import Matrix, Vector


def sign_faces(C: Matrix, s: Vector, lam: float) -> tuple[Matrix, Vector]:
    """Return B and d, with By < d just when u − λv has the signs s."""
    v = C @ (C.T @ s)  # u = Cy is least squares on the active columns
    return -s[:, None] * C, -lam * s * v


def limits(B: Matrix, d: Vector, eta: Vector, y: Vector) -> Vector:
    """Slide y along η within By ≤ d. Give ηᵀy at its least, now, and most."""
    room, rate = d - B @ y, B @ eta / (eta @ eta)
    down = np.max(room[rate < 0] / rate[rate < 0], initial=-np.inf)
    up = np.min(room[rate > 0] / rate[rate > 0], initial=np.inf)
    return eta @ y + np.array([down, 0, up])


@np.errstate(divide="ignore")
def log_odds(z: Matrix) -> Vector:
    """Weigh N(0, 1) between z[0] and z[1] against it between z[1] and z[2]."""
    a, b = z[:2], z[1:]
    # Mirror each piece into the left tail, where log Φ keeps its digits.
    low, high = log_ndtr(np.minimum(a, -b)), log_ndtr(np.minimum(b, -a))
    below, above = high + np.log(-np.expm1(low - high))
    return below - above


def interval(z: Matrix, level: float, odds: Callable = log_odds) -> Matrix:
    """Give two ends for each column of limits z, all in standard errors."""
    goal = logit([[(1 + level) / 2], [(1 - level) / 2]])
    x = np.zeros((2, z.shape[1]))
    for step in 15 * 0.5 ** np.arange(1, 45):  # bisect, out to sinh 15 > 10⁶
        theta = z[1] + np.sinh(x)
        x += np.where(odds(z[:, None] - theta) > goal, step, -step)
    out_of_reach = abs(x) > 14.99  # so give up on that end, and open it
    return np.where(out_of_reach, [[-np.inf], [np.inf]], z[1] + np.sinh(x))
