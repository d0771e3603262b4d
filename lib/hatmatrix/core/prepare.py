"""Sort a table into rows to fit and to predict, and forecast new rows."""

import re
from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from hatmatrix.core.report import Report
from hatmatrix.core.types import Data
from hatmatrix.tables import columns
from hatmatrix.tables.columns import absent, as_text
from hatmatrix.tables.files import is_gap, settle
from hatmatrix.tables.table import as_table, require_distinct

MISSING = "(missing)"
MIN_ROWS = 12  # enough to hold some out, and cross-validate twice on the rest
ID = r"(?i:(.*[\W_])?(id|no|number)|index|order|unnamed.*)|(.*[a-z]|P)I[Dd]"
TOTAL = 1e-3  # the share by which a total of rounded figures may miss their sum
Rules = dict[str, list[str] | float]  # a column's levels, or what fills a gap


class Prepared(Report):
    """The result of `prepare`. Every row keeps its label in the table."""

    X: pd.DataFrame  #: The predictors of the rows that can be fitted.
    y: pd.Series  #: Their responses.
    X_new: pd.DataFrame  #: The rows that lack only the response.
    fate: pd.Series  #: What became of each row.
    aside: dict[str, str]  #: The columns that were set aside, and why.
    table: pd.DataFrame  #: The whole table.
    rules: Rules
    units: dict[str, str]  # of the numbers that were written with one

    def recode(self, new: Data) -> pd.DataFrame:
        """Give new rows the columns of X, with NaN for an unusable cell."""
        return _recode(_headed(new), self.rules, self.units)[0][self.X.columns]

    def forecast(self, model: Any, new: Data | None = None) -> pd.DataFrame:
        """Put a ``prediction`` or a ``reason`` beside each row's identifiers.

        The rows are ``new``, or else those of the table that have no response.
        """
        blank = self.table[self.y.name].isna()
        rows = self.table[blank] if new is None else _headed(new)
        X, reason = _recode(rows, self.rules, self.units)
        prediction = np.full(len(X), np.nan)
        if (ready := reason == "").any():
            found = _predictions(model, X.loc[ready, self.X.columns])
            prediction[ready], reason[ready] = zip(*found, strict=True)
        rest = rows.drop(columns=list(self.rules)).dropna(axis=1, how="all")
        added = {"prediction": prediction, "reason": reason}
        kept = rows if rest.empty else rest
        return kept.rename(columns={n: f"{n}_" for n in added}).assign(**added)

    def _report(self) -> tuple[str, pd.DataFrame]:
        labels, fates = self.fate.index.to_series(), self.fate.to_numpy()
        rows = labels.groupby(fates, sort=False)
        table = pd.DataFrame({"rows": rows.size(), "first row": rows.first()})
        lines = [f"{len(self.fate)} rows read, {len(self.y)} to fit"]
        lines += [f"Set aside {n!r}: {why}" for n, why in self.aside.items()]
        return "\n".join(lines), table


