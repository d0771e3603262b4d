"""Split rows into folds."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hatmatrix.core.arguments import read_count
from hatmatrix.core.types import Indices


def fold_labels(n: int, folds: int | ArrayLike = 10, seed: int = 0) -> Indices:
    """Give each of n rows the number of its fold, counted from 0.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int, or one label for each row
        A count deals the shuffled rows into folds of nearly equal size. Rows
        that share a label stay together.
    seed : int
        Fixes the shuffle.

    Examples
    --------
    >>> hm.fold_labels(4, ["b", "a", "b", "c"]).tolist()
    [1, 0, 1, 2]
    >>> np.bincount(hm.fold_labels(10, 3)).tolist()
    [4, 3, 3]
    """
    n = read_count(n, "n")
    if np.ndim(folds) == 0:
        count = read_count(folds, "folds", least=2)
        if count > n:
            raise ValueError(
                f"folds is {count}, but there are only {n} row(s). Use fewer "
                "folds."
            )
        rng = np.random.default_rng(read_count(seed, "seed"))
        return rng.permutation(n) % count
    given = np.asarray(folds)
    if given.shape != (n,):
        raise ValueError(
            f"folds must be a count or one label for each of the {n} rows, "
            f"but has shape {given.shape}."
        )
    labels, found = pd.factorize(given, sort=True)
    if (labels < 0).any():
        raise ValueError("folds has missing labels. Give every row a fold.")
    if len(found) < 2:
        raise ValueError("folds has only one label. Use at least two.")
    return labels
