"""Project 1: whether the additive works."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

import hatmatrix as hm
from teach.keys import Student

HARVESTS = 2000


def analyse(student: Student, rng: Generator) -> Numbers:
    """Take the brief's steps in order."""
    X, y = student.known.drop(columns="crop"), student.known["crop"]
    alone, full = hm.ols(X[["additive"]], y), hm.ols(X, y)
    slopes = pd.DataFrame(
        {
            "alone": alone.table().loc["additive"],
            "adjusted": full.table().loc["additive"],
        }
    ).T

    soil = X.filter(like="soil").corr().abs() - np.eye(6)
    twins = sorted(soil.max().nlargest(2).index)
    pair = hm.f_test(hm.ols(X.drop(columns=twins), y), full)
    both = np.isin(full.table().index, twins)
    total, se = full.table()["coef"] @ both, np.sqrt(both @ full.cov @ both)
    half = stats.t.ppf(0.975, full.df_resid) * se

    # Each column left out lends the dose its coefficient times its own slope.
    columns = pd.get_dummies(X, drop_first=True, dtype=float)
    others = columns.drop(columns="additive")
    coef = pd.Series(hm.ols(columns, y).coef, columns.columns)
    lent = others.apply(lambda column: hm.ols(X["additive"], column).coef[0])
    term = dict.fromkeys(twins, "the pair")
    term |= dict.fromkeys(others.filter(like="variety"), "variety")
    split = (coef[others.columns] * lent).rename(term).groupby(level=0).sum()

    truth = slopes["coef"]["adjusted"]
    harvests = full.fitted + full.sigma * rng.normal(size=(HARVESTS, len(y)))
    new = student.blank
    intervals = {
        "mean": full.confidence_interval(new)[["fit", "lower", "upper"]],
        "crop": full.prediction_interval(new)[["lower", "upper"]],
    }
    return Numbers(
        slopes=slopes, table=full.table(), sigma=full.sigma, twins=twins,
        correlation=soil.max().max(), pair=pair, total=total, half=half,
        gap=slopes["coef"]["alone"] - truth, split=split,
        largest=split.drop(["the pair", "variety"]).abs().idxmax(),
        cover_alone=_coverage(columns[["additive"]], harvests, truth),
        cover_full=_coverage(columns, harvests, truth),
        intervals=pd.concat(intervals, axis=1),
    )  # fmt: skip


def _coverage(
    columns: pd.DataFrame, harvests: np.ndarray, truth: float
) -> float:
    """Find how often the interval for the additive covers, for all at once."""
    X = columns.assign(one=1.0).to_numpy()
    A, df = np.linalg.pinv(X), len(X) - X.shape[1]
    sigma = np.sqrt(np.sum((harvests - harvests @ A.T @ X.T) ** 2, axis=1) / df)
    weights = A[list(columns).index("additive")]
    half = stats.t.ppf(0.975, df) * sigma * np.linalg.norm(weights)
    return float(np.mean(abs(harvests @ weights - truth) <= half))
