"""The elastic net."""

from fractions import Fraction
from functools import partial
from inspect import unwrap
from numbers import Real

import numpy as np

from hatmatrix.core.arguments import read_grid
from hatmatrix.core.linalg import lengths
from hatmatrix.core.model import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import EPS, Matrix, Values, Vector
from hatmatrix.fast import elastic_net as net
from hatmatrix.fast.svd import svd
from hatmatrix.fast.working_set import sparse_path
from hatmatrix.methods.homotopy import lambda_max
from hatmatrix.methods.ridge import effective_df
from hatmatrix.models.lasso import lasso, lasso_grid
from hatmatrix.models.method import method
from hatmatrix.models.ridge import ridge


class NetPath(Path, kw_only=True):
    """The `Path` of `elastic_net`."""

    standardize: bool

    def _df(self) -> Vector:
        """Give each model the df of ridge regression on its active columns."""
        X = self.training.full_rank(self.standardize, self.grid.all().item())[0]
        spectra = (svd(X[:, coef != 0])[1] for coef in self.coefs)
        l2 = float(1 - self.settings["l1_ratio"]) * self.grid[:, None]
        pairs = zip(spectra, l2, strict=True)
        return np.concatenate([effective_df(d[d > 0], lam) for d, lam in pairs])

    @property
    def l1_ratio(self) -> float:
        """The mix α. Give it with ``lambdas`` to get these models again."""
        return float(self.settings["l1_ratio"])


@method
def elastic_net(
    problem: Problem,
    lambdas: Values | None = None,
    *,
    l1_ratio: float | Fraction | None = None,
    standardize: bool = True,
) -> NetPath:
    """Minimise ½·RSS + λ·(α‖β‖₁ + ½(1 − α)‖β‖²), for each λ.

    The arguments are as for `ridge`. λ = 0 gives the limit as λ falls to 0. The
    default is 100 values, from the smallest λ that zeroes every coefficient
    down to where neither penalty matters much.

    ``l1_ratio`` is α, from 0 for ridge regression to 1 for the lasso. The
    default is ½ if you give ``lambdas``. Otherwise it is s/(1 + s), where s is
    the standard deviation of y, which makes the path the same in any units.

    >>> X, y = np.eye(3), [3, -2, 0.5]
    >>> path = hm.elastic_net(X, y, 2, standardize=False, intercept=False)
    >>> path.coefs.round(6).tolist()
    [[1.0, -0.5, 0.0]]
    """
    s = np.linalg.norm(problem.y).item() / problem.total_weight**0.5 or 1
    if l1_ratio is None:  # a float would lose 1 − α when s is huge
        l1_ratio = Fraction(s) / (1 + Fraction(s)) if lambdas is None else 0.5
    if not (isinstance(l1_ratio, Real) and 0 <= l1_ratio <= 1):
        rule = "l1_ratio must be one number from 0 to 1"
        raise ValueError(f"{rule}, not {l1_ratio!r}.")
    if l1_ratio in (0, 1):
        solve = unwrap(lasso if l1_ratio else ridge)
        pure = solve(problem, lambdas, standardize=standardize)
        coefs, grid = pure.coefs, pure.grid
    else:
        l1, l2 = float(l1_ratio) / s, float(1 - l1_ratio)  # per λ, for y / s
        grid = None if lambdas is None else read_grid(lambdas, "lambdas")
        penalised = grid is None or bool(grid.all())
        y, scale = problem.y, problem.scale(standardize)
        X = problem.X / scale
        if grid is None:
            grid = _default_grid(problem, X, lambda_max(X, y / s) / l1, l2)
        if l2 * grid.min() <= net.LEAST_RIDGE * np.sum(lengths(X) ** 2):
            X, y, _ = problem.full_rank(standardize, penalised)
        y = y / s
        solver = partial(net.net_coefficients, ratio=l2 / l1)
        coefs = sparse_path(solver, X, y, np.where(grid, l1 * grid, np.inf))
        if not penalised:  # those rows were passed over, as if λ were infinite
            coefs[grid == 0] = net.least_penalty(X, y, l2 / l1)
        coefs *= s / scale
    rest: dict = {"standardize": standardize, "open_ended": lambdas is None}
    rest["settings"] = {"l1_ratio": l1_ratio}
    return NetPath.of(problem, "elastic net", "lambda", coefs, grid, **rest)


def _default_grid(problem: Problem, X: Matrix, top: float, l2: float) -> Vector:
    """Extend the lasso's grid, if need be, until the ridge is slight too."""
    grid = lasso_grid(problem, (1 + 4 * EPS) * top)  # safely above λ_max
    typical = np.sum(lengths(X) ** 2) / max(min(X.shape), 1) or 1  # mean dⱼ²
    slight = typical * (grid[-1] / grid[0]) / l2
    if slight < grid[-1]:  # only then does the rank matter
        slight *= min(X.shape) / max(len(problem.full_rank(False, True)[0]), 1)
    return np.geomspace(grid[0], min(grid[-1], slight), len(grid))
