"""Read a file as it was meant, settling its columns of text, and write one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd

from hatmatrix.tables import columns
from hatmatrix.tables.columns import CODE, DATE, MONTH, NUMBER, as_text, listing
from hatmatrix.tables.table import as_table

MAX_BYTES = 200_000_000
OPTIONS = ["encoding", "sep", "skiprows", "nrows", "na_values", "sheet_name"]
AS_TEXT: Any = {"header": None, "dtype": object, "keep_default_na": False}
DAY_MONTH = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?"
Readings = dict[str, pd.Series]  # a column's values under each setting


def read_table(
    path: str | Path,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    text: Sequence[str] = (),
    **options: Any,
) -> pd.DataFrame:
    """Read a CSV or .xlsx file, of up to 200 MB unzipped, as it was meant.

    Each column becomes numbers, truth values, dates or text. Numbers may have
    one currency or unit, 5% is 0.05, and among them NA, ? and - are gaps. Codes
    such as 007 stay text. One ValueError names every column in doubt.

    ``decimal`` ("." or ",") and ``dayfirst`` say how to read 1.510 and
    01/02/2025, if the file does not show it. Columns listed in ``text`` are
    kept as they are written, as categories. The other options are for pandas:
    encoding, sep, skiprows, nrows, na_values and sheet_name.
    """
    if decimal not in (None, ".", ",") or dayfirst not in (None, True, False):
        raise ValueError("decimal is '.' or ',', and dayfirst True or False.")
    if unknown := options.keys() - OPTIONS:
        raise TypeError(f"Drop {listing(unknown)}. The options are {OPTIONS}.")
    if isinstance(options.get("na_values"), dict):
        raise TypeError("na_values must be one list, for every column.")
    rows = slice(options.pop("nrows", None))  # counted from the headings
    grid, sep = _read_cells(Path(path).expanduser(), options)
    table, problems = _find_headings(grid.mask(grid == ""))
    table = table.iloc[rows].copy()
    problems += columns.absent(table, text, "text")
    for name in set(map(as_text, text)) & set(table):
        table[name] = table[name].map(as_text, "ignore").astype("category")
    presume = "decimal='.'" if sep == "," else ""  # the comma is taken
    table, doubts = settle(table, presume, decimal=decimal, dayfirst=dayfirst)
    if doubts:
        problems += [*doubts.values(), f"Or keep as text={[*doubts]}."]
    if problems:
        raise ValueError("\n".join(problems))
    table = table.dropna(how="all").reset_index(drop=True)
    numbers = table.select_dtypes(float)
    whole = (numbers.eq(numbers.round()) & numbers.abs().lt(2**53)).all()
    return table.astype(dict.fromkeys(whole.index[whole], int)).copy()


def _read_cells(path: Path, options: Any) -> tuple[pd.DataFrame, str | None]:
    """Return every cell as it stands, and the separator."""
    size, book = path.stat().st_size, path.suffix.lower() == ".xlsx"
    if book:
        with ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.filelist)
    if size > MAX_BYTES:
        raise ValueError(f"{path.name} is over 200 MB. Read it with pandas.")
    if book:
        return pd.read_excel(path, **AS_TEXT | options), None
    try:
        with path.open(encoding=options.get("encoding", "utf-8")) as file:
            top = [file.readline() for _ in range(100)]
        # pandas would judge by the first line alone, which may be a title.
        sep = max(";\t,|", key=lambda mark: sum(mark in line for line in top))
        options = {"sep": sep, "skipinitialspace": True} | options
        sep = re.escape(sep) if len(sep := options["sep"]) == 1 else sep
        width = max(len(re.split(sep, line)) for line in top)
        grid = pd.read_csv(path, names=range(width), **AS_TEXT | options)
    except UnicodeError as error:
        advice = "Set encoding='cp1252' or 'utf-16', or save as CSV UTF-8"
        raise ValueError(f"Cannot decode {path.name}. {advice}.") from error
    return grid, options["sep"]


def _find_headings(grid: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Pass over titles, to the first row that is more than half full."""
    grid, counts = grid.dropna(axis=1, how="all"), grid.count(axis=1)
    is_full = (counts > counts.max() / 2) | grid.iloc[:, 1:].notna().all(axis=1)
    rows = grid.index[is_full.cummax() & (counts > 0)]
    top = grid.loc[rows[0]] if len(rows) else pd.Series()
    if len(rows) < 2 or pd.to_numeric(top, "coerce").notna().all():
        raise ValueError("The file needs a row of headings, and rows of data.")
    names = [as_text(cell) for cell in top.fillna("")]
    names[0] = names[0] or "Unnamed: 0"  # R and pandas put row labels there
    table = grid.loc[rows[1:]].set_axis(names, axis=1)
    unfit = table.columns.duplicated() | table.columns.isin([""])
    fault = "A column has no heading, or a repeated one, in"
    advice = "Name it, quote cells that hold the separator, or set skiprows=."
    problem = f"{fault} {listing(names, 20)}. {advice}"
    return table.loc[:, ~unfit], [problem] if unfit.any() else []


