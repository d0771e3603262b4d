"""Leave-one-out errors for ridge regression, without refitting."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hatmatrix.core.design import Design, design
from hatmatrix.core.linalg import compress, lengths
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.core.wide import restore_rows
from hatmatrix.methods.ridge import ridge_path


def ridge_residuals(data: Design, path: Path, standardize: bool) -> Matrix:
    """Return eᵢ/(1 − hᵢ), with a row for each case and a column for each λ.

    Each of eᵢ and 1 − hᵢ is its least-squares value plus what shrinkage adds,
    so that neither is found as the difference of two nearly equal numbers.
    """
    problem, lambdas = path.training, path.grid
    spectrum = problem.spectrum(standardize)
    n, d, z = problem.n, spectrum.d, spectrum.y @ spectrum.U
    is_exact = len(d) + problem.intercept == n
    # If least squares fits exactly, λ cancels from the ratio, even at λ = 0.
    lost = (1 if is_exact else lambdas) / (d[:, None] ** 2 + lambdas)
    residuals = np.empty((n, len(lambdas)))
    for start, u in _left_vectors(data, problem, standardize):
        rows = slice(start, start + len(u))
        e, room = u @ (z[:, None] * lost), u**2 @ lost
        if not is_exact:
            y = data.y[rows] - data.shift[-1]
            e += (y - (problem.y_mean - data.shift[-1]) - u @ z)[:, None]
            room += 1 - problem.intercept / n - np.vecdot(u, u)[:, None]
            for i in np.flatnonzero(room.min(axis=1) < 1e-7).tolist():
                e[i] = _refit(data, start + i, lambdas, spectrum.scale)
                room[i] = 1
        np.divide(e, room, out=residuals[rows])
    return residuals


def _left_vectors(
    data: Design, problem: Problem, standardize: bool
) -> Iterator[tuple[int, Matrix]]:
    """Give U for the centred rows themselves, by blocks and their starts."""
    X, _, scale, U, d, Vt = problem.spectrum(standardize)
    if (whole := restore_rows(data, U)) is not None:
        yield 0, whole
        return
    W = ((U / d).T @ X if Vt is None else Vt).T / d / scale[:, None]
    centre = (problem.x_mean - data.shift[:-1]) @ W
    for start in range(0, problem.n, 1024):
        X = data.X[start : start + 1024] - data.shift[:-1]
        yield start, X @ W - centre


def _refit(data: Design, i: int, lambdas: Vector, scale: Vector) -> Vector:
    """Leave out a row whose leverage is too near 1 for the shortcut."""
    X, y = np.delete(data.centred.X, i, axis=0), np.delete(data.centred.y, i)
    problem = data.problem_from(compress(X, y, data.intercept), len(y))
    scaled = replace(problem, X=problem.X / scale, noise=problem.noise / scale)
    coefs = ridge_path(scaled, lambdas, standardize=False).coefs / scale
    return data.y[i] - problem.y_mean - coefs @ (data.X[i] - problem.x_mean)


def ridge_scores(
    X: Data,
    y: Data,
    lambdas: ArrayLike | None = None,
    *,
    standardize: bool = True,
    intercept: bool = True,
) -> pd.DataFrame:
    """Score ridge regression by leave-one-out and GCV, at the cost of one fit.

    The arguments are as for `ridge`. The columns' scales come from all the
    rows, where `cross_validate` would find them again without each row.

    Returns
    -------
    DataFrame
        For each λ: ``df``, not counting the intercept; ``loo``, the mean
        squared leave-one-out error; and ``gcv``, the same with every leverage
        replaced by their average, which is NaN if that is 1.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> X, y = men.loc[:, "lcavol":"pgg45"], men["lpsa"]
    >>> hm.ridge_scores(X, y, [100, 5, 0]).round(3)  # doctest: +ELLIPSIS
               df    loo    gcv
    lambda...
    100.0   3.228  0.636  0.630
    5.0     7.255  0.536  0.534
    0.0     8.000  0.541  0.539
    """
    data = design(X, y, intercept)
    if len(data.y) < 2:
        raise ValueError("X has one row, so none can be left out.")
    path = ridge_path(data.problem(), lambdas, standardize)
    n, errors = len(data.y), ridge_residuals(data, path, standardize)
    loo = lengths(errors) ** 2 / n
    left = n - intercept - path.df
    gcv = n * path.rss / np.where(left > 1e-9, left, np.nan) ** 2
    return pd.DataFrame({"df": path.df, "loo": loo, "gcv": gcv}, path.index)
