"""Check the settings that a user gives a method."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from hatmatrix.core.types import Vector


def read_grid(values: ArrayLike, name: str) -> Vector:
    """Return one or more finite numbers that are not negative, in order."""
    grid = np.atleast_1d(values)
    if grid.dtype.kind not in "iuf" or grid.ndim > 1:
        raise TypeError(f"{name} must be a number or a list of numbers.")
    if len(grid) == 0:
        raise ValueError(f"{name} is empty. Give at least one value.")
    if len(bad := grid[~np.isfinite(grid) | (grid < 0)]):
        advice = "Use finite numbers, none negative."
        raise ValueError(f"{name} holds {bad[0]:g}. {advice}")
    return grid.astype(np.float64)


def read_number(value: ArrayLike, name: str, zero: bool = False) -> float:
    """Return one finite number above 0, or equal to it if that is allowed."""
    number = np.asarray(value)
    if number.ndim or number.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be a single number, not {value!r}.")
    if not np.isfinite(number) or number < 0 or (number == 0 and not zero):
        least = "at least 0" if zero else "above 0"
        raise ValueError(f"{name} must be finite and {least}, not {number}.")
    return float(number)


def read_count(value: object, name: str, least: int = 0) -> int:
    """Return a whole number that is at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def read_flag(value: object, name: str) -> bool:
    """Return True or False. Python alone would take "no" for True."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def read_level(value: float) -> float:
    """Return the probability that an interval is to have."""
    if not (isinstance(value, Real) and 0 < value < 1):
        rule = "level must lie between 0 and 1, such as 0.95"
        raise ValueError(f"{rule}, not {value!r}.")
    return float(value)
