"""One cross-validation for every method."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from hatmatrix.assess.folds import ByFactors, ByRefitting, as_path, read_splits
from hatmatrix.core.model import Model, Path
from hatmatrix.core.problem import design
from hatmatrix.core.report import Report, watched
from hatmatrix.core.rounding import HALF_DIGITS
from hatmatrix.core.types import Data, Indices, Matrix, Vector
from hatmatrix.models.method import solver_of

# A default grid grows by this many penalties at a time. It stops once the last
# half of them change no fold's error by this share of the mean.
GROWTH, SETTLED = 50, 1e-4
Fits = ByFactors | ByRefitting


class CrossValidation(Report):
    """The result of `cross_validate`.

    The smallest error was chosen for being small, so it flatters the best
    model. Score the whole choice on other rows, or by an outer loop.
    """

    path: Path  #: The method, fitted to all the rows.
    errors: Matrix  #: The mean squared error in each fold (row), of each model.
    folds: Indices  #: The last fold that held each row out, or −1 if none did.
    sizes: Vector  #: How many rows each fold holds out, or their total weight.

    @property
    def grid(self) -> Vector:
        """The path's grid."""
        return self.path.grid

    @cached_property
    def mean(self) -> Vector:
        """Each model's mean squared error over all the held-out rows."""
        return self.sizes @ self.errors / self.sizes.sum()

    @cached_property
    def se(self) -> Vector:
        """The standard error of ``mean``, with each fold weighted by its size.

        For K equal folds it is the standard deviation of their errors over √K.
        """
        unit = self.mean.max() or 1  # or the squares of squares may overflow
        squares = ((self.errors - self.mean) / unit) ** 2
        spread = self.sizes @ squares / self.sizes.sum()
        # Repeating the folds brings no new rows, so count those of one pass.
        K = np.count_nonzero(self.sizes[np.unique(self.folds[self.folds >= 0])])
        return unit * np.sqrt(spread / max(K - 1, 1))

    @property
    def best_index(self) -> int:
        """The row of the path with the least error; in a tie, the simplest."""
        return self._simplest(self.mean.min())

    @property
    def one_se_index(self) -> int:
        """The row of the simplest model within one standard error of that."""
        return self._simplest((self.mean + self.se)[self.best_index])

    @property
    def best(self) -> Model:
        """The model with the least error, fitted to all the rows."""
        return self.path[self.best_index]

    @property
    def one_se(self) -> Model:
        """The simplest model within one standard error of the best."""
        return self.path[self.one_se_index]

    def table(self) -> pd.DataFrame:
        """Return each model's error and its standard error."""
        return pd.DataFrame({"mean": self.mean, "se": self.se}, self.path.index)

    def _simplest(self, limit: float) -> int:
        rows = np.flatnonzero(self.mean <= limit)
        return int(rows[self.path.flexibility[rows].argmin()])

    def _report(self) -> tuple[str, pd.DataFrame]:
        rows = [self.best_index, self.one_se_index]
        table = self.table().iloc[rows].reset_index()
        table["nonzero"] = np.count_nonzero(self.path.coefs[rows], axis=1)
        path, grid = self.path, self.grid
        heading = f"{path.title}: {len(self.errors)}-fold cross-validation"
        if path.parameter == "lambda" and len(grid) > 1 and not path.open_ended:
            lam, is_empty = grid[rows[0]], table["nonzero"][0] == 0
            if 0 < lam == grid.min() or (lam == grid.max() and not is_empty):
                heading += "\nThe best is at an end of the grid: try beyond it"
        return heading, table.set_axis(["best", "one_se"])