def prepare(
    table: Data,
    response: str,
    predictors: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    categories: Sequence[str] = (),
    fill: bool = False,
) -> Prepared:
    """Ready a table to predict ``response``, accounting for rows and columns.

    Text becomes a declared category, so that any split of the rows can be
    fitted. Its reference is its commonest level, unless it declares another,
    and a blank is the level "(missing)". One ValueError names every problem.

    By default the ``predictors`` are all the other columns, less identifiers,
    dates, empty or constant ones, and any in ``ignore``. Those listed in
    ``categories`` are categories despite their looks. ``fill=True`` keeps rows
    that lack a numeric predictor: the gap gets the median of the rows to fit,
    and a 1 in the column "name (missing)".

    >>> hm.prepare(hm.datasets.households(), "spend").X.shape
    (801, 7)
    """
    table, response = _headed(table), as_text(response)
    wanted = list(table.columns) if predictors is None else predictors
    problems = absent(table, [response], "response")
    problems += absent(table, wanted, "predictors")
    problems += absent(table, ignore, "ignore")
    problems += absent(table, categories, "categories")
    if response not in table:
        raise ValueError("\n".join(problems))
    usable = set(table.columns) - {response, *map(as_text, ignore)}
    names = [n for n in dict.fromkeys(map(as_text, wanted)) if n in usable]
    declared = set(map(as_text, categories))
    undeclared = [name for name in names if name not in declared]
    settled, doubts = settle(table[[response, *undeclared]])
    y, aside = settled[response], {}
    for name in settled.columns:
        column, doubt = settled[name], doubts.get(name)
        # Dates are set aside however they are read, so a doubt does not matter.
        is_known = doubt is None or column.dtype.kind == "M"
        is_optional = predictors is None and name != response
        if is_known and is_optional and (why := _useless(column, y, fill)):
            aside[name] = why
        elif fault := doubt or _fault(column, name == response):
            problems.append(fault)
    if not (names := [name for name in names if name not in aside]):
        problems.append(f"No column is left as a predictor. Set aside: {aside}")
    if problems:
        raise ValueError("\n".join(problems))
    table = pd.DataFrame({**table, **settled.drop(columns=list(doubts))})
    table.attrs, units = settled.attrs, settled.attrs["units"]
    rules = _learn(table.loc[y.notna(), names], declared, fill)
    rows = _sort_rows(table, y, rules, units)
    return Prepared(*rows, aside, table, rules, units)


