"""Tell real directions from rounding error.

Column j is known only to within a vector of length ``noise[j]``. So if it is a
combination Σ cₖ·(column k), rounding alone can leave a remainder as long as
noise[j] + Σ |cₖ|·noise[k], and only a longer one is evidence of anything.
X is a `Problem`'s. The order of its columns plays no part in which rows stay.
"""

import numpy as np
from scipy.linalg import qr, solve_triangular

from hatmatrix.core import linalg
from hatmatrix.core.linalg import count_leading, lengths, r_factor, triangulate
from hatmatrix.core.types import Indices, Mask, Matrix, Vector

# Columns may stand in for later ones if rounding makes up at most this share of
# each one's remainder. Beyond it, their span is too vague to judge others by.
FIRM = 1e-3
System = tuple[Matrix, Vector]  # X and y


def independent_columns(X: Matrix, noise: Vector) -> Indices:
    """Choose columns that span X: the earliest, if those are firm enough."""
    kept = np.arange(X.shape[1])
    R = X if len(X) > len(kept) else r_factor(X)
    while (k := len(shares := doubts(R, noise[kept]))) < len(kept):
        if shares.max(initial=0) > FIRM:  # so take the most distinct first
            R, order = qr(X / (noise + (noise == 0)), mode="r", pivoting=True)
            return np.sort(order[: len(doubts(R, np.ones(len(order))))])
        stays = np.r_[np.full(k, True), False, is_new(R, noise[kept], k)[1:]]
        kept, R = kept[stays], r_factor(R[:, stays])
    return kept


def fit_columns(X: Matrix, y: Vector, noise: Vector) -> tuple[Indices, float]:
    """Return X's independent columns, and y's RSS on them."""
    R, c = triangulate(X, y)
    kept = independent_columns(R, noise)
    if len(kept) < len(noise):
        c = triangulate(R[:, kept], c)[1]
    return kept, float(c[len(kept) :] @ c[len(kept) :])


def doubts(R: Matrix, noise: Vector) -> Vector:
    """Give rounding's share of each remainder, until one is all rounding."""
    pivots = abs(R.diagonal())
    k = count_leading(pivots > noise[: len(pivots)])
    # Column j of the inverse is (-c, 1) / pivot.
    with np.errstate(over="ignore", invalid="ignore"):
        shares = noise[:k] @ abs(linalg.invert_triangle(R[:k, :k]))
        return shares[: count_leading(shares < 1)]


def is_new(R: Matrix, noise: Vector, k: int) -> Mask:
    """Tell which later columns of a triangle the first k fail to span."""
    c = solve_triangular(R[:k, :k], R[:k, k:]) if k else R[:0]
    return lengths(R[k:, k:]) > noise[k:] + noise[:k] @ abs(c)


def independent_rows(X: Matrix, y: Vector, noise: Vector) -> System:
    """Rotate to the fewest rows that move no column beyond its noise."""
    k, p = min(X.shape), X.shape[1]
    X, y = X[:k], y[:k]
    # In units of the noise, a singular value above √p moves some column by 1.
    shares = doubts(r_factor(X[:, :k]), noise[:k])  # their length bounds 1/d
    if len(shares) == k and p * (shares @ shares) < 1:
        return X, y
    B = X / (noise + (noise == 0))
    U, d, _ = np.linalg.svd(r_factor(B.T).T)
    moves = np.cumsum((U[:, d**2 <= p].T @ B)[::-1] ** 2, axis=0)
    U = U[:, : k - count_leading(moves.max(axis=1) <= 1)]
    return (X, y) if U.shape[1] == k else (U.T @ X, U.T @ y)
