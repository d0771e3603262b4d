"""Turn a table into a matrix of floats, the same way every time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from hatmatrix.core.types import Data, Indices, Matrix, Vector
from hatmatrix.tables import columns, table as tables

SPARSE, MAX_DUMMIES = 1e6, 5e8  # entries: the first worth saving, and 4 GB


@dataclass(frozen=True, eq=False)
class Coding:
    """What a fit remembers of its table, so that it can read new rows."""

    terms: list[str]  # the columns of the user's table
    names: list[str]  # those of the matrix, where a term may have several
    owners: Indices  # the position of the term that each belongs to
    precision: Vector  # the relative rounding error of each
    levels: dict[str, columns.Levels]  # the first may have no dummy
    by_name: bool = True
    by_position: bool = True  # whether new rows may come without names
    among: list[str] | None = None  # all the columns, if only some are terms

    @property
    def labels(self) -> list[str]:
        """The names, after one for the constant term that no column has."""
        constant = "intercept"
        while constant in self.names:
            constant = f"({constant})"
        return [constant, *self.names]

    def columns_of(self, terms: set[int]) -> Indices:
        """Return the columns that stand for the terms at these positions."""
        return np.flatnonzero(np.isin(self.owners, list(terms)))

    def containing(self, term: int) -> set[int]:
        """Find the interactions that a term is part of."""
        return set()

    def restrict(self, terms: set[int]) -> "Coding":
        """Keep some terms. An unnamed table must still have every column."""
        J, kept = self.columns_of(terms), [self.terms[t] for t in sorted(terms)]
        names, among = [self.names[j] for j in J], self.among or self.terms
        owners = np.searchsorted(sorted(terms), self.owners[J])
        levels = {t: self.levels[t] for t in kept if t in self.levels}
        new = replace(self, terms=kept, names=names, levels=levels, among=among)
        return replace(new, owners=owners, precision=self.precision[J])

    def encode(self, table: tables.Table, dtypes: set[Any]) -> Matrix:
        """Code a table of these types, whose columns are the terms in order."""
        if not self.levels and all(map(tables.is_plain, dtypes)):
            return np.asarray(getattr(table, "values", table), np.float64)
        # Each term has one entry in each row, so list its value and its place.
        n, p, T = len(table), len(self.names), len(self.terms)
        starts = self.owners.searchsorted(range(T + 1)).astype(np.int32)
        values, places = np.empty((n, T)), np.tile(starts[:-1], (n, 1))
        for t, (_, column) in enumerate(pd.DataFrame(table).items()):
            if (levels := self.levels.get(term := self.terms[t])) is not None:
                first = len(levels) - (starts[t + 1] - starts[t])
                j = columns.read_categories(term, column, levels) - first
                values[:, t], places[:, t] = j >= 0, starts[t] + j * (j > 0)
            else:
                values[:, t] = columns.read_numbers(term, column)
        ends = T * np.arange(n + 1, dtype=np.int32)
        X = csr_array((values.ravel(), places.ravel(), ends), (n, p))
        return X if n * (p - 2 * T) > SPARSE else X.toarray()

    def require_room(self, n: int) -> None:
        """Refuse to write out so many rows of a huge category's dummies."""
        for term, levels in self.levels.items():
            if n * len(levels) > MAX_DUMMIES:
                fault = f"The dummies of {term!r}, with {len(levels):,} levels,"
                advice = "Pool levels, or cut rows."
                raise ValueError(f"{fault} need over 4 GB. {advice}")

    def dense(self, X: Any) -> Matrix:
        """Write out the zeros of coded rows, if they are sparse."""
        self.require_room(X.shape[0])
        return X.toarray() if issparse(X) else X

    def encode_new(self, X: Data) -> Matrix:
        """Code new rows, finding the columns by name where there are names."""
        given, X = self.among or self.terms, tables.to_pandas(X)
        if isinstance(X, pd.Series) and X.index.isin(given).any():
            X = X.to_frame().T.infer_objects()  # one row
        X = X if self.by_position else tables.named(X)
        table = tables.as_table(X, flat_is_row=len(given) > 1)
        if self.by_name and tables.is_named(X):
            table = tables.select(pd.DataFrame(table), self.terms)
        elif (p := table.shape[1]) != len(given):
            fitted = f"was fitted to {len(given)}: {columns.listing(given)}"
            raise ValueError(f"X has {p} column(s), but the model {fitted}.")
        elif len(given) > len(self.terms):
            J = np.flatnonzero(np.isin(given, self.terms))
            table = table.take(J, axis=1)
        rows = self.encode(table, set(tables.dtypes_of(table)))
        columns.require_complete(rows, self.names)
        return rows


def learn_coding(X: Data, intercept: bool) -> tuple[Coding, Matrix]:
    """Decide how to code a training table, and code it. NaN is let through."""
    table, named = tables.as_table(X := tables.to_pandas(X)), tables.is_named(X)
    if len(table) == 0:
        raise ValueError("X has no rows. Check the filter that selected them.")
    p, dtypes = table.shape[1], tables.dtypes_of(table)
    if isinstance(table, pd.DataFrame) and named:
        tables.require_distinct(terms := list(map(str, table.columns.tolist())))
    else:
        terms = [f"x{j}" for j in range(1, p + 1)]
    known = {dtype: columns.precision(dtype) for dtype in set(dtypes)}
    precision = np.fromiter(map(known.get, dtypes), np.float64, p)
    names, owners, found = terms, np.arange(p), dict[str, columns.Levels]()
    if isinstance(table, pd.DataFrame) and not all(map(tables.is_plain, known)):
        groups = []
        for term, (_, column) in zip(terms, table.items(), strict=True):
            groups.append([term])
            if (levels := columns.levels_of(term, column)) is not None:
                # A full set of dummies sums to one, so it can stand in for the
                # intercept once, and only once.
                first = (intercept or bool(found)) and len(levels) > 1
                found[term] = levels
                groups[-1] = [f"{term}[{level}]" for level in levels[first:]]
        tables.require_distinct(names := [n for group in groups for n in group])
        owners = owners.repeat([len(group) for group in groups])
    coding = Coding(terms, names, owners, precision[owners], found, named)
    return coding, coding.encode(table, set(known))
