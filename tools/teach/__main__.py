"""The commands behind `make teach` and `make mark`."""

import argparse
import sys
from pathlib import Path

import hatmatrix as hm
from teach.class_list import read_class
from teach.keys import read_keys
from teach.material import write_material
from teach.pages import Folder
from teach.scores import score_class
from teach.seeds import SPECIMEN, read_secret
from teach.sheets import write_sheets

SPECIMEN_CLASS = {f"student-{i}": f"student-{i}" for i in (1, 2)}


def teach(seed: str, class_list: str, out: Path) -> None:
    """Write the specimen set, or a class's own."""
    secret, students, name = SPECIMEN, SPECIMEN_CLASS, "specimen"
    if seed or class_list:
        secret, name = read_secret(seed), "class"
        students = read_class(_path(class_list)) if class_list else {}
    write_material(out / name, secret, students)
    print(f"Open {out / name / 'index.html'}")


def mark(keys: str, forecasts: str) -> None:
    """Score the forecasts, or else write the sheets, beside a key file."""
    if not keys:
        raise ValueError("Name a key file, as in make mark KEYS=keys-3.json")
    students, folder = read_keys(_path(keys)), _path(keys).parent
    project = students[0].project
    if forecasts:
        table = score_class(students, _path(forecasts))
        hm.write_table(table, file := folder / f"scores-{project}.csv")
        print(
            table.to_string(index=False, na_rep=""), f"Saved {file}", sep="\n"
        )
    else:
        write_sheets(students, Folder(folder), "")
        print(f"The sheets are in {folder / f'marking-{project}'}")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def main(arguments: list[str]) -> None:
    """Run a command, and report bad input in a line."""
    parser = argparse.ArgumentParser(prog="teach", description=__doc__)
    parser.add_argument("command", choices=["teach", "mark"])
    for option in "--seed", "--class-list", "--keys", "--forecasts":
        parser.add_argument(option, default="")
    parser.add_argument("--out", type=Path, default=Path("_build/teach"))
    given = parser.parse_args(arguments)
    try:
        if given.command == "teach":
            teach(given.seed, given.class_list, given.out)
        else:
            mark(given.keys, given.forecasts)
    except (ValueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
