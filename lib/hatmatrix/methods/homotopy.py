"""The exact lasso path, followed from one knot to the next."""

import numpy as np

from hatmatrix.core.types import Knot, Matrix, Vector
from hatmatrix.methods.active_set import ActiveSet
from hatmatrix.methods.knots import Knots


def homotopy(
    X: Matrix, y: Vector, stop: float = 0, start: Knot | None = None
) -> tuple[Vector, Matrix]:
    """Return the knots from λ_max, or start, down to stop, and β at each."""
    active, knots = ActiveSet(X, y, start), Knots(X, y, start)
    for _ in range(100 * (X.shape[1] + 1)):
        # Until the next knot, β_A = u − λv and the correlations are a + λb.
        A, signs = active.columns, active.signs
        u, v = active.solve()
        a, b = active.residual.dot(X), active.drift.dot(X)

        # Each column would join, or leave, at λ = gap / rate.
        side, back = np.sign(a), -signs[A]
        gap, rate = abs(a), 1.0 - side * b
        gap[A], rate[A] = back * u, back * v
        events = knots.crossings(gap, rate, A)
        j = int(events.argmax())  # in a tie, the first goes first
        while events[j] > stop and not signs[j] and active.spans(j):
            events[j] = 0
            j = int(events.argmax())

        lam = max(events.item(j), stop)
        knots.record(lam, u - lam * v, active)
        if lam == stop:
            return knots.arrays()
        if signs[j]:
            active.remove(j)
            knots.amend(active)
        else:
            active.add(j, side[j])
            knots.swap_near_copy(active)
    raise RuntimeError("The lasso path has too many knots. Use a larger λ.")
