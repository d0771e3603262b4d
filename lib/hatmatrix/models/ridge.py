"""Ridge regression."""

import numpy as np

from hatmatrix.core.arguments import read_grid
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Values
from hatmatrix.fast.svd import RidgePath, Spectrum
from hatmatrix.methods.ridge import lambda_for_df
from hatmatrix.models.method import method


@method
def ridge(
    problem: Problem,
    lambdas: Values | None = None,
    *,
    df: Values | None = None,
    standardize: bool = True,
) -> RidgePath:
    """Minimise ½·RSS + ½·λ‖β‖², for each λ, from one SVD.

    The penalties may be in any order, and 0 gives the shortest least-squares
    solution. The default is 100 values, from nearly no fit to nearly least
    squares. Or give ``df``, to get the penalties with those degrees of freedom.

    ``standardize`` penalises each coefficient times its column's standard
    deviation (divisor n), so that units do not matter. The other arguments are
    as for `ols`, but there may be more columns than rows.

    >>> path = hm.ridge("lpsa ~ . - train", hm.datasets.prostate(), df=[2, 8])
    >>> path.grid.round(1).tolist(), path.coefs[:, 0].round(2).tolist()
    ([230.1, 0.0], [0.16, 0.56])
    """
    if lambdas is not None and df is not None:
        raise ValueError("Give lambdas or df, but not both.")
    grid = None if lambdas is None else read_grid(lambdas, "lambdas")
    penalised = grid is not None and bool(grid.all())
    spectrum = Spectrum(*problem.full_rank(standardize, penalised))
    d = spectrum.d
    if df is not None:
        wanted = read_grid(df, "df")
        if len(bad := wanted[(wanted == 0) | (wanted > len(d))]):
            rule = f"It must be above 0 and at most {len(d)}, the rank of X."
            raise ValueError(f"df holds {bad[0]:g}. {rule}")
        grid = lambda_for_df(d, wanted)
    elif grid is None:  # span all the penalties that matter
        largest, smallest = d[[0, -1]] if len(d) else (1, 1)
        grid = np.geomspace(1000 * largest**2, smallest**2 / 1000, 100)
    has_32_bits = (problem.noise > problem.noise_64).any()
    if has_32_bits and not penalised and grid.all():
        spectrum = Spectrum(*problem.full_rank(standardize, penalised=True))
    coefs = spectrum.coefficients(grid)
    rest: dict = {"svd": spectrum, "settings": {"df": None}}
    rest["open_ended"] = lambdas is None and df is None
    return RidgePath.of(problem, "ridge", "lambda", coefs, grid, **rest)
