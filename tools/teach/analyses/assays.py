"""Project 3: more columns than rows."""

from collections.abc import Callable
from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.random import Generator

import hatmatrix as hm
from hatmatrix.core.types import Matrix, Vector
from teach.keys import Student
from teach.scores import score

KEPT, SHUFFLES, RESAMPLES, INNER = 20, 20, 50, 5
Rule = Callable[[Matrix, Vector, Matrix], Vector]  # fit to X and y, and predict


def _top(X: Matrix, y: Vector) -> np.ndarray:
    return np.argsort(-abs((y - y.mean()) @ X) / X.std(axis=0))[:KEPT]


def _colleague(X: Matrix, y: Vector, new: Matrix) -> Vector:
    top = _top(X, y)
    return hm.ols(X[:, top], y).predict(new[:, top])


def _tuned(method: Callable, **options: int) -> Rule:
    def rule(X: Matrix, y: Vector, new: Matrix) -> Vector:
        cv = hm.cross_validate(method, X, y, folds=INNER, **options)
        return cv.best.predict(new)

    return rule


RULES: dict[str, Rule] = {
    "mean": lambda X, y, new: np.full(len(new), y.mean()),
    "colleague": _colleague,
    "forward": _tuned(hm.forward, max_size=30),
    "ridge": _tuned(hm.ridge),
    "lasso": _tuned(hm.lasso),
}


def _misses(rule: Rule, X: Matrix, y: Vector) -> Vector:
    """Give each row's squared error, with the whole rule run in ten folds."""
    squares = np.empty(len(y))
    for out in hm.fold_labels(len(y), 10) == np.arange(10)[:, None]:
        squares[out] = (y[out] - rule(X[~out], y[~out], X[out])) ** 2
    return squares


def _leak(X: Matrix, y: Vector) -> list[float]:
    leaky = hm.cross_validate(hm.ols, X[:, _top(X, y)], y).mean[0]
    return [leaky, _misses(_colleague, X, y).mean()]


def analyse(student: Student, rng: Generator) -> Numbers:
    """Take the brief's steps in order."""
    assays = student.known.drop(columns="potency")
    X, y = assays.to_numpy(), student.known["potency"].to_numpy()
    shuffled = [_leak(X, rng.permutation(y)) for _ in range(SHUFFLES)]
    leaks = {"real": _leak(X, y), "shuffled": np.mean(shuffled, axis=0)}

    misses = pd.DataFrame({name: _misses(r, X, y) for name, r in RULES.items()})
    best = str(misses.mean().idxmin())
    gaps = misses.sub(misses[best], axis=0)
    contest = {"error": misses.mean(), "gap": gaps.mean(), "se": gaps.sem()}
    new = student.blank[assays.columns].to_numpy()
    forecasts = {
        name: score(student, pd.DataFrame({"prediction": rule(X, y, new)}))
        for name, rule in RULES.items()
    }

    largest = hm.lasso(X, y).grid[0]
    coef = pd.Series(hm.lasso(X, y, largest / 5).coefs[0], assays.columns)

    kept = []
    for rows in rng.integers(len(y), size=(RESAMPLES, len(y))):
        folds = hm.fold_labels(len(y), INNER)[rows]  # copies stay together
        cv = hm.cross_validate(hm.lasso, X[rows], y[rows], folds=folds)
        kept.append(cv.best.coef != 0)
    shares = pd.Series(np.mean(kept, axis=0), assays.columns)
    return Numbers(
        leaks=pd.DataFrame(leaks, ["leaky", "honest"]).T, variance=y.var(),
        contest=pd.DataFrame(contest),
        best=best, forecasts=pd.DataFrame(forecasts).T, largest=largest,
        count=np.count_nonzero(coef), top=coef[coef.abs().nlargest(5).index],
        shares=shares.nlargest(10), size=shares.sum(),
    )  # fmt: skip
