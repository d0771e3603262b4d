"""Subset selection: best, forward, backward, stepwise and stagewise."""

from dataclasses import replace
from itertools import count

import numpy as np

from hatmatrix.core.arguments import read_count
from hatmatrix.core.model import Path
from hatmatrix.core.problem import Problem, design
from hatmatrix.core.report import watched
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import Data
from hatmatrix.fast import subsets
from hatmatrix.methods.best_subset import branch_and_bound
from hatmatrix.methods.stagewise import stagewise_coefficients
from hatmatrix.models.aliases import Solution
from hatmatrix.models.fit import Fit
from hatmatrix.models.method import declare, method
from hatmatrix.models.ols import make_fit, ols_path

MAX_COLUMNS = 50


@method
def best_subset(problem: Problem) -> Path:
    """Find the k columns with the smallest RSS, for k from 0 to the rank.

    The arguments are as for `backward`, with at most 50 columns, counting each
    dummy. Its time grows fast if many columns matter about equally, and with
    each set of redundant ones. A search of hours is refused within seconds.

    >>> path = hm.best_subset("lpsa ~ . - train", hm.datasets.prostate())
    >>> [name for name, b in zip(path.names, path[2].coef) if b]
    ['lcavol', 'lweight']
    """
    X, y, p = problem.X, problem.y, problem.X.shape[1]
    if p > MAX_COLUMNS:
        fault = f"best_subset can search at most {MAX_COLUMNS} columns, not {p}"
        raise ValueError(f"{fault} with dummies. Use hm.forward or hm.lasso.")
    _require_spare_row(problem, "best_subset")
    fits = subsets.backward_fits(problem)
    start = fits.take(np.arange(p + 1), axis=0, mode="clip")
    best = branch_and_bound(X, y, start, subsets.StackedTree(problem, start))
    coefs = best[: len(fits)] + 0  # up to the rank, and with −0 as 0
    return Path.of(problem, "best subset", "size", coefs)


@method
def forward(problem: Problem, max_size: int | None = None) -> Path:
    """Start with no columns, and keep adding the one that lowers RSS most.

    Row k is least squares on k columns, up to ``max_size`` or the rank of X.
    The other arguments are as for `ols`, and there may be more columns than
    rows. Dummies enter one at a time; `stepwise` keeps them together.

    >>> path = hm.forward("lpsa ~ . - train", hm.datasets.prostate(), 3)
    >>> [name for name, b in zip(path.names, path[3].coef) if b]
    ['lcavol', 'lweight', 'svi']
    """
    size = problem.n if max_size is None else read_count(max_size, "max_size")
    coefs = subsets.forward_fits(problem, size)
    return Path.of(problem, "forward", "size", coefs)


@method
def backward(problem: Problem) -> Path:
    """Start with every column, and keep dropping the one that is missed least.

    Row k is least squares on k columns, up to the rank of X. The arguments are
    as for `ols`, but with n > p + 1, or n > p without an intercept. Columns
    that `ols` would call aliased are dropped first.

    >>> path = hm.backward("lpsa ~ . - train", hm.datasets.prostate())
    >>> [name for name, b in zip(path.names, path[7].coef) if not b]
    ['gleason']
    """
    _require_spare_row(problem, "backward")
    return Path.of(problem, "backward", "size", subsets.backward_fits(problem))


@method
def stagewise(problem: Problem, max_steps: int = 10_000) -> Path:
    """Correct one coefficient at a time, and leave the others as they are.

    Each step adds the residual's slope on the column most correlated with it.
    Row k is the model after k steps. The fit tends to least squares, slowly if
    the columns are correlated, and ends at ``max_steps`` or once RSS cannot
    fall. The other arguments are as for `forward`.

    >>> path = hm.stagewise("lpsa ~ lcavol + lweight", hm.datasets.prostate())
    >>> path.coefs[[1, 2, -1]].round(2).tolist()
    [[0.72, 0.0], [0.72, 0.61], [0.65, 0.66]]
    """
    steps = read_count(max_steps, "max_steps") if problem.X.size else 0
    length = problem.scale() * np.sqrt(problem.total_weight)
    tiny = HALF_DIGITS / 2 * float(np.linalg.norm(problem.y))  # RSS cannot fall
    coefs = stagewise_coefficients(problem.X / length, problem.y, steps, tiny)
    return Path.of(problem, "stagewise", "step", coefs / length)


