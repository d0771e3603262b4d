import os
from collections import defaultdict

import matplotlib
import matplotlib.pyplot as plt
import pytest
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

import hatmatrix
from shared.exercises import exercises
from shared.solutions import cell_for

matplotlib.use("agg")
os.environ["TQDM_DISABLE"] = (
    "1"  # a slow machine must print what a fast one does
)


@pytest.fixture(autouse=True)
def _doctest_names(doctest_namespace):
    doctest_namespace["hm"] = hatmatrix


@pytest.fixture(autouse=True)
def _close_figures():
    """Keep one test's figures from the next, whichever folder it is in."""
    yield
    plt.close("all")


def pytest_collectstart(collector):
    # Notebooks store each output's plain text alone, and that is compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Test a notebook's solutions in the kernel that has just run its cells."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        for label, exercise in exercises(collector.nb).items():
            if exercise.code or exercise.check:
                item = IPyNbCell.from_parent(
                    collector,
                    name=label,
                    cell_num=len(report.result),
                    cell=new_code_cell(cell_for("verify", exercise)),
                    options=defaultdict(bool),
                )
                report.result.append(item)
    return report
