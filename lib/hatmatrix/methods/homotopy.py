"""The exact lasso path, followed from one knot to the next."""

import numpy as np

from hatmatrix.core.types import Matrix, Vector
from hatmatrix.methods.active_set import ActiveSet
from hatmatrix.methods.knots import Knot, Knots


def homotopy(
    X: Matrix, y: Vector, stop: float = 0, start: Knot | None = None
) -> tuple[Vector, Matrix]:
    """Return the knots from λ_max down to stop, and the solution at each."""
    knots = Knots(X, y, start)
    signs = np.sign(knots.latest)
    active = ActiveSet(X, y, signs)
    for _ in range(100 * (len(signs) + 1)):
        # Until the next knot, β_A = u − λv and the correlations are a + λb.
        A = active.columns
        u, v = active.solve()
        a, b = active.residual @ X, active.drift @ X

        # Each column would join, or leave, at λ = gap / rate.
        side, back = np.sign(a), -signs[A]
        gap, rate = abs(a), 1 - side * b
        gap[A], rate[A] = back * u, back * v
        events = knots.crossings(gap, rate, A)
        j = int(events.argmax())  # in a tie the first goes first, so no cycles
        while events[j] > stop and not signs[j] and not active.add(j, side[j]):
            events[j] = 0  # the active columns span it
            j = int(events.argmax())

        lam = max(events[j], stop)
        knots.record(lam, A, u - lam * v, signs)
        if lam == stop:
            return knots.arrays()
        if signs[j]:
            active.remove(j)
            signs[j] = knots.latest[j] = 0
        else:
            signs[j] = side[j]
    raise RuntimeError("The lasso path has too many knots to follow.")