def write_table(table: Any, path: str | Path) -> None:
    """Save as .xlsx or CSV, without the index, so that text stays text."""
    table = pd.DataFrame(as_table(table, "table"))
    if Path(path).suffix.lower() != ".xlsx":
        safe = table.map(_guarded).rename(columns=_guarded)
        return safe.to_csv(path, index=False, encoding="utf-8-sig")
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        table.to_excel(writer, index=False)
        for cell in (cell for row in writer.book.active for cell in row):
            if isinstance(cell.value, str):
                cell.data_type = "s"


def _guarded(cell: object) -> object:
    """Put an apostrophe before what would open as a formula, number or date."""
    risky = rf"(?i)\s*[-=+@]|[\d\We]*\d\W*$|{MONTH}\W+\d"
    is_risky = isinstance(cell, str) and re.match(risky, cell)
    return f"'{cell}" if is_risky else cell


def settle(
    table: pd.DataFrame, presume: str = "", **given: Any
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the table, with NaN for a doubtful cell, and each column's doubt.

    A column with two readings follows the other columns, or else `presume`.
    """
    texts = table.select_dtypes(["object", "string"])
    coded = {name: pd.factorize(texts[name].astype(object)) for name in texts}
    found = {name: _readings(coded[name][1], **given) for name in texts}
    proven = {key for ways in found.values() if len(ways) == 1 for key in ways}
    settled, doubts = dict(table.items()), {}
    for name, ways in found.items():
        keys = sorted({*ways} & proven or {*ways} & {presume} or ways)
        codes, cells = coded[name]
        if len(ways) == 2 and (key := _thousands(cells)):
            keys = sorted(ways) if presume not in ("", key) else [key]
        values = ways[keys[0]]
        if odd := [c for c in cells[values.isna()] if not is_gap(c)]:
            fault = f"{name!r} has {listing(odd, 3)} among numbers or dates"
            advice = "Correct that, or give read_table na_values=."
            doubts[str(name)] = f"{fault} of another form. {advice}"
        elif len(keys) > 1:
            values = values.where(values == ways[keys[1]])
            fault, shown = f"{name!r} can be read in two ways", cells[:2]
            advice = f"give read_table {keys[0]} or {keys[1]}."
            doubts[str(name)] = f"{fault}. For {listing(shown)}, {advice}"
        settled[name] = values.reindex(codes).set_axis(table.index)
    result = pd.DataFrame(settled, table.index)
    units = {name: settled[name].name for name in found if settled[name].name}
    result.attrs["units"] = table.attrs.get("units", {}) | units
    return result, doubts


def _thousands(cells: pd.Index) -> str | None:
    """Read 1.510 beside 710 as thousands, or 710 would be written 710.000."""
    text = "\n".join(map(str, cells))
    group = re.search(r"(?m)^\D*\d{1,3}([.,])\d\d0\D*$", text)
    if group and re.search(r"(?m)^[^\d\n]*\d{3}[^\d\n]*$", text):
        return "decimal='.'" if group[1] == "," else "decimal=','"
    return None


def is_gap(cell: object) -> bool:
    """Tell whether a cell says that a number or a date is missing."""
    return bool(columns.GAP.fullmatch(as_text(cell)))


def _readings(
    cells: pd.Index, decimal: Any = None, dayfirst: Any = None, kind: str = ""
) -> Readings:
    """Return the readings of distinct cells that leave the fewest unread."""
    if bare := _bare_numbers(cells.tolist(), decimal):
        return bare
    texts = pd.Series([as_text(cell) for cell in cells], dtype=object)
    truths = texts.str.lower().map({"true": True, "false": False})
    if truths.count() and all(map(is_gap, texts[truths.isna()])):
        return {"": truths.astype("boolean")}
    if (kind := kind or columns.kind_of(texts.tolist())) == "labels":
        return {"": texts.mask(texts == "").infer_objects()}
    if kind == "dates":
        orders = [True, False] if dayfirst is None else [dayfirst]
        ways = {f"dayfirst={o}": _dates(texts, o) for o in orders}
    else:
        ways = {f"decimal={m!r}": _numbers(cells, texts, m) for m in ".,"}
    first, *others = ways.values()
    if all(map(first.equals, others)):
        return {"": first}  # which says nothing about the other columns
    most = max(values.count() for values in ways.values())
    ways = {key: v for key, v in ways.items() if v.count() == most}
    return {"": ways[key]} if (key := f"decimal={decimal!r}") in ways else ways


def _bare_numbers(cells: list[str], decimal: str | None) -> Readings:
    """Read plain numbers in bulk. Give nothing if they need a closer look."""
    with suppress(TypeError, ValueError):  # a cell is not text, or not a number
        text = "\n".join(["nan" if cell == "NA" else cell for cell in cells])
        mark = decimal or ("," if "," in text else ".")
        is_bare = re.fullmatch(rf"[-+0-9eEna\n{mark}]+", text)
        # A mark of thousands has three digits after it, and no 0 before.
        proof = re.search(rf"(?m)[{mark}](?!\d{{3}}\b)|^-?0[{mark}]", text)
        is_clear = (proof or mark not in text) and not CODE.search(text)
        if len(cells) > 1 and is_bare and is_clear:
            numbers = [*map(float, text.replace(",", ".").split("\n"))]
            values = pd.Series(numbers, range(len(cells)))
            return {f"decimal={mark!r}" if proof else "": values}
    return {}


def _numbers(cells: pd.Index, texts: pd.Series, mark: str) -> pd.Series:
    """Read the numbers that are well grouped and have the usual unit."""
    part, group = texts.str.extract(NUMBER), rf"[^\d{mark}]"
    unit = part["money"] + part["unit"].str.strip()
    usual = next(iter(unit.mode()), "")
    form = rf"(\d*|[1-9]\d?\d?({group}\d\d)*({group}\d{{3}})+)([{mark}]\d*)?"
    valid = part["digits"].str.fullmatch(form) & unit.eq(usual)
    digits = part["digits"][valid].str.replace(group, "", regex=True)
    values = (digits.str.replace(",", ".") + part["power"]).astype(float)
    values[(part["sign"] + part["minus"]).isin(["-", "−"])] *= -1
    values[unit == "%"] /= 100
    # A spreadsheet's own numbers do not depend on the decimal mark.
    own = [cell if isinstance(cell, float) else None for cell in cells]
    return pd.Series(own, dtype=float, name=usual).fillna(values)


def _dates(texts: pd.Series, dayfirst: bool) -> pd.Series:
    """Respell dates month first, so that pandas has nothing left to guess."""
    order = r"\2/\1/" if dayfirst else r"\1/\2/"
    dated = texts.where(texts.str.fullmatch(DATE))
    plain = dated.str.replace(DAY_MONTH, order, regex=True)
    # A month alone starts on day 1, and a month past 12 is no date.
    plain = plain.str.replace(r"^(?=\D+\d+$)", "1 ", regex=True)
    plain = plain.mask(plain.str.match(r"(1[3-9]|[2-9]\d)/", na=False))
    dates = pd.to_datetime(plain, format="mixed", errors="coerce", utc=True)
    return dates.dt.tz_localize(None)
