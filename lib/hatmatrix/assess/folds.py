"""Split rows into folds, and fit a method to every training set."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from hatmatrix.core.arguments import read_count
from hatmatrix.core.model import Model, Path
from hatmatrix.core.problem import Design, design
from hatmatrix.core.types import Data, Indices, Labels, Matrix, Values, Vector
from hatmatrix.fast import factors
from hatmatrix.tables import table as tables


def fold_labels(n: int, folds: int | Values = 10, seed: int = 0) -> Indices:
    """Give each of n rows the number of its fold, counted from 0.

    A count of ``folds`` deals the rows, shuffled by ``seed``, into nearly equal
    parts. Given a label for each row, rows that share a label stay together.

    >>> hm.fold_labels(4, ["b", "a", "b", "c"]).tolist()
    [1, 0, 1, 2]
    """
    n = read_count(n, "n")
    if np.ndim(folds):
        return tables.read_groups(folds, None, n, "folds")
    count = read_count(folds, "folds", least=2)
    if count > n:
        fault = f"folds is {count}, but there are only {n} row(s)"
        raise ValueError(f"{fault}. Use fewer folds.")
    rng = np.random.default_rng(read_count(seed, "seed"))
    return rng.permutation(n) % count


class Splits(NamedTuple):
    """The rows that each fold is tested on, and those that it is fitted to."""

    labels: Indices  # each row's last fold, or −1 if it is never held out
    sizes: Vector  # the weight of each fold's held-out rows
    pairs: list[tuple[Indices, Indices]]  # empty if the labels say it all

    def tests(self) -> list[Indices]:
        """List each fold's held-out rows."""
        if self.pairs:
            return [test for _, test in self.pairs]
        ends = np.bincount(self.labels).cumsum()[:-1]
        return np.split(self.labels.argsort(kind="stable"), ends)

    def training(self, k: int) -> Indices:
        """List the rows that fold k is fitted to."""
        return self.pairs[k][0] if self.pairs else np.where(self.labels != k)[0]


def read_splits(
    folds: Any, seed: int, y: Vector, w: Vector, index: Labels
) -> Splits:
    """Read a count, labels, a splitter, or (training, test) pairs of rows."""
    n, rows = len(y), np.arange(len(y))
    if hasattr(folds, "get_n_splits"):
        if "Group" in type(folds).__name__:
            raise ValueError("To keep groups whole, make folds their labels.")
        folds = folds.split(y[:, None], y)
    folds = list(folds) if isinstance(folds, Iterator) else folds
    if isinstance(folds, list) and folds and is_list_like(folds[0]):
        pairs = [(rows[train], rows[test]) for train, test in folds]
        labels: Indices = np.full(n, -1)
        sizes: Vector = np.zeros(len(pairs))
        for k, (train, test) in enumerate(pairs):
            labels[test], sizes[k] = k, w[test].sum()
            if not (w[train].any() and len(test)) or np.isin(test, train).any():
                raise ValueError(f"folds[{k}] has an empty or a shared part.")
    else:
        labels = fold_labels(n, folds, seed)
        tables.require_same_rows(index, n, folds, n, "folds")
        pairs, sizes = [], np.bincount(labels, w).astype(np.float64)
    if np.count_nonzero(sizes) < 2:
        raise ValueError("folds must hold out weighted rows at least twice.")
    return Splits(labels, sizes, pairs)


