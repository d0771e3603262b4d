"""Keep questions that give each other away off the same paper."""

import re
from collections.abc import Sequence
from typing import TypeVar

from teach.problems import BANK, Problem
from teach.quick import Quick

Item = TypeVar("Item", bound=Problem | Quick)
PAIRS = re.findall(
    r"(?m)^- (.+) · (.+)", (BANK / "apart.md").read_text("utf-8")
)


def label(item: Problem | Quick) -> str:
    """Give the words whose beginning names an item in the list of pairs."""
    if isinstance(item, Quick):
        return " ".join(item.question.split())
    return f"{item.chapter} {item.name}"


def apart(items: Sequence[Item], *present: Problem) -> list[Item]:
    """Leave out each item that clashes with one present, or one before it."""
    kept: list[Item] = []
    barred = tuple(rival for item in present for rival in _rivals(item))
    for item in items:
        if not label(item).startswith(barred):
            kept.append(item)
            barred += _rivals(item)
    return kept


def _rivals(item: Problem | Quick) -> tuple[str, ...]:
    words, both_ways = label(item), [*PAIRS, *map(reversed, PAIRS)]
    return tuple(other for one, other in both_ways if words.startswith(one))
