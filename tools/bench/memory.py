"""Measure peak memory, at a row's usual size and at ten times it."""

import pandas as pd

from bench.jobs import JOBS
from bench.rows import Row
from bench.speed import AGREES, Result
from bench.tables import Record, rounded
from bench.workers import Workers

LIMIT = 10  # seconds for one run
# Make malloc hand back what is freed, so that no run hides in an earlier one's.
PROMPT_FREEING = {"MALLOC_MMAP_THRESHOLD_": "16384"}


def weigh(row: Row, rival: Result, workers: Workers) -> list[Record]:
    """Give a record for each size, with the rival at the same tolerance."""
    ours, records = JOBS[row.job].ours, []
    for sized, size in (row, "usual"), (row.tenfold(), "tenfold"):
        workers.load(case := sized.case())
        data = pd.DataFrame(case.X).memory_usage().sum() + case.y.nbytes
        peak = workers.peak(ours, 0, 6 * LIMIT)
        record: Record = {"Row": row.name, "Size": size}
        record["Data, MB"] = rounded(data / 1e6)
        if peak >= 0:
            record["Answer, MB"] = rounded(workers.answer(ours).nbytes / 1e6)
        record["Ours, MB"] = _megabytes(peak)
        if rival.outcome == AGREES:
            theirs = workers.peak(rival.tool, rival.tol, LIMIT)
            record |= {"Rival": rival.tool.name, "Its MB": _megabytes(theirs)}
        records.append(record)
    return records


def _megabytes(peak: float) -> str:
    return rounded(peak / 1e6) if peak >= 0 else "stopped"
