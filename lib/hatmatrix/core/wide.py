"""Describe the rows of very wide data without reading all its columns."""

from dataclasses import replace

import numpy as np

from hatmatrix.core.design import Design
from hatmatrix.core.linalg import left_singular
from hatmatrix.core.problem import Problem
from hatmatrix.core.shortcuts import is_very_wide, reflect
from hatmatrix.core.types import EPS, Matrix

ROTATION_RATIO = 8  # with fewer columns per row, rotating does not pay


def restore_rows(data: Design, U: Matrix) -> Matrix | None:
    """Turn U, from the SVD of ``data.problem()``, into U of the centred rows.

    If they are very wide and of full rank, one reflection made the problem
    from them, and it undoes itself. Otherwise return None.
    """
    (n, p), ones = data.X.shape, int(data.intercept)
    if not is_very_wide(n, ones + p + 1) or len(U) < n - ones:
        return None
    A = np.zeros((n, 1 + len(U)))
    A[:, 0], A[ones:, 1:] = 1 if ones else data.X[:, 0], U
    return reflect(A)[:, 1:]


def rotate(data: Design, problem: Problem) -> Design:
    """Replace X by its principal components, if that is quick and accurate.

    The rows keep their inner products. So ridge, PCR and PLS predict the same
    from any training set, unless they standardise it. The result is only for
    scoring them: its coding still names the old columns.
    """
    n, p = data.X.shape
    left = (
        left_singular(problem.essence(False)[0])
        if p > ROTATION_RATIO * n
        else None
    )
    if left is None or (U := restore_rows(data, left[0])) is None:
        return data
    d = left[1]
    return replace(
        data,
        X=U * d,
        shift=np.append(0 * d, data.shift[-1]),
        precision=np.append(0 * d + EPS, data.precision[-1]),
    )
