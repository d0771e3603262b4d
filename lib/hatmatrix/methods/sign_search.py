"""Solve the elastic net by searching for the signs of its coefficients."""

import numpy as np
from scipy.linalg import lapack

from hatmatrix.core.linalg import lengths, svd
from hatmatrix.core.types import EPS, Matrix, Vector

# With l2 below this share of its trace, XᵀX + l2·I is too near singular to use.
LEAST_RIDGE = 1e-9


def sign_search(
    X: Matrix, y: Vector, l1: float, l2: float, start: Vector
) -> Vector:
    """Minimise ½‖y − Xβ‖² + l1·‖β‖₁ + ½·l2·‖β‖², where l2 > 0.

    With the signs fixed this is a ridge problem. Move towards its solution,
    drop a coefficient that reaches zero on the way, and on arrival admit the
    columns that break the optimality conditions. The objective keeps falling,
    so no pattern of signs is solved twice.
    """
    beta, signs = start.copy(), np.sign(start)
    for _ in range(100 * (len(beta) + 10)):
        A = np.flatnonzero(signs)
        X_A, b, s = X[:, A], beta[A], signs[A]
        residual = y - X_A @ b
        slope = residual @ X_A - l2 * b - l1 * s
        step = ridge_solve(X_A, l2, slope)
        crosses = s * (b + step) < 0
        if crosses.any():
            reach = -b[crosses] / step[crosses]
            beta[A] = b + reach.min() * step
            first = A[crosses][reach == reach.min()]
            beta[first] = signs[first] = 0
            continue
        beta[A] = b + step
        c = (residual - X_A @ step) @ X - l2 * beta
        gaps = excess(c, signs, l1)
        broken = gaps > 0
        if broken.any():
            broken[broken] = gaps[broken] > _rounding(X[:, broken], X_A, b, y)
        if not broken.any():
            return beta
        if not signs[broken].any():  # or else the step needs refining first
            signs[broken] = np.sign(c[broken])
    raise RuntimeError("The elastic net did not converge.")


def excess(c: Matrix, signs: Vector, l1: float | Matrix) -> Matrix:
    """Measure how far each correlation is from optimal, less 1e-10·l1."""
    return abs(c - l1 * signs) - l1 * ((signs == 0) + 1e-10)


def ridge_solve(X: Matrix, l2: float, g: Vector) -> Vector:
    """Solve (XᵀX + l2·I)b = g, through the smaller of XᵀX and XXᵀ."""
    n, k = X.shape
    if k == 0:
        return g
    G = X.T @ X if k <= n else X @ X.T
    if l2 < LEAST_RIDGE * G.trace():
        _, d, Vt = svd(X)
        inside = Vt @ g
        outside = (g - inside @ Vt) / l2 if k > n else 0
        return inside / (d**2 + l2) @ Vt + outside
    G.flat[:: len(G) + 1] += l2
    if k <= n:
        return lapack.dposv(G.T, g, lower=1, overwrite_a=1)[1]
    return (g - lapack.dposv(G.T, X @ g, lower=1, overwrite_a=1)[1] @ X) / l2


def _rounding(X: Matrix, X_A: Matrix, b: Vector, y: Vector) -> Vector:
    """Bound the rounding error in Xᵀ(y − X_A b)."""
    return 4 * EPS * lengths(X) * (np.sqrt(y @ y) + lengths(X_A) @ abs(b))
