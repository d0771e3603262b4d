"""Factor every training set, from one reading of the rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from hatmatrix.core.design import Design
from hatmatrix.core.linalg import r_factor
from hatmatrix.core.shortcuts import (
    is_worth_squaring,
    quick_compress,
    quick_factor,
    safe_cholesky,
    shift_and_compress,
    stack,
)
from hatmatrix.core.types import Indices, Matrix


def fold_blocks(data: Design, labels: Indices, by_qr: bool) -> list[Matrix]:
    """Stand in for each fold's shifted rows of [1 X y], with few rows."""
    order, ends = labels.argsort(kind="stable"), np.bincount(labels).cumsum()
    X, y, intercept, shift = data.X, data.y, data.intercept, data.shift
    bounds = list(pairwise([0, *ends.tolist()]))
    if max(end - start for start, end in bounds) <= 2 * X.shape[1]:
        A = stack(X[order], y[order], intercept, shift)  # too few to factor
        return [A[start:end] for start, end in bounds]
    reduce = shift_and_compress if by_qr else quick_compress
    folds = (order[start:end] for start, end in bounds)
    return [reduce(X[i], y[i], intercept, shift) for i in folds]


def merge(blocks: Sequence[Matrix], by_qr: bool) -> Matrix:
    """Factor the rows of all the blocks together."""
    A = np.concatenate(blocks)
    return r_factor(A) if by_qr else quick_factor(A)


def training_factors(blocks: list[Matrix], by_qr: bool) -> Iterator[Matrix]:
    """For each block in turn, give a factor of all the others."""
    shape = sum(map(len, blocks)), blocks[0].shape[1]
    if not by_qr and is_worth_squaring(*shape):
        A = np.concatenate(blocks)
        G = A.T @ A
        # With room to spare here, few training sets will need their own QR.
        if safe_cholesky(G, 2 * G.diagonal()) is not None:
            return _by_subtraction(blocks, G)
    return _by_halves(blocks, [], by_qr)


def _by_subtraction(blocks: list[Matrix], G: Matrix) -> Iterator[Matrix]:
    """Take each block's inner products from those of all the rows."""
    for k, A in enumerate(blocks):
        R = safe_cholesky(G - A.T @ A, G.diagonal())
        if R is None:
            R = merge(blocks[:k] + blocks[k + 1 :], by_qr=True)
        yield R


def _by_halves(
    blocks: list[Matrix], rest: list[Matrix], by_qr: bool
) -> Iterator[Matrix]:
    """Let each half of the blocks share one factor of the other half.

    K blocks then cost about log K passes over the rows, not K.
    """
    if len(blocks) == 1:
        yield merge(rest, by_qr)
        return
    if sum(map(len, rest)) > max(2 * blocks[0].shape[1], 200):
        rest = [merge(rest, by_qr)]
    half = len(blocks) // 2
    left, right = blocks[:half], blocks[half:]
    yield from _by_halves(left, rest + right, by_qr)
    yield from _by_halves(right, rest + left, by_qr)
