"""Stepwise selection in both directions, a whole term at a time."""

from dataclasses import replace

import numpy as np

from hatmatrix.core.design import design
from hatmatrix.core.linalg import (
    independent_columns,
    invert_triangle,
    lengths,
    r_factor,
)
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Indices
from hatmatrix.methods.fit import Fit
from hatmatrix.methods.least_squares import fit_design, solve, warn_of_aliases


def choose_terms(problem: Problem, charge: float) -> set[int]:
    """From the full model, add or drop the term that helps most, and repeat."""

    def score(terms: set[int]) -> float:
        rss, rank = _rss_and_rank(problem, problem.coding.columns_of(terms))
        return problem.n * np.log(rss) + charge * rank

    terms = set(range(len(problem.coding.terms)))
    while True:
        moves = [terms ^ {t} for t in _worth_trying(problem, terms)]
        now = score(terms)
        changes = [round(score(move) - now, 9) for move in moves]
        # A term that the others span goes too, though the score is the same.
        better = [
            (change, move)
            for change, move in zip(changes, moves, strict=True)
            if change < 0 or (change == 0 and move < terms)
        ]
        if not better:
            return terms
        terms = min(better, key=lambda pair: (pair[0] != 0, pair[0]))[1]


def _rss_and_rank(problem: Problem, columns: Indices) -> tuple[float, int]:
    R = r_factor(np.column_stack([problem.X[:, columns], problem.y]))
    kept = independent_columns(R[:, :-1], problem.noise[columns])
    if len(kept) < len(columns):
        R = r_factor(R[:, [*kept, -1]])
    # Exact fits must tie, and not be ranked by their rounding errors.
    floor = 1e-26 * (problem.y @ problem.y) or 1e-300
    e = R[len(kept) :, -1]
    return float(max(e @ e, floor)), len(kept)


def _worth_trying(problem: Problem, terms: set[int]) -> list[int]:
    """List the terms, last first, without those that cannot be the best move.

    Among terms of one column, one factorisation shows which to drop and which
    to add, provided that no column is redundant.
    """
    coding, X = problem.coding, problem.X
    every = set(range(len(coding.terms)))
    if len(independent_columns(X, problem.noise)) == X.shape[1]:
        inside, outside = map(coding.columns_of, (terms, every - terms))
        R = r_factor(np.column_stack([X[:, inside], X[:, outside], problem.y]))
        k, owner = len(inside), coding.owners
        inverse = invert_triangle(R[:k, :k])
        loss = abs(inverse @ R[:k, -1]) / lengths(inverse.T)
        gain = abs(R[k:, -1] @ R[k:, k:-1]) / lengths(R[k:, k:-1])
        is_single = np.bincount(owner)[owner] == 1
        for columns, merit in (inside, -loss), (outside, gain):
            ranked = columns[np.argsort(-merit)]
            every -= set(owner[ranked[is_single[ranked]][1:]].tolist())
    return sorted(every, reverse=True)


def _select(problem: Problem, criterion: str) -> set[int]:
    charges = {"aic": 2.0, "bic": np.log(problem.n)}
    if str(criterion).lower() not in charges:
        raise ValueError(f"criterion is 'aic' or 'bic', not {criterion!r}.")
    rank = len(independent_columns(problem.X, problem.noise))
    if rank + problem.intercept >= problem.n:
        raise ValueError(
            f"stepwise starts from the full model, which fits all {problem.n} "
            "rows exactly. Use more rows, or forward or lasso."
        )
    return choose_terms(problem, charges[criterion.lower()])


def _restrict(problem: Problem, terms: set[int]) -> Problem:
    columns = problem.coding.columns_of(terms)
    R = r_factor(np.column_stack([problem.X[:, columns], problem.y]))
    return replace(
        problem,
        X=R[:, :-1],
        y=R[:, -1],
        x_mean=problem.x_mean[columns],
        noise=problem.noise[columns],
        coding=problem.coding.restrict(terms),
    )


def stepwise_path(problem: Problem, criterion: str) -> Path:
    """Give the chosen model as a path of one row, over all the columns."""
    terms = _select(problem, criterion)
    _, coef = solve(_restrict(problem, terms))
    coefs = np.zeros((1, problem.X.shape[1]))
    coefs[0, problem.coding.columns_of(terms)] = coef
    return Path.of(problem, "stepwise", "model", coefs)


@solved_by(stepwise_path)
def stepwise(
    X: Data, y: Data, criterion: str = "aic", *, intercept: bool = True
) -> Fit:
    """Add and drop terms while a criterion improves, from the full model.

    A categorical column moves with all its dummies, as in R's ``step``. The
    dummies are those of the full model. So without an intercept, only the
    first categorical column can give every level a coefficient.

    Parameters
    ----------
    X, y, intercept
        As for `ols`. The full model must leave a residual degree of freedom.
    criterion : "aic" or "bic"
        What to minimise.

    Returns
    -------
    Fit
        Least squares on the chosen terms. Its tests and intervals ignore the
        search, so they overstate the evidence for those terms.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> hm.stepwise(men.loc[:, "lcavol":"pgg45"], men["lpsa"], "bic").names
    ['lcavol', 'lweight', 'svi']
    """
    data = design(X, y, intercept)
    problem = data.problem(by_qr=True)
    terms = _select(problem, criterion)
    columns, problem = data.coding.columns_of(terms), _restrict(problem, terms)
    data = replace(
        data,
        X=data.X[:, columns],
        shift=data.shift[[*columns, -1]],
        precision=data.precision[[*columns, -1]],
        coding=problem.coding,
    )
    return warn_of_aliases(fit_design(data, problem))
