"""Decide whether one column holds numbers or categories, and read it."""

import re
from collections.abc import Hashable, Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import issparse

from hatmatrix.core.types import EPS, Indices, Matrix, Vector

Levels = tuple[Hashable, ...]
MAX_LEVELS = 100, 1000  # of plain text: the second needs ten rows for each
DECLARE = "declare the column with .astype('category')"
CONVERT = "Convert it, or read the file with hm.read_table."
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}
TIMES = ("date", "time", "period")  # how the names of their kinds begin

# How people and spreadsheets write numbers, dates and gaps.
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
MONTH += r"(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
GAP = re.compile(r"(?i)|n/?a|n\.a\.|nan|null|[-–—.?]+|#n/a|#[a-z/0]+[!?]")
CODE = re.compile(r"(?m)^(?:0\d+|\d{16,})$")  # a float would lose digits
BAND = re.compile(r"[<>≤≥] ?\d.*|\d+(\+| ?[-–] ?\d+)\D*")
NUMBER = re.compile(
    r"^(?P<sign>[-+−]?)(?P<money>[A-Z]{0,2}[$€£¥₹]|) ?(?P<minus>[-−]?)"
    r"(?P<digits>[.,]?\d+(?:[.,'’ ]\d+)*\.?)(?P<power>[eE][-+]?\d+|)"
    r"(?P<unit> ?[%$€£¥₹]| [^\W\d]\S*| ?[a-z°][^\s.,]*|)$"
)
DATE = re.compile(
    rf"(?i)(\d{{4}}[-/.]\d\d?[-/.]\d\d?|(\d\d?[-/.] ?){{2}}(\d\d){{1,2}}"
    rf"|(\d\d?\.?[- ]?{MONTH}|{MONTH} \d\d?,?)[- ]?(\d\d){{1,2}})([T ]\d.*)?"
    rf"|{MONTH}[- ](\d\d){{1,2}}|(19|20)\d\d-(0[1-9]|1[0-2])"
)
FEW = 12  # so few different values can be categories, whatever they look like


