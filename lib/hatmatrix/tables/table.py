"""The shape and the labels of what a user passes in."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from hatmatrix.core.types import Data, Indices, Labels, Vector
from hatmatrix.tables import columns
from hatmatrix.tables.columns import listing

# A DataFrame, or a 2-D array of real numbers.
Table = pd.DataFrame | NDArray[Any]


def to_pandas(X: Any) -> Any:
    """Convert another library's data frame or series. Leave all else alone."""
    if isinstance(X, pd.DataFrame | pd.Series | np.ndarray | list | dict):
        return X
    import narwhals as nw  # slow to import

    frame = nw.from_native(X, pass_through=True, allow_series=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, nw.DataFrame):
        return pd.DataFrame({n: to_pandas(frame[n]) for n in frame.columns})
    if not isinstance(frame, nw.Series):
        return X
    column = pd.Series(frame.to_numpy(), name=frame.name or None)
    if isinstance(frame.dtype, nw.Enum):
        return column.astype(pd.CategoricalDtype([*frame.dtype.categories]))
    return column


def as_table(X: Data, name: str = "X", flat_is_row: bool = False) -> Table:
    """Give the input two dimensions, without changing its values."""
    if isinstance(X := to_pandas(X), pd.DataFrame):
        return X
    if not isinstance(X, np.ndarray) and issparse(X):
        raise TypeError(f"{name} is sparse. Convert it with .toarray().")
    if isinstance(X, dict):
        one_row = all(np.ndim(value) == 0 for value in X.values())
        return pd.DataFrame([X] if one_row else X)
    if isinstance(X, pd.Series) and (X.name is not None or not flat_is_row):
        return X.to_frame()
    try:
        array = np.asanyarray(X)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length.") from error
    if array.ndim > 2 or (array.ndim == 0 and array.dtype.kind not in "biufU"):
        kind = f"{array.ndim}-dimensional {type(X).__name__}"
        raise TypeError(f"{name} must be a table or one column, not a {kind}.")
    if array.dtype.kind == "U":  # NumPy turned any numbers beside it into text
        array = np.array(X, dtype=object)
    if array.ndim < 2:
        array = array.reshape(1, -1) if flat_is_row else array.reshape(-1, 1)
    if array.dtype.kind in "biuf" and not np.ma.isMaskedArray(array):
        return np.asarray(array)  # a column of an np.matrix would stay 2-D
    return pd.DataFrame(array).infer_objects()


def is_named(X: Data) -> bool:
    """Tell whether the input names its columns."""
    has_name = isinstance(X, pd.Series) and X.name is not None
    return has_name or isinstance(X, pd.DataFrame | dict)


def named(data: Data) -> pd.DataFrame:
    """Give a formula's table, whose columns cannot be found by position."""
    if not is_named(data := to_pandas(data)):
        raise TypeError("A formula needs a table whose columns have names.")
    return pd.DataFrame(as_table(data))


def dtypes_of(table: Table) -> list[Any]:
    """Return the type of each column."""
    if isinstance(table, pd.DataFrame):
        return table.dtypes.tolist()
    return [table.dtype] * table.shape[1]


