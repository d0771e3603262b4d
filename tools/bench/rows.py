"""The rows of the benchmark: a job on one set of data."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bench.case import Case
from bench.designs import DESIGNS
from bench.jobs import JOBS
from bench.solvers.ours import penalties


class Row(NamedTuple):
    """A job, and the design to run it on. Real data takes no shape."""

    job: str
    design: str
    shape: tuple[int, ...] = ()
    limit: float = 5  # seconds for one run of a rival
    memory: bool = False

    @property
    def name(self) -> str:
        """What the tables and the chart call it."""
        size = "×".join(f"{k:,}" for k in self.shape)
        return f"{self.job}, {self.design} {size}".strip()

    def tenfold(self) -> "Row":
        """Make the longer side of the table ten times as long."""
        n, p = self.shape
        return self._replace(shape=(10 * n, p) if n >= p else (n, 10 * p))

    def case(self) -> Case:
        """Make the data, with the folds and penalties that all tools share."""
        job, case = JOBS[self.job], DESIGNS[self.design](*self.shape)
        if job.folds:
            order = np.random.default_rng(0).permutation(len(case.y))
            case = replace(case, folds=order % job.folds)
        return replace(case, **penalties(job.function, case))


AMES = (2930, 74)
ROWS = [
    Row("least squares", "prostate"),
    Row("least squares", "factors", (100_000, 100)),
    Row("least squares", "weighted", (20_000, 50), memory=True),
    Row("least squares", "houses", AMES),
    Row("least squares", "firms", (20_000, 6), memory=True),
    Row("formula", "households"),
    Row("formula", "training"),
    Row("formula", "houses", AMES, memory=True),
    Row("clustered errors", "weighted", (20_000, 20)),
    Row("ANOVA", "households"),
    Row("ridge LOO", "diabetes"),
    Row("ridge LOO", "gasoline"),
    Row("ridge LOO", "factors", (10_000, 100), memory=True),
    Row("ridge LOO", "factors", (200, 5000)),
    Row("lasso path", "prostate"),
    Row("lasso path", "gasoline"),
    Row("lasso path", "factors", (100_000, 100)),
    Row("lasso path", "factors", (1500, 1500)),
    Row("lasso path", "factors", (200, 5000), memory=True),
    Row("lasso path", "factors", (500, 20_000)),
    Row("lasso path", "centred", (500, 20_000)),
    Row("lasso path", "spectra", (200, 1000)),
    Row("lasso path", "dense", (1000, 500)),
    Row("lasso path", "weighted", (5000, 200)),
    Row("lasso CV", "diabetes"),
    Row("lasso CV", "gasoline"),
    Row("lasso CV", "training"),
    Row("lasso CV", "houses", AMES),
    Row("lasso CV", "factors", (10_000, 100), memory=True),
    Row("lasso CV", "dense", (100, 1000)),
    Row("elastic net path", "gasoline"),
    Row("elastic net path", "dense", (200, 2000), memory=True),
    Row("elastic net path", "dollars", (1000, 1000)),
    Row("elastic net CV", "prostate"),
    Row("elastic net CV", "dollars", (2000, 100)),
    Row("PCR CV", "gasoline"),
    Row("PCR CV", "spectra", (2000, 200)),
    Row("PLS CV", "gasoline"),
    Row("PLS CV", "spectra", (200, 2000), memory=True),
    Row("PLS CV", "factors", (10_000, 100)),
    Row("forward", "factors", (1000, 300)),
    Row("backward", "dense", (1000, 300)),
    Row("best subset", "diabetes"),
    Row("best subset", "factors", (500, 15)),
    Row("best subset", "factors", (300, 30), memory=True),
    Row("best subset", "equal", (1000, 30), limit=30),
    Row("stepwise", "training"),
    Row("stepwise", "houses", AMES, limit=20),
]
