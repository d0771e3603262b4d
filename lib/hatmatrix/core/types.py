"""Names for the kinds of array that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pandas import DataFrame, Index, Series
from typing_extensions import TypeAliasType

# A signature shows a TypeAliasType by its name, not as a screen of unions.
Vector = TypeAliasType("Vector", NDArray[np.float64])
Matrix = TypeAliasType("Matrix", NDArray[np.float64])
Indices = TypeAliasType("Indices", NDArray[np.intp])
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = Index | None  # of the rows, if they have any
Knot: TypeAlias = tuple[float, Vector]  # a penalty, and the solution there

# What a user may pass, before it is checked.
Data = TypeAliasType("Data", ArrayLike | DataFrame | Series | dict[str, Any])
Values = TypeAliasType("Values", ArrayLike)

EPS = float(np.finfo(np.float64).eps)
