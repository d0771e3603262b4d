"""Cheaper stand-ins for the R factor, of all the rows or of each training set.

A solver needs a small matrix F with FᵀF = AᵀA, where A = [1 X y], and with
zeros below its first entry, so that dropping the first row centres the rest.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import takewhile

import numpy as np
from scipy.linalg import lapack

from hatmatrix.core.linalg import condition, norm, r_factor, subtract_outer
from hatmatrix.core.problem import Design, Problem
from hatmatrix.core.rounding import MAX_SQUARED
from hatmatrix.core.types import Matrix, Vector

FEW_ENTRIES = 5000  # with no more than this, QR is as quick
BLOCK_ENTRIES = 200_000  # this many stay in the processor's cache
FEW_FOLDS = 20  # adding up their inner products takes K² steps
FEW_ROWS = 200  # so few are quicker to carry along than to factor


def is_wide(X: Matrix) -> bool:
    """Tell whether it pays to work with the rows in place of the columns."""
    return X.shape[1] > 3 * len(X)


def quick_problem(data: Design) -> Problem:
    """Reduce all the rows by the cheapest route that is safe."""
    if len(data.X) > data.X.shape[1]:
        return data.problem_from(quick_triangle(data))
    A = data.stack()
    mirror = reflect(A) if data.intercept else np.zeros(len(A))
    return replace(data.problem_from(A), mirror=mirror)


def quick_triangle(rows: Design) -> Matrix:
    """Find the R factor of tall rows from their inner products, if safe."""
    n, p = rows.X.shape
    if n <= p + 2 or n * p <= FEW_ENTRIES:
        return r_factor(rows.stack(), overwrite=True)
    step = max(2 * p, BLOCK_ENTRIES // p)
    blocks = (rows.take(slice(i, i + step)).stack() for i in range(0, n, step))
    R = safe_cholesky(reduce(np.add, (A.T @ A for A in blocks)))
    return rows.triangle() if R is None else R


def merge(blocks: list[Matrix]) -> Matrix:
    """Factor the rows of all the blocks together."""
    A = np.concatenate(blocks)
    if len(A) <= A.shape[1] - 2:  # so X has no more rows than columns
        reflect(A)
        return A
    pays = len(A) > A.shape[1] and A.size > FEW_ENTRIES
    R = safe_cholesky(A.T @ A) if pays else None
    return r_factor(A) if R is None else R


def reflect(A: Matrix) -> Vector:
    """Take Householder's first step in place, and give the mirror's normal."""
    v = A[:, 0].copy()
    if pivot := -np.copysign(norm(v), v[0]):
        v[0] -= pivot
        v /= norm(v)
        subtract_outer(A, 2 * v, v @ A)
        A[0, 0], A[1:, 0] = pivot, 0
    return v


def safe_cholesky(G: Matrix) -> Matrix | None:
    """Factor G = RᵀR, unless that magnifies G's rounding errors too much."""
    R, failed = lapack.dpotrf(G.T)
    return None if failed or condition(R) >= MAX_SQUARED else R


def stand_in(rows: Design) -> Matrix:
    """Give a factor of a fold's rows, or those rows if they are few."""
    n, p = rows.X.shape
    return quick_triangle(rows) if n > 2 * p else rows.stack()


def training_factors(blocks: list[Matrix]) -> Iterable:
    """For each block in turn, factor all the others."""
    n, width = min(A.shape for A in blocks)
    if len(blocks) <= FEW_FOLDS and 2 * n > width and n * width > FEW_ENTRIES:
        G = [A.T @ A for A in blocks]  # only added, since differences cancel
        sums = (reduce(np.add, G[:k] + G[k + 1 :]) for k in range(len(G)))
        safe = [*takewhile(lambda R: R is not None, map(safe_cholesky, sums))]
        if len(safe) == len(G):
            return safe
        # Fewer rows would hardly be safer, so do not try Cholesky on them.
        return _by_halves(blocks, [], lambda parts: r_factor(np.vstack(parts)))
    return _by_halves(blocks, [], merge)


def _by_halves(blocks: list, rest: list, join: Callable) -> Iterator[Matrix]:
    """Let each half share a factor of the other: K blocks take log K passes."""
    if len(blocks) == 1:
        yield join(rest)
        return
    if sum(map(len, rest)) > max(2 * blocks[0].shape[1], FEW_ROWS):
        rest = [join(rest)]
    left, right = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from _by_halves(left, rest + right, join)
    yield from _by_halves(right, rest + left, join)
