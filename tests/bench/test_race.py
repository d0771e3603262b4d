"""The rules of the race, with rivals whose behaviour is known."""

import numpy as np
import pytest

from bench import speed, tables
from bench.agreement import AGREEMENT
from bench.jobs import Tool
from bench.rows import Row
from bench.speed import AGREES, DISAGREES, STOPPED, Result

ROW = Row("lasso path", "prostate")
OURS = Result(Tool("hatmatrix", "ours", "lasso"), AGREES, 0.01)


class Solver:
    """Stands in for the workers. Its answer is its error."""

    def __init__(self, error, seconds=lambda tol: 1):
        self.error, self.seconds = error, seconds

    def run(self, tool, tol, limit):
        self.tol = tol
        return self.seconds(tol) if self.seconds(tol) <= limit else np.inf

    def answer(self, tool):
        return self.error(self.tol)

    def calibrate(self, iterative=True, best=np.inf):
        return speed.calibrate(
            self, Tool("", "", "", iterative), float, 5, best
        )


def rival(name, outcome, seconds, file="sklearn"):
    return Result(Tool(name, file, ""), outcome, seconds)


@pytest.mark.parametrize("power", [0.5, 1, 2])
@pytest.mark.parametrize("factor", [0.3, 1, 7])
def test_a_rival_gets_nearly_the_loosest_tolerance_that_agrees(power, factor):
    found = Solver(lambda tol: factor * tol**power).calibrate()
    loosest = (AGREEMENT / factor) ** (1 / power)
    assert found.outcome == AGREES
    assert loosest / 2.001 <= found.tol <= loosest


@pytest.mark.parametrize("iterative", [True, False])
@pytest.mark.parametrize("error", [2 * AGREEMENT, np.nan, np.inf])
def test_a_wrong_answer_never_agrees(error, iterative):
    assert Solver(lambda tol: error).calibrate(iterative).outcome == DISAGREES


def test_a_rival_that_runs_out_of_time_is_given_the_limit():
    found = Solver(lambda tol: tol, lambda tol: 0.01 / tol).calibrate()
    assert (found.outcome, found.seconds) == (STOPPED, 5)


def test_a_rival_is_stopped_early_only_if_it_cannot_be_the_fastest():
    solver = Solver(lambda tol: tol, lambda tol: -0.01 * np.log(tol))
    needs = solver.calibrate().seconds
    assert solver.calibrate(best=needs).outcome == AGREES
    found = solver.calibrate(best=needs / 3)
    assert found.outcome == STOPPED
    assert needs / 3 < found.seconds < needs


def test_the_fastest_rival_that_agrees_sets_the_ratio():
    rivals = [
        rival("wrong", DISAGREES, 0.001),
        rival("Python", AGREES, 0.03),
        rival("slow", STOPPED, 0.2),
        rival("glmnet", AGREES, 0.01996, "R"),
    ]
    found = tables.summary(ROW, OURS, rivals)
    assert found["Fastest rival"] == "glmnet"
    assert (found["Ratio"], found["Python ratio"]) == ("1.99", "3.00")


def test_a_time_limit_gives_only_a_lower_bound():
    found = tables.summary(ROW, OURS, [rival("slow", STOPPED, 5)])
    assert (found["Its ms"], found["Ratio"]) == ("5000+", "500+")


def test_a_row_fails_if_every_rival_disagrees():
    with pytest.raises(RuntimeError, match="No rival agrees"):
        tables.summary(ROW, OURS, [rival("wrong", DISAGREES, 1)])