def is_plain(dtype: object) -> bool:
    """Tell whether a column of this type already holds NumPy numbers."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def require_distinct(names: list[str]) -> None:
    """Refuse repeated column names."""
    if len(set(names)) < len(names):
        twice = listing(name for name, k in Counter(names).items() if k > 1)
        fault = f"X has more than one column named {twice}"
        raise ValueError(f"{fault}. Rename them.")


def select(table: pd.DataFrame, wanted: list[str]) -> pd.DataFrame:
    """Return the wanted columns, in the wanted order."""
    have = [str(name) for name in table.columns.tolist()]
    if have == wanted:
        return table
    position = {name: j for j, name in enumerate(have)}
    if absent := [name for name in wanted if name not in position]:
        lack = f"X lacks the column(s) {listing(absent)}, which the model needs"
        raise ValueError(f"{lack}. It has {listing(have, 10)}.")
    needed = set(wanted)
    require_distinct([name for name in have if name in needed])
    return table.iloc[:, [position[name] for name in wanted]]


def index_of(X: object) -> Labels:
    """Return the labels of the rows, if they have any."""
    if isinstance(X, dict) and any(index_of(v) is not None for v in X.values()):
        X = as_table(X)  # it takes its index from those values
    return X.index if isinstance(X, pd.DataFrame | pd.Series) else None


def require_same_rows(
    index: Labels, n: int, other: object, m: int, name: str, first: str = "X"
) -> None:
    """Refuse to pair m other rows with n so labelled, unless they match."""
    if n != m:
        counts = f"{first} has {n} rows but {name} has {m}"
        raise ValueError(f"{counts}. Select the same rows of both.")
    labels = index_of(other)
    if not (index is None or labels is None or index.equals(labels)):
        fault = f"The pandas indexes of {first} and {name} disagree"
        align = f"Align them with {name}.loc[{first}.index]"
        advice = f"{align}, or pass {name}.to_numpy() to pair rows by position."
        raise ValueError(f"{fault}, so their rows may not match. {advice}")


def read_column(values: Data, argument: str) -> tuple[Vector, float]:
    """Return one column of finite floats, and their relative rounding error."""
    name = argument
    if isinstance(values := to_pandas(values), pd.Series):
        if is_named(values) and argument != "weights":
            name = str(values.name)
        values = values.to_numpy() if is_plain(values.dtype) else values
    table = as_table(values, argument)
    if (p := table.shape[1]) != 1:
        order = " The predictors come first, then y." if argument == "y" else ""
        raise ValueError(f"{argument} must be one column, but has {p}.{order}")
    if isinstance(table, pd.DataFrame):
        column = table.iloc[:, 0]
        floats, dtype = columns.read_numbers(name, column), column.dtype
    else:
        floats, dtype = table[:, 0].astype(np.float64), table.dtype
    columns.require_complete(floats[:, None], [name])
    return floats, columns.precision(dtype)


def read_weights(weights: Any, X: Data, index: Labels, n: int) -> Vector:
    """Check a weight for each of the n rows of X, or the name of its column."""
    if weights is None:
        return np.ones(n)
    if isinstance(weights, str):
        weights = select(pd.DataFrame(as_table(X)), [weights])
    w, _ = read_column(weights, "weights")
    require_same_rows(index, n, weights, len(w), "weights")
    if w.min() < 0:
        raise ValueError(f"weights is negative at position {w.argmin()}.")
    if not w.any():
        raise ValueError("weights are all 0, which leaves no row to fit.")
    return w


def read_groups(labels: Any, index: Labels, n: int, name: str) -> Indices:
    """Give each row the position of its label among the sorted labels."""
    given = np.asarray(labels)
    if given.shape != (n,):
        need = f"{name} must have one label for each of the {n} rows"
        raise ValueError(f"{need}, but has shape {given.shape}.")
    require_same_rows(index, n, labels, n, name)
    groups, found = pd.factorize(given, sort=True)
    if (groups < 0).any():
        raise ValueError(f"{name} has missing labels. Give every row one.")
    if len(found) < 2:
        raise ValueError(f"{name} has only one label. Use at least two.")
    return groups


def read_labelled(values: Any, names: list[str], name: str) -> Vector:
    """Return a number for each name: by label if possible, or else in order."""
    wanted = listing(names)
    if isinstance(values, pd.Series | dict):
        values = pd.Series(values)
        if not values.index.equals(pd.RangeIndex(len(values))):
            if sorted(map(str, values.index)) != sorted(names):
                found = f"{name} is labelled {listing(values.index)}"
                raise ValueError(f"{found}, but needs each of {wanted} once.")
            values = values.rename(index=str)[names]
    if np.shape(values) != (len(names),):
        raise ValueError(f"{name} needs one number for each of {wanted}.")
    return np.array(values, dtype=np.float64)
