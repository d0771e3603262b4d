"""Choose the few frames that stand for an explorer on paper."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from hatmatrix.show.control import Control
from hatmatrix.show.frames import Setting

TALL = 4.2  # inches. Three such frames on a page would be too small to read.


def named(stills: Sequence[Any], controls: list[Control]) -> list[Setting]:
    """Find the frames that have these values."""
    rows = [row if isinstance(row, tuple) else (row,) for row in stills]
    if any(len(row) != len(controls) for row in rows):
        labels = [control.label for control in controls]
        raise ValueError(f"Each of the stills needs a value for {labels}.")
    found = [tuple(map(_position, row, controls)) for row in rows]
    if len(found) not in (2, 3) or len(set(found)) < len(found):
        raise ValueError("stills must name two or three different frames.")
    return found


def telling(
    sliders: list[Control], choice: Control | None, height: float
) -> list[Setting]:
    """Take the opening frame, and one or two that are far from it."""
    start = tuple(control.start for control in sliders)
    first = (0,) * len(sliders)
    last = tuple(len(control.values) - 1 for control in sliders)
    far = first if 2 * sum(start) > sum(last) else last
    if choice:
        other = (choice.start + 1) % len(choice.values)
        three = [(*start, choice.start), (*far, choice.start), (*far, other)]
        return three[::2] if height > TALL else three
    if height > TALL:
        return sorted([start, far])
    middle = tuple(end // 2 for end in last)
    return sorted({first, middle if start in (first, last) else start, last})


def _position(value: Any, control: Control) -> int:
    values = control.values
    if all(isinstance(v, Real) for v in [value, *values]):
        slack = (max(values) - min(values)) / 100  # an end may be rounded
        if min(values) - slack <= value <= max(values) + slack:
            return min(range(len(values)), key=lambda i: abs(values[i] - value))
    if value not in values:
        raise ValueError(
            f"The stills ask for {value!r}, but {control.label!r} has only "
            f"{', '.join(control.texts)}."
        )
    return values.index(value)
