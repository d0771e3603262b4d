"""The elastic net along a path, and at its end. Here l1 = λ, l2 = ratio·λ."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from hatmatrix.core.linalg import lengths, norm
from hatmatrix.core.rounding import TIE, rounding
from hatmatrix.core.types import Indices, Knot, Mask, Matrix, Vector
from hatmatrix.fast.factors import is_wide, safe_cholesky
from hatmatrix.fast.svd import svd
from hatmatrix.methods.sign_search import SignedRidge, sign_search

# The share of the largest coefficient by which `least_penalty` shrinks.
SHRINKAGE = 1e-4  # less would lose digits, and more would take more rounds
FITS = 10 * TIE  # the share of y that it may miss: a tie, and some rounding
# With l2 below this share of its trace, XᵀX + l2·I leaves too few digits for a
# second step to make up the rest.
LEAST_RIDGE = 1e-9
SLACK = 1e-10  # the share of l1 by which a correlation may miss its target
MAX_COLUMNS = 100  # beyond this, a search is about as quick as a guess
HOPELESS = 0.9  # with this share of wrong guesses, mending them does not pay


class RefinedRidge(SignedRidge):
    """The sign search's equations, for many columns and slight ridges."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        self.X, self.y, self.size, self.g = X, y, lengths(X), y @ X
        self.G = None if is_wide(X) else X.T @ X

    def search(self, l1: float, l2: float, start: Vector) -> Vector:
        """Run the sign search on these equations, so that G serves again."""
        self.l1, self.l2 = l1, l2
        return sign_search(self.X, self.y, l1, l2, start, lambda *_: self)  # type: ignore[arg-type]

    def solve(self, A: Indices, s: Vector) -> Vector:
        """Step to the solution, and again if rounding has left some slope."""
        beta, pull, step = np.zeros(len(self.g)), self.l1 * s, self._solver(A)
        self.c, self.doubt = self.g, 0 * beta  # correlations, and their errors
        slope = self.g[A] - pull
        for _ in range(4 if len(A) else 0):
            beta[A] += step(slope)
            self.c = (self.y - self.X.dot(beta)).dot(self.X)
            slope = self.c[A] - self.l2 * beta[A] - pull
            if abs(slope).max() <= SLACK * self.l1:
                break
            size = norm(self.y) + self.size @ abs(beta)
            self.doubt = rounding(1) * size * self.size
        return beta[A]

    def entrants(self, beta: Vector) -> Vector:
        """Admit only the columns that pass l1 by more than rounding error."""
        limit = (1 + SLACK) * self.l1 + self.doubt
        return np.sign(self.c) * ((abs(self.c) > limit) & (beta == 0))

    def _solver(self, A: Indices) -> Callable[[Vector], Vector]:
        """Return the function that solves (XᵀX + l2·I)b = g, for columns A."""
        by_rows, l2 = len(self.X) < len(A), self.l2  # use the smaller square
        if l2 < LEAST_RIDGE * (self.size[A] @ self.size[A]):
            _, d, Vt = svd(self.X[:, A])

            def by_svd(g: Vector) -> Vector:
                outside = (g - (Vt @ g) @ Vt) / l2 if by_rows else 0 * g
                outside -= (Vt @ outside) @ Vt  # rounding, magnified by 1/l2
                return (Vt @ g) / (d**2 + l2) @ Vt + outside

            return by_svd
        if by_rows or self.G is None:
            X = self.X[:, A]
            G = X @ X.T if by_rows else X.T @ X
        else:
            G = self.G.take(A, axis=0).take(A, axis=1)
        G.flat[:: len(G) + 1] += l2
        L = lapack.dpotrf(G.T, lower=1, overwrite_a=1, clean=0)[0]
        if by_rows:
            return lambda g: (g - lapack.dpotrs(L, X @ g, lower=1)[0] @ X) / l2
        return lambda g: lapack.dpotrs(L, g, lower=1)[0]


def net_coefficients(
    X: Matrix, y: Vector, lambdas: Vector, start: Knot, ratio: float
) -> Matrix:
    """Solve for falling positive penalties, each from the last solution."""
    coefs, solved = solve_by_guessing(X, y, lambdas, ratio)
    ridge = RefinedRidge(X := np.asfortranarray(X), y)
    for i in np.flatnonzero(~solved):
        lam, beta = (lambdas[i - 1], coefs[i - 1]) if i else start
        while lam > lambdas[i]:
            lam = max(lam / 2, lambdas[i])  # short strides are quicker
            beta = ridge.search(lam, ratio * lam, beta)
        coefs[i] = beta
    return coefs


