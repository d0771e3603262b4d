"""Real runs, of the tools that the book's own environment holds."""

import sys

import numpy as np
import pytest

from bench.agreement import AGREEMENT
from bench.jobs import JOBS
from bench.memory import PROMPT_FREEING
from bench.rows import Row
from bench.speed import AGREES, calibrate
from bench.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(scope="module")
def workers():
    with Workers(**PROMPT_FREEING) as started:
        yield started


@pytest.mark.parametrize(
    "row",
    [
        Row("least squares", "weighted", (60, 4)),
        Row("least squares", "houses", (300, 8)),
        Row("least squares", "firms", (60, 3)),
        Row("formula", "training"),
        Row("clustered errors", "weighted", (90, 4)),
        Row("ANOVA", "households"),
        Row("ridge LOO", "spectra", (20, 50)),
        Row("lasso path", "centred", (20, 50)),
        Row("lasso CV", "weighted", (63, 4)),
        Row("elastic net CV", "dollars", (63, 4)),
        Row("PCR CV", "diabetes"),
        Row("PLS CV", "dense", (63, 4)),
    ],
    ids=lambda row: row.name,
)
def test_a_rival_solves_our_problem_and_a_wrong_answer_is_seen(row, workers):
    job, case = JOBS[row.job], row.case()
    workers.load(case)
    workers.run(job.ours, 0, 30)
    ours = workers.answer(job.ours)

    def error_of(answer):
        return job.distance(case, answer, ours)

    *_, tool = (t for t in job.rivals if t.file in ("sklearn", "statsmodels"))
    assert calibrate(workers, tool, error_of, 30).outcome == AGREES
    assert error_of(1.01 * ours) > AGREEMENT


def test_a_run_is_stopped_at_either_limit(workers):
    tool = JOBS["best subset"].ours
    workers.load(Row("best subset", "equal", (100, 32)).case())
    assert workers.run(tool, 0, 0.01) == np.inf
    assert workers.run(tool, 0, 60, most_bytes=0) == np.inf
    workers.load(Row("best subset", "prostate").case())
    assert workers.run(tool, 0, 30) < 30


def test_peak_memory_sees_a_copy_of_the_data_every_time(workers):
    workers.load(case := Row("lasso path", "dense", (100_000, 20)).case())
    lars = JOBS["lasso path"].rivals[0]
    for _ in range(2):
        assert 0.9 < workers.peak(lars, 0, 30) / case.X.nbytes < 3
