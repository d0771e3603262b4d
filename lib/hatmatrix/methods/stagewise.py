"""Forward stagewise regression."""

import numpy as np

from hatmatrix.core.arguments import read_count
from hatmatrix.core.design import design
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.methods.greedy import first_largest


def stagewise_coefficients(X: Matrix, y: Vector, max_steps: int) -> Matrix:
    """Keep regressing the residual on one column. Columns have length 1."""
    e, negligible = y, 1e-8 * np.linalg.norm(y)
    steps = []
    for _ in range(max_steps if X.size else 0):
        slopes = e @ X
        j = first_largest(abs(slopes))
        if abs(slopes[j]) <= negligible:
            break
        e = e - slopes[j] * X[:, j]
        steps.append((j, slopes[j]))
    changes = np.zeros((len(steps) + 1, X.shape[1]))
    for row, (j, slope) in enumerate(steps, start=1):
        changes[row, j] = slope
    return np.cumsum(changes, axis=0, out=changes)


def stagewise_path(problem: Problem, max_steps: int) -> Path:
    """Solve a problem by forward stagewise regression."""
    steps = read_count(max_steps, "max_steps")
    length = problem.scale() * np.sqrt(problem.n)
    coefs = stagewise_coefficients(problem.X / length, problem.y, steps)
    coefs /= length
    return Path.of(problem, "stagewise", "step", coefs, df_rule=None)


@solved_by(stagewise_path)
def stagewise(
    X: Data, y: Data, max_steps: int = 10_000, *, intercept: bool = True
) -> Path:
    """Correct one coefficient at a time, and leave the others as they are.

    Each step takes the column with the largest absolute correlation with the
    residual, and adds the residual's slope on it to its coefficient. The fit
    tends to least squares, but slowly if the columns are correlated.

    Parameters
    ----------
    X, y, intercept
        As for `ols`. There may be more columns than rows.
    max_steps : int
        The path ends here, converged or not. It ends sooner if the next step
        would move the fit by less than 1e-8 of the length of the centred y.

    Returns
    -------
    Path
        Row k is the model after k steps. It uses at most k columns.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.stagewise(men[["lcavol", "lweight"]], men["lpsa"])
    >>> path.coefs[[1, 2, -1]].round(2).tolist()
    [[0.72, 0.0], [0.72, 0.61], [0.65, 0.66]]
    """
    return stagewise_path(design(X, y, intercept).problem(), max_steps)
