"""One linear model, and the path of them that every method returns."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import field
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from hatmatrix.core.arguments import read_level
from hatmatrix.core.problem import Problem
from hatmatrix.core.report import Report
from hatmatrix.core.types import Data, Matrix, Vector
from hatmatrix.tables.coding import Coding


class Model(Report):
    """A fitted linear function of the columns of X."""

    intercept: float  #: The constant term.
    coef: Vector  #: A coefficient for each of ``names``, in the units of X.
    coding: Coding

    @property
    def names(self) -> list[str]:
        """The name of each coefficient. A dummy is ``column[level]``."""
        return list(self.coding.names)

    def predict(self, X: Data) -> Vector:
        """Predict the response for each row of X.

        Columns are found by name if both X and the training data have names,
        and then X needs only those that the model uses.

        >>> fit = hm.ols({"dose": [0, 1, 2]}, [1, 3, 5])
        >>> fit.predict({"dose": [3, 10]}).round(6).tolist()
        [7.0, 21.0]
        """
        used = set(self.coding.owners[self.coef != 0].tolist())
        rows = self.coding.restrict(used).encode_new(X)
        return self.intercept + rows @ self.coef[self.coding.columns_of(used)]

    def _report(self) -> tuple[str, pd.DataFrame]:
        values = {"coef": np.append(self.intercept, self.coef)}
        table = pd.DataFrame(values, self.coding.labels)
        heading, used = "Linear model", self.coef != 0
        if not used.all():
            heading += f" that uses {used.sum()} of {len(used)} columns"
        return heading, table.loc[np.append(True, used)]


class Posterior(Model):
    """A distribution of models. It predicts with their mean."""

    @abstractmethod
    def _describe(self, tails: list[float]) -> dict[str, Vector]:
        """Give the table's columns after the mean, intercept first."""

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Give each posterior mean, sd and central credible interval."""
        tails = [(1 - read_level(level)) / 2, (1 + level) / 2]
        mean = {"mean": np.append(self.intercept, self.coef)}
        return pd.DataFrame(mean | self._describe(tails), self.coding.labels)

    def _report(self) -> tuple[str, pd.DataFrame]:
        return "Posterior means, with 95% credible intervals", self.table()


class Path(Report):
    """One linear model, ``path[i]``, for each value of a parameter.

    >>> path = hm.ridge([0, 1, 2], [1, 3, 5], [2, 0], standardize=False)
    >>> path.predict([3]).round(6).tolist()
    [[5.0, 7.0]]
    """

    method: str  #: The method that made it.
    parameter: str  #: "lambda", "size", "components", "step", or one "model".
    grid: np.ndarray  #: The parameter's value for each model.
    coefs: Matrix  #: A row of coefficients for each model, in the units of X.
    intercepts: Vector  #: Each model's constant term.
    coding: Coding
    problem: Problem | None = None
    # What the solver needs, besides the grid, to repeat it on other rows.
    settings: dict[str, Any] = field(default_factory=dict)
    open_ended: bool = False  # whether the grid is a default one of penalties
    predictor: Callable | None = None  # of coded rows, if coefs cannot do it
    names = cast(list[str], Model.names)  # the same property

    @classmethod
    def of(
        cls,
        problem: Problem,
        method: str,
        parameter: str,
        coefs: Matrix,
        grid: np.ndarray | None = None,
        **rest: Any,
    ) -> Self:
        """Give a solver's rows their intercepts. The default grid is 0, 1..."""
        grid = np.arange(len(coefs)) if grid is None else grid
        rows = grid, coefs, problem.intercept_for(coefs)
        return cls(method, parameter, *rows, problem.coding, problem, **rest)

    @property
    def title(self) -> str:
        """What to call the path when it is printed."""
        mix = float(self.settings.get("l1_ratio", -1))
        return self.method + (f" with l1_ratio = {mix:.7g}" if mix >= 0 else "")

    @property
    def flexibility(self) -> Vector:
        """A number for each row that is smallest for the simplest model."""
        return -self.grid if self.parameter == "lambda" else self.grid

    @property
    def training(self) -> Problem:
        """The training data, compressed."""
        if self.problem is None:
            raise ValueError("This path has not kept its training data.")
        return self.problem

    @cached_property
    def rss(self) -> Vector:
        """Each model's residual sum of squares on the training rows."""
        return self.training.rss(self.coefs)

    @cached_property
    def df(self) -> Vector:
        """Each model's degrees of freedom, not counting the intercept.

        For subsets it counts the columns, with no allowance for the search.
        """
        if (df := self._df()) is None:
            fault = "has no simple formula for its degrees of freedom"
            raise ValueError(f"{self.method} {fault}. Use cross_validate.")
        return df

    def _df(self) -> Vector | None:
        used = np.count_nonzero(self.coefs, axis=1).astype(np.float64)
        return None if self.parameter == "step" else used  # no step refits

    def predict(self, X: Data) -> Matrix:
        """Predict each row of X, with one column for each model."""
        return self.intercepts + self.coding.encode_new(X) @ self.coefs.T

    def table(self) -> pd.DataFrame:
        """Return the coefficients, intercept first, with a row per model."""
        values = np.column_stack([self.intercepts, self.coefs])
        return pd.DataFrame(values, self.index, self.coding.labels)

    @property
    def index(self) -> pd.Index:
        """The grid, as the index of a table."""
        return pd.Index(self.grid, name=self.parameter)

    def __len__(self) -> int:
        return len(self.grid)

    def __getitem__(self, row: int | np.integer) -> Model:
        if not isinstance(row, int | np.integer):
            rule = f"path[i] takes the number of one row, not {row!r}"
            raise TypeError(f"{rule}. path.grid gives each row's parameter.")
        coef = self.coefs[row].copy()
        return Model(float(self.intercepts[row]), coef, self.coding)

    def __iter__(self) -> Iterator[Model]:
        return (self[row] for row in range(len(self)))

    def _report(self) -> tuple[str, pd.DataFrame]:
        table = pd.DataFrame({self.parameter: self.grid})
        table["nonzero"] = np.count_nonzero(self.coefs, axis=1)
        if self.problem is not None:
            table["rss"] = self.rss
        heading = f"{self.title}: {len(self)} model(s)"
        shown = np.linspace(0, len(self) - 1, min(len(self), 12))
        return heading, table.iloc[shown.round().astype(int)]