class ByFactors:
    """Give a solver a small factor of each training set, and not its rows."""

    def __init__(
        self, solve: Callable, data: Design, splits: Splits, unscaled: bool
    ) -> None:
        self.solve, self.data, self.splits = solve, data, splits
        is_loo = len(splits.sizes) == len(data.y) and not splits.pairs
        self.may_skip = unscaled and is_loo  # if the path knows its residuals
        if self.may_skip:  # any n labels make the same folds, so number them
            self.splits = Splits(np.arange(len(data.y)), data.w, [])
        if self.may_skip or splits.pairs or factors.is_wide(data.X):
            problem = factors.quick_problem(data)
        else:
            problem = data.problem_from(factors.merge(self._blocks))
        self.whole = partial(solve, problem)

    @cached_property
    def _blocks(self) -> list[Matrix]:
        folds = map(self.data.take, self.splits.tests())
        return [factors.stand_in(rows) for rows in folds]

    def folds(self, options: dict[str, Any]) -> Iterator[tuple[Vector, Vector]]:
        """Yield each fold's grid, and its models' RSS on the held-out rows."""
        data, pairs, blocks = self.data, self.splits.pairs, self._blocks
        shared = factors.training_factors(blocks, [])
        for k, block in enumerate(blocks):
            rows = self.splits.training(k)
            if pairs:
                problem = factors.quick_problem(data.take(rows))
            else:
                problem = data.problem_from(next(shared), rows)
            fold = as_path(self.solve(problem, **options))
            if data.intercept:  # centre the held-out rows by the training means
                means = np.append(problem.x_mean, problem.y_mean) - data.shift
                block = block[:, 1:] - block[:, :1] * means
            e = block[:, -1] - fold.coefs @ block[:, :-1].T
            if fold.predictor:  # which is not linear, so it needs the rows
                test = self.splits.tests()[k]
                misses = data.y[test] - fold.predictor(data.X[test])
                e = (np.sqrt(data.w[test]) * misses)[None]
            yield fold.grid, np.vecdot(e, e)


class ByRefitting:
    """Hand each training set's rows to a function that we cannot see inside."""

    def __init__(
        self, method: Callable, X: Data, y: Data, w: Any, folds: Any, seed: int
    ) -> None:
        self.method, self.formula = method, X if isinstance(X, str) else None
        given = y if self.formula else X
        table, index = tables.as_table(given), tables.index_of(given)
        response = design(X, y).y if self.formula else y
        self.y = tables.read_column(response, "y")[0]
        tables.require_same_rows(index, len(table), y, len(self.y), "y")
        self.w = tables.read_weights(w, given, index, len(table))
        self.splits = read_splits(folds, seed, self.y, self.w, index)
        if isinstance(table, pd.DataFrame):
            table = _declare_rare(table, self.splits)
        self.X_rows = table.iloc if isinstance(table, pd.DataFrame) else table
        self.y_rows = y.iloc if isinstance(y, pd.Series) else self.y
        self.whole = partial(self._fit, slice(None))
        self.is_weighted = w is not None

    def _fit(self, rows: Any, /, **options: Any) -> Any:
        if self.is_weighted:
            options["weights"] = self.w[rows]
        if self.formula:
            return self.method(self.formula, self.X_rows[rows], **options)
        return self.method(self.X_rows[rows], self.y_rows[rows], **options)

    def folds(self, options: dict[str, Any]) -> Iterator[tuple[Vector, Vector]]:
        """Yield each fold's grid, and its models' RSS on the held-out rows."""
        for k, test in enumerate(self.splits.tests()):
            fold = self._fit(self.splits.training(k), **options)
            guesses = fold.predict(self.X_rows[test]).reshape(len(test), -1)
            e = self.y[test, None] - guesses
            yield as_path(fold).grid, self.w[test] @ e**2


def _declare_rare(table: pd.DataFrame, splits: Splits) -> pd.DataFrame:
    """Declare the levels of text that some training set has only in part."""
    text = table.select_dtypes(["object", "string"])
    for k in range(len(splits.sizes) if text.size else 0):
        seen = text.iloc[splits.training(k)].nunique()
        rare = text.columns[seen < text.nunique()]
        table = table.astype(dict.fromkeys(rare, "category"))
    return table


def as_path(result: object) -> Path:
    """Treat a single model as a path of one row."""
    if isinstance(result, Path):
        return result
    if not isinstance(result, Model):
        kind = type(result).__name__
        raise TypeError(f"method must return a path or model, not a {kind}.")
    rows = np.arange(1), result.coef[None], np.array([result.intercept])
    return Path("one fit", "model", *rows, result.coding)