def listing(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items, for an error message."""
    items = list(items)
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(repr(str(item)) for item in items[:most]) + rest


def require_complete(X: Matrix, names: list[str]) -> None:
    """Refuse missing or infinite entries, naming their columns."""
    if np.isfinite(X.data if issparse(X) else X).all():
        return
    rows, J = ((X != X) + (abs(X) == np.inf)).nonzero()  # NaN ≠ NaN
    bad = np.unique(J)
    fault = f"{listing(names[j] for j in bad)} have missing or infinite values"
    if len(bad) == 1:
        fault = f"{names[bad[0]]!r} is missing or infinite in {len(rows)} "
        fault += f"row(s), first at position {rows[0]}"
    raise ValueError(f"{fault}. Drop those rows or fill them in.")


def precision(dtype: object) -> float:
    """Return the relative rounding error of numbers stored in this type."""
    dtype = getattr(dtype, "numpy_dtype", dtype)
    if isinstance(dtype, np.dtype) and dtype.kind == "f" and dtype.itemsize < 8:
        return float(np.finfo(dtype).eps)
    return EPS


def tidy(label: Hashable) -> Hashable:
    """Remove differences between labels that a reader cannot see."""
    if isinstance(label, str):
        return normalize("NFC", " ".join(label.replace("\0", "").split()))
    return label


def as_text(cell: object) -> str:
    """Write a cell as tidy text. A gap makes pandas read the code 2 as 2.0."""
    whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole else str(tidy(str(cell)))


def levels_of(
    name: str, column: pd.Series, remedy: str = DECLARE
) -> Levels | None:
    """Return a column's categories, reference first, or None for numbers."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        declared = dict.fromkeys(map(tidy, column.dtype.categories.tolist()))
        return tuple(level for level in declared if level != "")
    kind = infer_dtype(column)
    if kind in NUMBERS or column.isna().all():
        return None
    if kind.startswith(TIMES):
        advice = "Convert it to days since the start, say, or to the month."
        raise TypeError(f"{name!r} holds dates or times. {advice}")
    if kind != "string":
        odd = dict.fromkeys(v for v in column if isinstance(v, str))
        has = f"mixes text ({listing(odd)}) with" if odd else "holds"
        raise TypeError(f"{name!r} {has} {kind} values. Convert or {remedy}.")
    found = sorted({as_text(v) for v in column.dropna().unique()} - {""})
    if doubt := _doubt(found, len(column)):
        raise ValueError(f"{name!r} {doubt} If they are categories, {remedy}.")
    return tuple(found)


def too_many(levels: int, n: int) -> bool:
    """Tell whether so many labels in n rows look like names of the rows."""
    return levels > min(np.clip(n // 10, *MAX_LEVELS), max(4, 0.8 * n))


def _doubt(levels: list[str], n: int) -> str | None:
    """Say why this text is unlikely to be categories, if it is."""
    is_worded = 0 < len(levels) <= FEW and re.search(r"\d [^\W\d]", levels[0])
    if (kind := kind_of(levels)) != "labels" and not is_worded:  # 36 months
        odd = sorted(levels, key=lambda v: bool(NUMBER.match(v)))
        return f"holds {kind} as text ({listing(odd, 3)}). {CONVERT}"
    if too_many(len(levels), n):
        return f"has {len(levels)} labels in {n} rows, like an identifier."
    spelling: dict[str, str] = {}
    for level in levels:
        key = normalize("NFKC", level).casefold().rstrip(".")
        if (other := spelling.setdefault(key, level)) != level:
            return f"has {other!r} and {level!r}. Match letter case and stops."
    return None


def read_numbers(name: str, column: pd.Series) -> Vector:
    """Return a column as floats, with NaN where a value is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if infer_dtype(column) not in NUMBERS and column.notna().any():
        found = f"{infer_dtype(column)} {listing(column.dropna().unique(), 3)}"
        raise TypeError(f"{name!r} must hold numbers, not {found}. {CONVERT}")
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def read_categories(name: str, column: pd.Series, levels: Levels) -> Indices:
    """Return the position of each row's category among the levels."""
    codes, found = column.array.factorize()
    labels = [*map(tidy, np.asarray(found, object)), ""]  # a gap's code is −1
    position = {level: i for i, level in enumerate(levels)} | {"": np.nan}
    if unseen := [label for label in labels if label not in position]:
        fault = f"{name!r} has {listing(unseen)}, but the model knows only"
        advice = "Correct it, or declare all levels with pandas.Categorical."
        raise ValueError(f"{fault} {listing(levels)}. {advice}")
    places = np.array([position[v] for v in labels])[codes]
    require_complete(places[:, None], [name])
    return places.astype(np.intp)


def absent(table: pd.DataFrame, names: Iterable[str], role: str) -> list[str]:
    """Describe the problem, if some of these names are not headings."""
    if isinstance(names, str):
        raise TypeError(f"{role} must be a list, such as [{names!r}].")
    lost = [name for name in map(as_text, names) if name not in table]
    found = f"the headings were read as {listing(table, 10)}"
    return [f"{role} names {listing(lost)}, but {found}."] if lost else []


def kind_of(cells: list[str]) -> str:
    """Say whether distinct cells are mostly "numbers", "dates" or "labels"."""
    cells = [cell for cell in cells if not GAP.fullmatch(cell)]
    if len(cells) <= FEW and not all(map(DATE.fullmatch, cells)):
        units = {m["unit"] for m in map(NUMBER.match, cells) if m}
        is_mixed = len({unit.strip() for unit in units} - {""}) > 1
        is_joined = any(unit[:1].isalpha() for unit in units)
        if is_mixed or is_joined or any(map(BAND.fullmatch, cells)):
            return "labels"  # such as 2 door and 5 seat, 3rd, or 3+
    for kind, pattern in [("dates", DATE), ("numbers", NUMBER)]:
        odd = sum(not pattern.fullmatch(cell) for cell in cells)
        if cells and odd <= min(len(cells) / 2, max(FEW, len(cells) / 10)):
            return "labels" if any(map(CODE.match, cells)) else kind
    return "labels"
