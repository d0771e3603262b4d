"""Code a table by a formula, through formulaic.

It sees a stand-in for each heading, so no heading can be mistaken for code.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, ModelSpec, errors
from formulaic.transforms import basis_spline, stateful_transform
from formulaic.transforms.contrasts import TreatmentContrasts
from pandas.api.types import infer_dtype
from scipy.sparse import csr_array, issparse

from hatmatrix.core.linalg import lengths
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import EPS, Data, Matrix
from hatmatrix.tables import columns, table as tables
from hatmatrix.tables.coding import SPARSE, Coding, learn_coding

STAND_IN = r"column__\d+__"
# These calls on a column give each row a value of its own, so need no test.
BY_ROW = r"(?<![\w.])(np\.)?(C|I|bs|poly|log\d*|exp|sqrt)\((?=[^)]*column__)"
ADVICE = "Write np.sqrt(x), I(x**2), C(code), poly(x, 2), bs(x, df=4) or `a b`."
# A spline's end pieces carry on, so that any new row can be predicted.
SPLINE = partial(basis_spline, extrapolation="extend")
CONTEXT = {"bs": stateful_transform(SPLINE)}


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaCoding(Coding):
    """A coding whose terms are those of a formula, with their transforms."""

    spec: ModelSpec
    headings: dict[str, str]  # by their stand-ins
    categories: dict[str, columns.Levels | None]  # likewise

    def containing(self, term: int) -> set[int]:
        """Find the interactions that a term is part of."""
        factors = [set(t.factors) for t in self.spec.terms]
        return {t for t, whole in enumerate(factors) if factors[term] < whole}

    def restrict(self, terms: set[int]) -> Coding:
        """Keep some terms, coded as they were among all."""
        kept: Any = super().restrict(terms)
        spec = self.spec.subset([self.spec.terms[t] for t in sorted(terms)])
        return replace(kept, spec=spec)

    def encode_new(self, X: Any) -> Matrix:
        """Code new rows, which need only the columns that the terms name."""
        if isinstance(X, pd.Series) and X.name not in self.headings.values():
            X = X.to_dict()  # one row
        used = {v: self.headings[v] for v in self.spec.required_variables}
        table = _read(tables.named(X), used, self.categories)
        with _explained(" + ".join(self.terms), self.headings):
            rows = _floats(self.spec.get_model_matrix(table, CONTEXT))
        columns.require_complete(rows, self.names)
        return rows


def learn_formula(
    text: str, data: Data, intercept: bool, weights: object
) -> tuple[Coding, Matrix, pd.Series, bool]:
    """Give the coding, X, y, and whether the formula keeps the intercept."""
    table = data = tables.named(data)
    headings = {f"column__{j}__": str(name) for j, name in enumerate(table)}
    spare = weights if isinstance(weights, str) else None  # not a part of "."
    with _explained(text, headings):
        formula = _parse(text if intercept else f"{text} - 1", headings, spare)
        bare = [headings.get(str(t), "") for t in formula.rhs if t.degree]
        ones, is_bare = len(bare) < len(formula.rhs), bare and all(bare)
        if is_bare:  # so the plain coding, which is quicker, will do
            formula = Formula(lhs=formula.lhs, rhs=[])
        factors = [str(f) for t in formula.rhs for f in t.factors]
        code = " ".join([str(formula.lhs), *factors])
        used = {v: headings[v] for v in re.findall(STAND_IN, code)}
        table = tables.select(table, list(used.values()))  # refuses repeats
        given = zip(used, table.items(), strict=True)
        found = {v: _levels(c, v, factors, code) for v, (_, c) in given}
        by_row = not re.search(r"\w\(", re.sub(BY_ROW, "", code))
        output = "numpy" if by_row else "pandas"  # slow, but takes lone numbers
        if len(table) * sum(len(v or ()) for v in found.values()) > SPARSE:
            output = "sparse"
        whole = ModelSpec.from_spec(formula, na_action="ignore", output=output)
        y, X = whole.get_model_matrix(_read(table, used, found), CONTEXT)
    if y.model_spec.factor_contrasts or y.shape[1] != 1:
        raise TypeError(f"The response of {text!r} must be one number a row.")
    name = _restored(y.model_spec.column_names[0], used)
    y = pd.Series(_floats(y) @ np.ones(1), table.index, name=name)
    if is_bare:
        plain, X = learn_coding(tables.select(data, bare), ones)
        return replace(plain, by_position=False), X, y, ones
    spec = X.model_spec.subset([t for t in formula.rhs if t.degree])
    terms = [_restored(str(term), headings) for term in spec.terms]
    known = dict(zip(used, map(columns.precision, table.dtypes), strict=True))
    owners, rounding, levels = [], [], {}
    for t, (term, span) in enumerate(spec.term_indices.items()):
        sizes = [known[v] for v in re.findall(STAND_IN, str(term))]
        owners += [t] * len(span)
        rounding += [max(sizes, default=EPS)] * len(span)
        state = spec.factor_contrasts.get(str(term))  # if it is one factor
        if state and state.contrasts == TreatmentContrasts():
            levels[terms[t]] = state.levels
    names = [_restored(name, headings) for name in spec.column_names]
    parts = terms, names, np.array(owners, np.intp), np.array(rounding), levels
    coding = FormulaCoding(*parts, spec=spec, headings=used, categories=found)
    matrix = _floats(X)[:, int(ones) :]
    if not by_row and np.isfinite(matrix.sum()):
        _require_row_by_row(coding, table, matrix)
    return coding, matrix, y, ones


def _floats(X: Any) -> Matrix:
    return csr_array(1.0 * X) if issparse(X) else np.asfortranarray(X, float)


def _parse(text: str, headings: dict[str, str], spare: str | None) -> Formula:
    """Parse a formula, with stand-ins for the headings that it names."""
    swap = {name: v for v, name in headings.items()}
    plain = [n for n in swap if re.fullmatch(r"[^\W\d][\w.]*", n)]
    name = "|".join(map(re.escape, sorted(plain, reverse=True))) or "(?!)"
    # Strings, functions, keyword arguments and NumPy are not headings.
    bare = rf"(?<![\w.])(?!np\.)({name})(?![\w(]|\s*=[^=])"
    word = rf"""`([^`]*)`|Q\(["'](.*?)["']\)|"[^"]*"|'[^']*'|{bare}"""
    text = re.sub(word, lambda m: swap.get(m[m.lastindex or 0], m[0]), text)
    for power in re.finditer(rf"{STAND_IN}\s*(\^|\*\*)", text):
        if text.count("(", 0, power.end()) == text.count(")", 0, power.end()):
            raise errors.FormulaInvalidError("a power must be inside I()")
    others = [v for v in headings if headings[v] != spare]
    dot = {"__formulaic_variables_available__": others}  # what "." stands for
    formula = Formula(text, _context=dot)
    if "|" in re.sub(r"\(.*\)", "", text) or not getattr(formula, "lhs", None):
        raise errors.FormulaInvalidError("it must read response ~ terms")
    return formula


def _levels(column: pd.Series, v: str, factors: list[str], code: str) -> Any:
    """Find a column's categories. Only a bare one's text may be doubted."""
    always_in_c = code.count(v) == code.count(f"C({v}")
    if v not in factors and (always_in_c or infer_dtype(column) == "string"):
        column = column.astype("category")
    if v in factors or column.dtype == "category":
        return columns.levels_of(str(column.name), column)
    return None


def _read(table: pd.DataFrame, used: dict, levels: dict) -> pd.DataFrame:
    """Read columns as for a plain table. Integers would overflow in powers."""
    table, ready = tables.select(table, list(used.values())), dict[str, Any]()
    columns.require_complete(np.where(table.isna(), np.inf, 0), [*table])
    for v, (_, column) in zip(used, table.items(), strict=True):
        if known := levels[v]:
            codes = columns.read_categories(used[v], column, known)
            ready[v] = pd.Categorical.from_codes(codes, pd.Index(known))
        elif column.dtype.kind == "M":
            ready[v] = column.array  # for expressions like day.dt.month
        else:
            ready[v] = columns.read_numbers(used[v], column)
    return pd.DataFrame(ready, table.index, copy=False)


def _require_row_by_row(coding: Coding, table: pd.DataFrame, X: Matrix) -> None:
    """Refuse a term like x - x.mean(), which new rows would code anew."""
    change = lengths(coding.encode_new(table.iloc[:-4:-1]) - X[:-4:-1])
    if len(bad := np.flatnonzero(change > HALF_DIGITS * lengths(X))):
        fault = f"{coding.names[bad[0]]!r} depends on the other rows"
        raise ValueError(f"{fault}. Use center(x), scale(x) or a new column.")


def _restored(text: str, headings: dict[str, str]) -> str:
    return re.sub(STAND_IN, lambda m: headings[m[0]], text.replace("[T.", "["))


@contextmanager
def _explained(text: str, headings: dict[str, str]) -> Iterator[None]:
    """Turn formulaic's complaints into errors that say what to do."""
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            # It would code a level that it has not seen as the reference.
            warnings.simplefilter("error", errors.DataMismatchWarning)
            yield
    except (AttributeError, IndexError) as why:  # a lone number, when sparse
        raise ValueError(f"Each term of {text!r} must be a column.") from why
    except (errors.FormulaicError, errors.FormulaicWarning, SyntaxError) as why:
        reason = re.sub(r"\x1b\[.*?m|\.$", "", str(why)).replace("`", "'")
        fault = f"Cannot use {text!r}: {_restored(reason, headings)}"
        found = columns.listing(headings.values(), 10)
        raise ValueError(f"{fault}. The table has {found}. {ADVICE}") from None
