"""Turn results into the rows of the stored tables, and merge them in."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench.rows import ROWS, Row
from bench.speed import STOPPED, Result, fastest

Record = dict[str, str]


def rounded(value: float, digits: int = 2) -> str:
    """Write a few significant digits, or nothing for NaN."""
    if np.isnan(value):
        return ""
    return f"{float(f'{value:.{digits}g}'):.10g}"


def _against(ours: Result, rival: Result | None) -> tuple[str, str]:
    """Give a rival's time and the ratio, with a plus on a lower bound."""
    if not rival:
        return "", ""
    plus = "+" if rival.outcome == STOPPED else ""
    # Rounding down keeps a ratio of 1.996 from being counted as 2.
    ratio = np.floor(100 * rival.seconds / ours.seconds) / 100
    shown = f"{ratio:.2f}" if ratio < 10 else f"{int(ratio)}"
    return rounded(1e3 * rival.seconds, 3) + plus, shown + plus


def summary(row: Row, ours: Result, rivals: list[Result]) -> Record:
    """Give a row of speed.csv."""
    if not (best := fastest(rivals)):
        raise RuntimeError(f"No rival agrees with hatmatrix on {row.name}.")
    time, ratio = _against(ours, best)
    python = fastest([rival for rival in rivals if rival.tool.file != "R"])
    return {
        "Row": row.name,
        "Ratio": ratio,
        "Ours, ms": rounded(1e3 * ours.seconds, 3),
        "Fastest rival": "all stopped" if "+" in time else best.tool.name,
        "Its ms": time,
        "Python ratio": _against(ours, python)[1],
    }


def details(row: Row, ours: Result, rivals: list[Result]) -> list[Record]:
    """Give a row's part of rivals.csv."""
    return [
        {
            "Row": row.name,
            "Rival": rival.tool.name,
            "Outcome": rival.outcome,
            "ms": _against(ours, rival)[0],
            "Tolerance": f"{rival.tol:.1e}" if rival.tool.iterative else "",
            "Last error": f"{rival.error:.1e}".replace("nan", ""),
        }
        for rival in rivals
    ]


def read(file: Path) -> pd.DataFrame:
    """Read a stored table as the text that it is."""
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def merge(file: Path, records: list[Record]) -> None:
    """Replace some rows of a table. Drop any that the benchmark lacks."""
    table = pd.DataFrame(records)
    if file.exists():
        old = read(file)
        table = pd.concat([old[~old["Row"].isin(table["Row"])], table])
    place = {row.name: i for i, row in enumerate(ROWS)}
    table = table[table["Row"].isin(list(place))]
    table = table.sort_values("Row", key=lambda s: s.map(place), kind="stable")
    table.to_csv(file, index=False)
