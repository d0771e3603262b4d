"""Hand out a project's tables, and keep and read their keys.

A key file is JSON. Under each student it has their ``seed``, and the ``attrs``
of ``hm.projects.data`` for that seed. It may also have their ``name``.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import hatmatrix as hm
from teach.seeds import seed_for

# Each project, by an entry that only its keys have.
PROJECTS = {"twins": 1, "faults": 2, "active": 3, "noisy": 4}


class Student(NamedTuple):
    """One student's share of one project."""

    project: int
    stem: str  # of their files
    name: str
    table: pd.DataFrame
    key: dict[str, Any]

    @property
    def known(self) -> pd.DataFrame:
        """The rows that have a response."""
        return self.table[self.table.iloc[:, -1].notna()]

    @property
    def blank(self) -> pd.DataFrame:
        """The other rows, with the responses that were withheld."""
        rows = self.table[self.table.iloc[:, -1].isna()]
        return rows.assign(**{str(rows.columns[-1]): self.key["withheld"]})


def hand_out(
    project: int,
    students: dict[str, str],
    secret: str,
    tables: Path,
    file: Path,
) -> None:
    """Write the tables and keys that are missing, and never replace one."""
    keys = json.loads(file.read_bytes()) if file.exists() else {}
    for stem, name in students.items():
        if stem not in keys:
            seed = seed_for(secret, "project", project, stem)
            table = hm.projects.data(project, seed)
            table.to_csv(tables / f"{stem}.csv", index=False)
            keys[stem] = {"name": name, "seed": seed, **table.attrs}
    file.write_text(json.dumps(keys), encoding="utf-8")


def read_keys(file: Path) -> list[Student]:
    """Read a key file, with the table that each student was given."""
    try:
        keys = json.loads(file.read_bytes())
        (project,) = {
            PROJECTS[entry]
            for key in keys.values()
            for entry in PROJECTS.keys() & key
        }
    except (ValueError, AttributeError, TypeError):
        fault = f"{file.name} does not hold the keys of one project"
        raise ValueError(f"{fault}. Give a file like keys-3.json.") from None
    return [
        Student(project, stem, key.get("name", stem), table, key)
        for stem, key in keys.items()
        for table in [_table(project, stem, key, file.parent)]
    ]


def _table(project: int, stem: str, key: dict, folder: Path) -> pd.DataFrame:
    """Prefer the file handed out, since NumPy may change what a seed draws."""
    name = f"project-{project}/{stem}.csv"
    for file in folder / name, folder.parent / "students" / name:
        if file.exists():
            return pd.read_csv(file)
    table = hm.projects.data(project, key["seed"])
    if any(key[entry] != value for entry, value in table.attrs.items()):
        raise ValueError(
            f"The seed of {stem!r} does not give their key with this NumPy. "
            f"Put the file that they were given at {folder / name}."
        )
    table.attrs = {}
    return table
