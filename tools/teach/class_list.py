"""Read a class list, and name each student's files."""

import re
from pathlib import Path

import hatmatrix as hm

# The headings of columns that say who a student is. Others are ignored.
WHO = re.compile(
    r"(?i)((first|last|given|family|full|student|sur|fore)\W?_?)?names?|student"
    r"|(student\W?_?)?(id|number|no\.?)|id\W?number"
)
MOST_STUDENTS, LONGEST_STEM = 2000, 60


def stem(student: str) -> str:
    """Give a name that is safe for a file, in any alphabet."""
    words = re.split(r"""[\x00-\x20\x7f!-,./:-@\[-^`{-~]+""", student)
    return "-".join(filter(None, words)).strip("-")[:LONGEST_STEM]


def read_class(file: Path) -> dict[str, str]:
    """Give each student's name as it is written, under their files' stem."""
    headings = hm.read_table(file, nrows=0).columns.tolist()
    if not (who := [name for name in headings if WHO.fullmatch(name)]):
        raise ValueError(
            f"{file.name} begins with {headings}. Put a row of headings above "
            "the students, with Name, or First name and Last name, or ID."
        )
    table = hm.read_table(file, text=headings)[who].astype(object).fillna("")
    if len(table) > MOST_STUDENTS:
        raise ValueError(f"A class has at most {MOST_STUDENTS:,} students.")
    students: dict[str, str] = {}
    seen = set()  # Windows and macOS take Ann.csv and ann.csv for one file
    for place, cells in enumerate(table.to_numpy().tolist(), start=1):
        name = " ".join(filter(None, cells))
        if not (short := stem(name)):
            raise ValueError(f"Student {place} of {file.name} has no name.")
        if short.casefold() in seen:
            raise ValueError(
                f"{file.name} has {name!r} twice. If they are two people, add "
                "a column called ID."
            )
        seen.add(short.casefold())
        students[short] = name
    return students
