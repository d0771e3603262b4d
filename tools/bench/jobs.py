"""What can be timed: each job in hatmatrix, and who else can do it."""

from collections.abc import Callable
from typing import NamedTuple

from bench import agreement
from bench.case import Array, Case


class Tool(NamedTuple):
    """A function in one of the files of solvers/."""

    name: str
    file: str
    function: str
    iterative: bool = False  # it takes a tolerance
    tall: bool = False  # it forms X'X, so it is no use on wide data


class Job(NamedTuple):
    """Our function, its rivals, and how to compare their answers.

    The likely winners come first, since they set the time limit of the rest.
    R comes last, so that the fastest in Python is always found.
    """

    function: str
    distance: Callable[[Case, Array, Array], float]
    rivals: list[Tool]
    folds: int = 0

    @property
    def ours(self) -> Tool:
        """The tool that the rivals are compared with."""
        return Tool("hatmatrix", "ours", self.function)


def _r(name: str, function: str = "") -> Tool:
    return Tool(name, "R", function or name)


def _statsmodels(function: str) -> Tool:
    return Tool("statsmodels", "statsmodels", function)


LM, PINV = _r("lm"), _statsmodels("ols")
OLS = [Tool("statsmodels, QR", "statsmodels", "ols_qr"), PINV, LM]
LARS = [
    Tool("lars_path, Gram", "sklearn", "lars_gram", tall=True),
    Tool("lars_path", "sklearn", "lars"),
]
DESCENT = [
    Tool("adelie, Gram", "adelie", "gram", iterative=True, tall=True),
    Tool("adelie", "adelie", "naive", iterative=True),
    Tool("enet_path", "sklearn", "descent", iterative=True),
    Tool("celer", "celer", "path", iterative=True),
    Tool("skglm", "skglm", "path", iterative=True),
    Tool("glmnet, Gram", "R", "covariance", iterative=True, tall=True),
    Tool("glmnet", "R", "naive", iterative=True),
]
PCR = [Tool("PCA", "sklearn", "pcr"), _r("pls", "svdpc")]
PLS = [Tool("PLSRegression", "sklearn", "pls"), _r("pls", "kernelpls")]
RIDGE = [Tool("RidgeCV", "sklearn", "ridge")]
FORMULA = [_statsmodels("formula"), _r("lm", "formula")]
ANOVA = [_statsmodels("anova"), _r("drop1")]
CLUSTERS = [_statsmodels("clusters")]

entries = agreement.entries
JOBS = {
    "least squares": Job("ols", agreement.table, OLS),
    "formula": Job("formula", entries, FORMULA),
    "clustered errors": Job("clusters", entries, CLUSTERS),
    "ANOVA": Job("anova", entries, ANOVA),
    "ridge LOO": Job("ridge", agreement.errors, RIDGE),
    "lasso path": Job("lasso", agreement.path, LARS + DESCENT),
    "lasso CV": Job("lasso", agreement.path, LARS + DESCENT, 10),
    "elastic net path": Job("elastic_net", agreement.path, DESCENT),
    "elastic net CV": Job("elastic_net", agreement.path, DESCENT, 10),
    "PCR CV": Job("pcr", agreement.errors, PCR, 10),
    "PLS CV": Job("pls", agreement.errors, PLS, 10),
    "forward": Job("forward", entries, [_r("leaps", "forward")]),
    "backward": Job("backward", entries, [_r("leaps", "backward")]),
    "best subset": Job("best_subset", entries, [_r("leaps", "exhaustive")]),
    "stepwise": Job("stepwise", entries, [_r("step")]),
}
