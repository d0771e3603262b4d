"""Time the tools on one row, each at the loosest tolerance that agrees."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np

from bench.agreement import AGREEMENT
from bench.case import Array
from bench.jobs import JOBS, Tool
from bench.rows import Row
from bench.workers import Workers

OUR_LIMIT = 120  # seconds
LOOSEST, TIGHTEST = 0.03, 1e-12
AGREES, DISAGREES, STOPPED = "agrees", "cannot agree", "stopped"


@dataclass
class Result:
    """How one tool did. If it was stopped, its seconds are a lower bound."""

    tool: Tool
    outcome: str
    seconds: float
    tol: float = np.nan
    error: float = np.nan


def calibrate(
    workers: Workers,
    tool: Tool,
    error_of: Callable[[Array], float],
    limit: float,
    best: float = np.inf,
) -> Result:
    """Tighten a tool's tolerance until it agrees, or can go no further.

    There is no need to go on once it is clearly slower than the best so far.
    """
    limit = min(limit, 0.25 + 1.5 * best)  # allowing for a cold first run
    tol, error = LOOSEST, np.nan
    while (seconds := workers.run(tool, tol, limit)) < np.inf:
        error = error_of(workers.answer(tool))
        if error <= AGREEMENT:
            return Result(tool, AGREES, seconds, tol, error)
        if not tool.iterative or tol <= TIGHTEST:
            return Result(tool, DISAGREES, seconds, tol, error)
        if tol < LOOSEST and seconds > 0.02 + 1.3 * best:
            return Result(tool, STOPPED, seconds, tol, error)
        # The error falls about as the tolerance does. Going half way there, in
        # logarithms, saves runs without passing the loosest that would serve.
        tol /= np.clip(np.sqrt(np.fmin(error, 1) / AGREEMENT), 2, 30)
    return Result(tool, STOPPED, limit, tol, error)


def race(row: Row, workers: Workers) -> list[Result]:
    """Give our result, and then each rival's."""
    job, case = JOBS[row.job], row.case()
    workers.load(case)
    if (seconds := workers.run(job.ours, 0, OUR_LIMIT)) == np.inf:
        raise RuntimeError(f"hatmatrix passed its limits on {row.name}.")
    results, ours = (
        [Result(job.ours, AGREES, seconds)],
        workers.answer(job.ours),
    )

    def error_of(answer: Array) -> float:
        same = answer.shape == ours.shape
        return job.distance(case, answer, ours) if same else np.inf

    best = np.inf
    for tool in job.rivals:
        if not tool.tall or len(case.y) >= case.X.shape[1]:
            found = calibrate(workers, tool, error_of, row.limit, best)
            results.append(found)
            if found.outcome == AGREES:
                best = min(best, found.seconds)
    _repeat(workers, [result for result in results if result.outcome == AGREES])
    return results


def _repeat(workers: Workers, results: list[Result]) -> None:
    """Interleave up to 15 more runs of each tool, and keep the medians.

    The order is shuffled, since a tool is slowed by what ran just before it.
    """
    turns = [
        i
        for i, result in enumerate(results)
        if result.seconds < 2
        for _ in range(int(np.clip(0.5 / result.seconds, 2, 15)))
    ]
    times = [[result.seconds] for result in results]
    for i in np.random.default_rng(0).permutation(turns).tolist():
        times[i].append(workers.run(results[i].tool, results[i].tol, OUR_LIMIT))
    for result, seconds in zip(results, times, strict=True):
        result.seconds = median(seconds)


def fastest(rivals: list[Result]) -> Result | None:
    """Find the rival that sets the ratio, unless none can agree."""
    able = [result for result in rivals if result.outcome != DISAGREES]
    return min(
        able, key=lambda r: (r.outcome == STOPPED, r.seconds), default=None
    )
