"""Score forecasts of the blank rows, by the last line of the rubric."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

import hatmatrix as hm
from teach.class_list import stem
from teach.keys import Student

COLUMNS = {3: ["prediction"], 4: ["typical", "lower", "upper"]}
SUFFIXES = ".csv", ".xlsx"


def score(student: Student, forecast: pd.DataFrame) -> dict[str, float]:
    """Give the rubric's measures, and the points that they earn."""
    known, y = student.known.iloc[:, -1], student.blank.iloc[:, -1].to_numpy()
    if student.project == 3:
        error = np.mean((y - forecast["prediction"].to_numpy()) ** 2)
        ratio = error / np.mean((y - known.mean()) ** 2)
        return {
            "mse": error,
            "of_baseline": ratio,
            "points_of_10": 10 * (ratio < 0.7),
        }
    typical, lower, upper = forecast[COLUMNS[4]].to_numpy().T
    error = hm.wmape(y, typical)
    ratio = error / hm.wmape(y, known.median())
    coverage = np.mean((lower <= y) & (y <= upper))
    points = 4 * (ratio < 0.9) + 3 * (0.84 <= coverage <= 0.96)
    return {
        "wmape": error,
        "of_baseline": ratio,
        "coverage": coverage,
        "points_of_7": points,
        # The budget is in the memo. One between these earns the other 3.
        "budget_from": round(0.85 * y.sum()),
        "budget_to": round(1.15 * y.sum()),
    }


def score_class(students: list[Student], folder: Path) -> pd.DataFrame:
    """Give a row to each student, and to each file that is nobody's."""
    if students[0].project not in COLUMNS:
        raise ValueError("Only projects 3 and 4 have forecasts to hand in.")
    files = [
        f for f in sorted(folder.iterdir()) if f.suffix.lower() in SUFFIXES
    ]
    rows: list[dict[str, Any]] = []
    for student in students:
        theirs = [f for f in files if _same(f.stem, student.stem)]
        files = [file for file in files if file not in theirs]
        try:
            if len(theirs) != 1:
                raise ValueError(
                    f"{len(theirs)} files are named {student.stem}."
                )
            found = score(student, read_forecast(theirs[0], student))
            rows.append({"student": student.name, **found})
        except (ValueError, BadZipFile) as error:
            rows.append({"student": student.name, "note": str(error)})
    rows += [{"note": f"No student is called {file.stem}."} for file in files]
    table = pd.DataFrame(rows).round(3)
    return table[sorted(table, key=lambda name: name == "note")]


def read_forecast(file: Path, student: Student) -> pd.DataFrame:
    """Read the columns that the brief asks for, and check them."""
    table = hm.read_table(file).rename(columns=str.lower)
    wanted = COLUMNS[student.project]
    if lost := [name for name in wanted if name not in table]:
        raise ValueError(f"{file.name} lacks the columns {lost}.")
    if len(table) != len(student.blank):
        count = f"{len(table)} rows, not {len(student.blank)}"
        raise ValueError(f"{file.name} has {count}.")
    numbers = table[wanted].apply(pd.to_numeric, errors="coerce")
    if not np.isfinite(numbers.to_numpy(float)).all():
        raise ValueError(f"{file.name} has cells that are not numbers.")
    return numbers


def _same(first: str, second: str) -> bool:
    return stem(first).casefold() == stem(second).casefold()
