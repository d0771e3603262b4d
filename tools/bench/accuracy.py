"""Count each tool's correct digits on NIST's certified problems."""

import numpy as np
from sklearn.linear_model import LinearRegression

import hatmatrix as hm
import nist
from bench.case import Case
from bench.jobs import LM, PINV
from bench.tables import Record
from bench.workers import Workers


def count_digits(name: str, workers: Workers) -> Record:
    """Give one row of the table, with every tool at its defaults."""
    problem = nist.load(name)
    X, y, intercept = problem.X, problem.y, problem.intercept
    workers.load(Case(X, y, intercept=intercept))
    ours = hm.ols(X, y, intercept).table().to_numpy()
    model = LinearRegression(fit_intercept=intercept).fit(X, y)
    found = {
        "hatmatrix": ours[:, 0],
        "scikit-learn": np.r_[model.intercept_, model.coef_][-len(ours) :],
    }
    for heading, tool in ("statsmodels", PINV), ("R lm", LM):
        workers.run(tool, 0, limit=10)
        found[heading] = workers.answer(tool)[::6]
    digits = {tool: nist.digits(b, problem.coef) for tool, b in found.items()}
    digits["Our standard errors"] = nist.digits(ours[:, 1], problem.se)
    return {"Problem": name} | {k: f"{v:z.1f}" for k, v in digits.items()}