def cross_validate(
    method: Callable,
    X: Data,
    y: Data,
    folds: Any = 10,
    seed: int = 0,
    **options: Any,
) -> CrossValidation:
    """Estimate the prediction error of each model along a method's path.

    The grid comes from all the rows, and λ is the same in every fold. A default
    grid is carried on until the error turns up or stops changing. Centring,
    scaling and selection are repeated inside each fold, but a formula's knots
    are placed once. A fold whose path ends early repeats one of its models.

    ``method`` is one such as `lasso` or `ols`, and gets the ``options``. Any
    ``weights`` apply to held-out errors too. A function of your own returns a
    path or a model, and if its grid is λ it must take ``lambdas``, or fix them.

    ``folds`` is a count, dealt at random by ``seed``; a label for each row; a
    scikit-learn splitter; or pairs of positions, as its ``split`` gives them.
    With ``len(y)``, `ridge` and ``standardize=False``, it costs only one fit.

    >>> men = hm.datasets.prostate()
    >>> model = hm.cross_validate(hm.lasso, "lpsa ~ . - train", men).one_se
    >>> [name for name, b in zip(model.names, model.coef) if b]
    ['lcavol', 'lweight', 'svi']
    """
    if not callable(method):
        rule = "method must be a function, such as hm.lasso with no brackets"
        raise TypeError(f"{rule}, not a {type(method).__name__}.")
    if isinstance(method, partial) and not method.args:
        options, method = method.keywords | options, method.func
    weights, solver = options.pop("weights", None), solver_of(method)
    fits: Fits
    if solver:
        data = design(X, y, weights, options.pop("intercept", True))
        unscaled = not options.get("standardize", True)
        splits = read_splits(folds, seed, data.y, data.w, data.index)
        fits = ByFactors(solver, data, splits, unscaled)
    else:
        fits = ByRefitting(method, X, y, weights, folds, seed)
    path = as_path(fits.whole(**options))
    is_penalised = path.parameter == "lambda"
    if not is_penalised or "lambdas" not in signature(method).parameters:
        return _score(fits, path, options)
    options["lambdas"] = path.grid
    if solver:
        options |= path.settings
    else:  # giving the grid may change another default, as in the folds
        path = replace(fits.whole(**options), open_ended=path.open_ended)
    least = HALF_DIGITS * path.grid[-1]  # any gain beyond is lost in rounding
    while _is_falling(cv := _score(fits, path, options), least):
        steps = (cv.grid[-1] / cv.grid[-2]) ** np.arange(1, GROWTH + 1)
        options["lambdas"] = np.append(cv.grid, cv.grid[-1] * steps)
        path = replace(fits.whole(**options), open_ended=True)
    return cv


def _score(fits: Fits, path: Path, options: dict) -> CrossValidation:
    """Find the error of each of a path's models in each fold."""
    splits, steps, is_pcr = fits.splits, len(path), path.method == "PCR"
    shortcut = getattr(path, "left_out_residuals", None)
    if shortcut and isinstance(fits, ByFactors) and fits.may_skip:
        rss = shortcut(fits.data) ** 2
    else:
        rss = np.empty((len(splits.sizes), steps))
        scores = watched(fits.folds(options), "folds", len(rss))
        for k, (grid, found) in enumerate(scores):
            if path.parameter == "lambda" and [*grid] != [*path.grid]:
                fault = "method chose different penalties in different folds"
                raise ValueError(f"{fault}. Add an argument called lambdas.")
            # Missing levels cost PCR its middle components, so match both ends.
            if is_pcr and len(path.names) < len(splits.training(k)):
                half, lost = len(found) // 2, steps - len(found)
                found = np.insert(found, [half] * lost, found[half])
            rss[k] = found.take(np.arange(steps), mode="clip")
    rss /= np.where(splits.sizes, splits.sizes, 1)[:, None]
    return CrossValidation(path, rss, splits.labels, splits.sizes)


def _is_falling(cv: CrossValidation, least: float) -> bool:
    """Tell whether a default grid's end is best, and more may be gained."""
    if not cv.path.open_ended or cv.mean[-1] > cv.mean.min():
        return False
    change = abs(cv.errors[:, -1] - cv.errors[:, -GROWTH // 2]).max()
    return bool(change > SETTLED * cv.mean[-1] and cv.grid[-1] > least)
