"""Cheaper stand-ins for the R factor, of all the rows or of each training set.

A solver needs a small matrix F with FᵀF = AᵀA, where A = [1 X y], and with
zeros below its first entry, so that dropping the first row centres the rest.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby

import numpy as np
from scipy.linalg import lapack

from hatmatrix.core.linalg import condition, norm, r_factor, subtract_outer
from hatmatrix.core.problem import Design, Problem
from hatmatrix.core.rounding import MAX_SQUARED
from hatmatrix.core.types import Matrix, Vector

FEW_ENTRIES = 5000  # with no more than this, QR is as quick
BLOCK_ENTRIES = 200_000  # this many stay in the processor's cache


def is_wide(X: Matrix) -> bool:
    """Tell whether it pays to work with the rows in place of the columns."""
    return X.shape[1] > 3 * X.shape[0]


def quick_problem(data: Design) -> Problem:
    """Reduce all the rows by the cheapest route that is safe."""
    A, (n, p) = stand_in(data), data.X.shape
    is_mixed = data.intercept and n <= p  # the ones are not yet in one row
    return data.problem_from(reflect(A, A[:, 0]) if is_mixed else A)


def stand_in(rows: Design) -> Matrix:
    """Give few rows as they are, or else R, from inner products if safe."""
    n, p = rows.X.shape
    if n <= p + 2 or n * p <= FEW_ENTRIES:
        return r_factor(rows.stack(), overwrite=True) if n > p else rows.stack()
    blocks = rows.blocks(max(2 * p, BLOCK_ENTRIES // p))
    R = safe_cholesky(reduce(np.add, (A.T @ A for A in blocks)))
    return rows.triangle() if R is None else R


def merge(blocks: list[Matrix]) -> Matrix:
    """Factor the rows of all the blocks, of which square ones are triangles."""
    R, width = blocks[0], blocks[0].shape[1]
    if len(R) == width:  # so fold the others into it, passing over the zeros
        for is_square, run in groupby(blocks[1:], lambda B: len(B) == width):
            for B in run if is_square else [np.concatenate(list(run))]:
                R = lapack.dtpqrt(width * is_square, min(width, 16), R, B)[0]
        return R
    R = np.concatenate(blocks)
    if len(R) > width - 2:  # so X has more rows than columns
        return r_factor(R)
    reflect(R, R[:, 0])[1:, 0] = 0
    return R


def reflect(A: Matrix, x: Vector) -> Matrix:
    """Reflect A, in place, in the mirror that takes x to the first axis."""
    v = x.copy()
    if pivot := -np.copysign(norm(v), v[0]):
        v[0] -= pivot
        v /= norm(v)
        subtract_outer(A, 2 * v, v @ A)
    return A


def safe_cholesky(G: Matrix) -> Matrix | None:
    """Factor G = RᵀR, unless that magnifies G's rounding errors too much."""
    R, failed = lapack.dpotrf(G.T)
    return None if failed or condition(R) >= MAX_SQUARED else R


def training_factors(blocks: list[Matrix], rest: list) -> Iterator[Matrix]:
    """For each block in turn, factor all the others, and the rest."""
    if len(blocks) == 1:
        yield merge(rest)
        return
    # Each half shares one factor of the other, so K blocks take log K passes.
    if sum(map(len, rest)) > blocks[0].shape[1]:
        rest = [merge(rest)]
    left, right = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from training_factors(left, rest + right)
    yield from training_factors(right, rest + left)
