"""Run the benchmark, or some of its rows, and store what it finds."""

import argparse
import platform
import re
import time
from pathlib import Path

import pandas as pd

import nist
from bench import ROOT, TABLES, tables
from bench.accuracy import count_digits
from bench.book import time_book
from bench.claims import CLAIMS, claims
from bench.designs import DESIGNS, DRAWN
from bench.jobs import JOBS
from bench.memory import PROMPT_FREEING, weigh
from bench.rows import ROWS, Row
from bench.speed import fastest, race
from bench.workers import Workers


def measure(rows: list[Row], workers: Workers, store: bool) -> None:
    """Print each row as it comes, and merge it into the stored tables."""
    with Workers(**PROMPT_FREEING) as scales:
        for row in rows:
            start = time.perf_counter()
            ours, *rivals = race(row, workers)
            found = {"rivals": tables.details(row, ours, rivals)}
            print(pd.DataFrame(found["rivals"]).to_string(index=False))
            found["speed"] = [tables.summary(row, ours, rivals)]
            if row.memory and (best := fastest(rivals)):
                found["memory"] = weigh(row, best, scales)
            for record in found["speed"] + found.get("memory", []):
                print(*(f"{k}: {v}" for k, v in record.items()), sep=" | ")
            print(f"({time.perf_counter() - start:.0f} s)\n", flush=True)
            if store:
                for name, records in found.items():
                    tables.merge(TABLES / f"{name}.csv", records)
                _restate()


def _restate() -> None:
    readme, text = ROOT / "README.md", claims(tables.read(TABLES / "speed.csv"))
    readme.write_text(CLAIMS.sub(text, readme.read_text("utf-8")), "utf-8")


def _store_digits_and_machine(workers: Workers) -> None:
    digits = [count_digits(name, workers) for name in nist.NAMES]
    pd.DataFrame(digits).to_csv(TABLES / "digits.csv", index=False)
    chip = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = [*chip[:1], f"Python {platform.python_version()}"]
    parts = [", ".join(machine), *sorted(workers.versions.values())]
    pd.DataFrame({"Measured with": parts}).to_csv(
        TABLES / "machine.csv", index=False
    )


def main() -> None:
    """Do what the command line asks."""
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help="rerun the rows whose names hold any of these")
    add("--job", choices=JOBS, help="try this job, and store nothing")
    add("--design", choices=DESIGNS, default="factors", help="on this data")
    add("--shape", nargs=2, type=int, default=(), metavar=("N", "P"))
    add("--limit", type=float, default=30, help="seconds for that job's rivals")
    add("--memory", action="store_true", help="measure that job's memory too")
    add("--book", action="store_true", help="time the built book instead")
    asked = parser.parse_args()
    if asked.book:
        return time_book()
    if asked.job:
        is_drawn = DESIGNS[asked.design] in DRAWN
        if is_drawn != bool(asked.shape) or (asked.memory and not is_drawn):
            parser.error("An imitation needs --shape. Real data has one size.")
        shape = tuple(asked.shape)
        rows = [Row(asked.job, asked.design, shape, asked.limit, asked.memory)]
    else:
        if asked.shape:
            parser.error("--shape needs --job.")
        for name in asked.names:
            if not any(name in row.name for row in ROWS):
                parser.error(f"No row has {name!r} in its name.")
        names = asked.names or [""]
        rows = [row for row in ROWS if any(k in row.name for k in names)]
    with Workers() as workers:
        measure(rows, workers, store=not asked.job)
        if rows == ROWS:
            _store_digits_and_machine(workers)


if __name__ == "__main__":
    main()