def _sort_rows(
    table: pd.DataFrame, y: pd.Series, rules: Rules, units: dict
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """Return X and y to fit, the rows to predict, and every row's fate."""
    X, reason = _recode(table, rules, units)
    fit, new = y.notna() & (reason == ""), y.isna() & (reason == "")
    empty = table[[y.name, *rules]].isna().all(axis=1)
    fate = pd.Series("left out: " + reason, table.index).mask(fit, "to fit")
    fate[new], fate[empty] = "to predict: no response", "left out: empty"
    if fit.sum() < MIN_ROWS:
        counts = "; ".join(f"{k} {v}" for v, k in fate.value_counts().items())
        rule = f"At least {MIN_ROWS} rows must be complete"
        advice = "Add rows, set fill=True, or ignore columns with gaps."
        raise ValueError(f"{rule}, but the table has {counts}. {advice}")
    X = X.loc[:, X.columns.isin(rules) | X[fit].ne(0).any()]  # idle indicators
    return X[fit], y[fit].astype(float), X[new & ~empty], fate


def _predictions(model: Any, X: pd.DataFrame) -> list[tuple[float, str]]:
    """Give each row a prediction or a reason, halving to find any at fault."""
    try:
        values = np.ravel(model.predict(X) if hasattr(model, "predict") else [])
    except ValueError as error:
        if (half := len(X) // 2) == 0:
            return [(np.nan, str(error).partition(" in 1 row")[0])]
        return _predictions(model, X[:half]) + _predictions(model, X[half:])
    if len(values) != len(X):
        raise ValueError("Pass one model, such as path[i] or cv.best.")
    return [(value, "") for value in values]


def _headed(table: Data) -> pd.DataFrame:
    if isinstance(table, str | PathLike):
        raise TypeError("Read the file first, by hm.read_table or pd.read_csv.")
    table = pd.DataFrame(as_table(table, "table")).rename(columns=as_text)
    require_distinct(list(table.columns))
    return table


def _useless(column: pd.Series, y: pd.Series, fill: bool) -> str | None:
    """Say why a column plainly cannot predict y, if it cannot."""
    name, number = str(column.name), column.dtype.kind in "iuf"
    distinct, count = column.nunique(), column.count()
    whole = column.astype(float).mod(1).eq(0).sum() if number else None
    loose = not number and (column.dtype != "category" or distinct > count / 2)
    gaps_count = fill or not number  # as a level, or through their indicator
    signs = {
        "dates or times": column.dtype.kind in "mM",
        "no values": count == 0,
        "an identifier": distinct == count == whole and re.fullmatch(ID, name),
        "too many labels": loose and columns.too_many(distinct, count),
        "a copy of the response": column.equals(y),
        "never varies": column[y.notna()].nunique(not gaps_count) < 2,
    }
    return next((why for why, holds in signs.items() if holds), None)


def _fault(column: pd.Series, is_y: bool) -> str | None:
    """Say what stops a settled column from being used, if anything does."""
    name, column = str(column.name), column.dropna()
    try:
        if not is_y and columns.levels_of(name, column, "add it to categories"):
            return None
        values = columns.read_numbers(name, column)
    except (TypeError, ValueError) as error:
        return str(error)
    if len(rows := column.index[np.isinf(values)]):
        return f"{name!r} is infinite in row {rows[0]}. Correct the value."
    if column.empty or (is_y and column.nunique() == 1):
        return f"{name!r} {'never varies' if len(column) else 'has no values'}."
    is_total = is_y and np.isclose(values[-1], values[:-1].sum(), TOTAL, 0)
    if is_total and abs(values).argmax() == len(values) - 1:
        return f"In row {column.index[-1]}, {name!r} is a total. Drop the row."
    return None


def _learn(rows: pd.DataFrame, declared: set[str], fill: bool) -> Rules:
    """Learn each predictor's rule from the rows that have a response."""
    rules: Rules = {}
    for name in set(rows.columns) - declared:
        # TRUE or FALSE with a blank is a category, like Yes or No.
        if rows[name].dtype.kind in ("iuf" if rows[name].hasnans else "biuf"):
            rules[name] = rows[name].astype(float).median() if fill else np.nan
    rows = rows if fill else rows.dropna(subset=list(rules))
    for name in set(rows.columns) - set(rules):
        count = _labels(rows[name]).value_counts()
        found = sorted(count.index, key=lambda v: (-count[v], v.casefold()))
        first = map(as_text, getattr(rows[name].dtype, "categories", []))
        rules[name] = [v for v in dict.fromkeys([*first, *found]) if v in count]
    return {name: rules[name] for name in rows.columns}


def _recode(table: pd.DataFrame, rules: Rules, units: dict) -> tuple[Any, Any]:
    """Return the predictors, and why each row is unusable, or ""."""
    if problems := absent(table, rules, "The model"):
        raise ValueError(problems[0])
    X, reason = dict[str, Any](), np.full(len(table), "", object)
    numeric = [name for name in rules if isinstance(rules[name], float)]
    read = settle(table[numeric], kind="numbers")[0]
    for name, unit in read.attrs["units"].items():
        if name in numeric and units.get(name, unit) != unit:
            raise ValueError(f"{name!r} was in {units[name]}, not {unit}.")
    for name, rule in rules.items():
        if isinstance(rule, list):
            text = _labels(table[name])
            X[name] = text.astype("category").cat.set_categories(rule)
            bad = X[name].isna() & (reason == "")
            reason[bad] = f"no row to fit has {name!r} = " + text[bad]
        else:
            values = pd.to_numeric(read[name].astype(object), errors="coerce")
            gap = table[name].isna().to_numpy(copy=True)
            unread = values.isna() & ~gap
            gap[unread] = [is_gap(cell) for cell in table[name][unread]]
            X[name] = values.astype(float).mask(gap, rule)
            X.setdefault(f"{name} {MISSING}", gap.astype(float))
            bad = ~np.isfinite(X[name]) & (reason == "")
            reason[bad] = f"no number in {name!r}"
    return pd.DataFrame(X, table.index), reason


def _labels(column: pd.Series) -> pd.Series:
    text = column.astype("category").map(as_text, "ignore").astype(object)
    return text.mask(text.isna() | text.eq(""), MISSING)
