"""The data that every tool is given, and its passage between processes.

The rivals' environments import this, so it must not import hatmatrix.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
NUMBERS = ["y", "weights", "folds", "lambdas", "l1_ratio", "intercept"]


def _nothing() -> Array:
    return np.empty(0)


@dataclass(repr=False)
class Case:
    """One problem. A table's categories come after its numbers."""

    X: Array | pd.DataFrame
    y: Array
    formula: str = ""
    weights: Array = field(default_factory=_nothing)
    folds: Array = field(default_factory=_nothing)
    lambdas: Array = field(default_factory=_nothing)
    l1_ratio: float = 1
    intercept: bool = True

    @property
    def w(self) -> Array | None:
        """The weights, as Python's tools take them."""
        return self.weights if len(self.weights) else None

    @property
    def components(self) -> int:
        """How many components PCR and PLS try."""
        return min(self.X.shape[1], 20)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The data for a formula: X beside y."""
        return pd.DataFrame(self.X).assign(y=self.y)

    @cached_property
    def clusters(self) -> Array:
        """Thirty groups of rows."""
        return np.arange(len(self.y)) % 30

    @cached_property
    def has_categories(self) -> bool:
        """What a user knows already, so that no rival pays to find it out."""
        return not pd.DataFrame(self.X).select_dtypes("category").empty

    def matrix(self) -> Array:
        """Make the dummies, afresh each time, so that a rival pays for them."""
        if isinstance(self.X, np.ndarray):
            return self.X
        if self.has_categories:
            return pd.get_dummies(self.X, drop_first=True).to_numpy(float)
        return self.X.to_numpy(float)

    def save(self, folder: Path) -> None:
        """Write raw floats and lines, which R and any NumPy can read."""
        X, names, levels = self.X, [], []
        if isinstance(X, pd.DataFrame):
            names = list(X.columns)
            kinds = X.select_dtypes("category")
            codes = {k: pd.factorize(v, sort=True)[0] for k, v in kinds.items()}
            levels = [k in codes for k in names]
            X = X.assign(**{str(k): v for k, v in codes.items()})
        numbers = {name: getattr(self, name) for name in NUMBERS}
        for name, value in (numbers | {"X": X, "is_kind": levels}).items():
            np.ascontiguousarray(value, dtype=float).tofile(folder / name)
        (folder / "words").write_text("\n".join([self.formula, *names, ""]))

    @classmethod
    def load(cls, folder: Path) -> "Case":
        """Read what `save` wrote."""
        found: dict[str, Any] = {k: np.fromfile(folder / k) for k in NUMBERS}
        found["l1_ratio"] = found["l1_ratio"].item()
        found["intercept"] = bool(found["intercept"].item())
        found["folds"] = found["folds"].astype(int)
        formula, *names = (folder / "words").read_text().splitlines()
        X = np.fromfile(folder / "X").reshape(len(found["y"]), -1)
        if not names:
            return cls(X, formula=formula, **found)
        table = pd.DataFrame(X, columns=names)
        for name in table.columns[np.fromfile(folder / "is_kind") == 1]:
            table[name] = pd.Categorical([f"L{c:06.0f}" for c in table[name]])
        return cls(table, formula=formula, **found)