def least_penalty(X: Matrix, y: Vector, ratio: float) -> Vector:
    """Find the limit as λ → 0: the exact fit with the smallest penalty."""
    U, d, Vt = svd(X)  # the rows of X must be independent
    z = (y @ U) / d  # Xβ = y says that Vᵀβ = z
    beta = z @ Vt
    if len(X) == X.shape[1] or not beta.any():
        return beta
    size = abs(beta).max()
    lam, pull = SHRINKAGE * size / (1 + ratio * size), 0 * z
    for _ in range(1000):
        beta = RefinedRidge(Vt, z + pull).search(lam, ratio * lam, beta)
        miss = z - Vt @ beta
        if norm(miss) <= TIE * norm(z):
            break
        pull += miss  # the method of multipliers: add it to the next target
    # Make up what is still missed, if possible without disturbing the zeros.
    sparse, A = beta.copy(), beta != 0
    sparse[A] += np.linalg.lstsq(Vt[:, A], miss)[0]
    fits = norm(y - X @ sparse) <= FITS * norm(y)
    return sparse if fits else beta + miss @ Vt


def solve_by_guessing(
    X: Matrix, y: Vector, lambdas: Vector, ratio: float
) -> tuple[Matrix, Mask]:
    """Guess the signs for every λ at once, and tell which rows are optimal."""
    # With few columns, a search spends its time calling NumPy, not computing.
    # Here each call serves the whole grid: row i belongs to penalty i.
    p = X.shape[1]
    coefs, solved = np.zeros((len(lambdas), p)), np.zeros(len(lambdas), bool)
    if p > MAX_COLUMNS:
        return coefs, solved
    G, g, doubt = X.T @ X, y @ X, rounding(1) * norm(y) * lengths(X)
    least = LEAST_RIDGE * G.trace() if safe_cholesky(G) is None else 0
    rows = np.flatnonzero(ratio * lambdas > least)
    l1, l2 = lambdas[rows, None], ratio * lambdas[rows, None]
    signs = guess_signs(G, g, l1, l2)
    for _ in range(4):
        beta = solve_with_signs(G, g, l1, l2, signs)
        c = (y - beta @ X.T) @ X - l2 * beta
        crossed = signs * beta < 0
        broken = abs(c - l1 * signs) > l1 * ((signs == 0) + SLACK) + doubt
        wrong = (crossed | broken).any(axis=1)
        coefs[rows], solved[rows] = beta + 0, ~wrong  # + 0 turns −0 into 0
        if not 0 < wrong.sum() < HOPELESS * len(wrong):
            break
        # Drop and admit, as the search would, but all in one move.
        signs = np.where(broken & (signs == 0), np.sign(c), signs * ~crossed)
        rows, l1, l2, signs = rows[wrong], l1[wrong], l2[wrong], signs[wrong]
    return coefs, solved


def guess_signs(G: Matrix, g: Vector, l1: Matrix, l2: Matrix) -> Matrix:
    """Alternate a few ridge steps with soft thresholding (the method ADMM)."""
    d, V = np.linalg.eigh(G)  # which serves every ridge step
    # Each ridge step is pulled towards the thresholded coefficients. Any pull
    # converges in the end. This one, which falls with λ, did so soonest.
    share = l1 / np.maximum(abs(g).max(), l1)
    pull = d[0] + l2 + 5 * d.mean() * share**0.75
    limit, gain = l1 / pull, pull / (d + l2 + pull)
    w = ridge = (g @ V) / (d + l2 + pull) @ V.T
    for _ in range(8 + len(G) // 6):
        cut = np.minimum(np.maximum(w, -limit), limit)
        sparse = w - cut
        beta = ridge + (((sparse - cut) @ V) * gain) @ V.T
        w = w + 1.6 * (beta - sparse)  # overshooting converges sooner
    return np.sign(w) * (abs(w) > limit)


def solve_with_signs(
    G: Matrix, g: Vector, l1: Matrix, l2: Matrix, signs: Matrix
) -> Matrix:
    """Solve (G_AA + l2·I)β_A = g_A − l1·s, where A and s differ by row."""
    active, p = abs(signs), len(G)
    beta = (g - l1 * signs) * active
    if p <= 16:  # one call is quickest, with zeros for the inactive columns
        systems = G * active[:, None] * active[..., None]
        systems.reshape(-1, p * p)[:, :: p + 1] += l2
        return np.linalg.solve(systems, beta[..., None])[..., 0].astype(float)
    for b, on, ridge in zip(beta, active, l2.ravel(), strict=True):
        if k := len(A := on.nonzero()[0]):
            system = G.take(A, axis=0).take(A, axis=1)
            system.ravel()[:: k + 1] += ridge
            b[A] = lapack.dposv(system.T, b[A], lower=1, overwrite_a=1)[1]
    return beta