def _require_spare_row(problem: Problem, method: str) -> None:
    """Refuse data that the full model would fit exactly, whatever y is."""
    n, p = problem.n, problem.X.shape[1]
    if n <= p + problem.intercept:
        rule = f"{method} needs n > p{' + 1' * problem.intercept}"
        fault = f"has n = {n} rows to fit and p = {p} columns"
        raise ValueError(f"{rule}, but {fault}. Use hm.forward or hm.lasso.")


def choose_terms(problem: Problem, criterion: str) -> set[int]:
    """From the full model, add or drop the term that helps most, and repeat."""
    charges = {"aic": 2.0, "bic": np.log(problem.n)}
    if (charge := charges.get(str(criterion).lower())) is None:
        raise ValueError(f"criterion is 'aic' or 'bic', not {criterion!r}.")
    if (full := Solution(problem)).df == 0:
        fault = f"The full model fits all {problem.n} rows exactly"
        raise ValueError(f"{fault}. Use more rows, or forward or lasso.")
    # Exact fits must tie, and not be ranked by their rounding errors.
    floor = full.is_exact * full.noise**2

    def score(rss: float, rank: int) -> float:
        return problem.n * np.log(max(rss, floor) or 1) + charge * rank

    every = range(len(problem.coding.terms))
    wholes = {t: problem.coding.containing(t) for t in every}
    model, seen = subsets.Neighbours(problem, set(every)), list[set[int]]()
    for _ in watched(count(), "steps"):
        terms, least, best = model.terms, 0.0, None
        # An interaction keeps its parts in the model, and needs them to enter.
        free = {t for t in every if not wholes[t] & terms}
        free -= {whole for t in every if t not in terms for whole in wholes[t]}
        now = score(float(model.e @ model.e), rank := int(model.kept.sum()))
        for t in model.worth_trying(free):
            refit = model.is_vague and full.rss_and_rank(terms ^ {t})
            change = score(*(moved := refit or model.after(t))) - now
            tie = 1 if moved[1] == rank else HALF_DIGITS  # rounding blurs spans
            if abs(change) < tie and t in terms:
                best = t  # the other terms span it, so it goes first
                break
            if change < least - tie:
                least, best = change, t
        if best is None or terms in seen:  # only rounding could lead back
            break
        seen.append(terms)
        if best not in terms - model.tangled or not model.drop(best):
            model = subsets.Neighbours(problem, terms ^ {best})
    return terms


def stepwise_path(problem: Problem, criterion: str = "aic") -> Path:
    """Give the chosen model as a path of one row, over all the columns."""
    path = ols_path(problem, choose_terms(problem, criterion))
    return replace(path, method="stepwise")


def stepwise(
    X: Data,
    y: Data,
    criterion: str = "aic",
    *,
    weights: Data | None = None,
    intercept: bool = True,
) -> Fit:
    """Add and drop terms while "aic" or "bic" improves, from the full model.

    A term moves with all its columns, and an interaction is only ever in the
    model beside its parts. The dummies are those of the full model, which must
    leave a residual degree of freedom. The other arguments are as for `ols`.

    The result is least squares on the chosen terms. Its tests and intervals
    ignore the search, so they overstate the evidence for those terms.

    >>> hm.stepwise("lpsa ~ . - train", hm.datasets.prostate(), "bic").names
    ['lcavol', 'lweight', 'svi']
    """
    data = design(X, y, weights, intercept)
    return make_fit(data.restrict(choose_terms(data.problem(), criterion)))


declare(stepwise, stepwise_path)
