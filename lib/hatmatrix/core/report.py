"""Print results and progress, in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from time import monotonic

import pandas as pd
from typing_extensions import dataclass_transform

PATIENCE = 2  # seconds
STYLE: dict = {"na_rep": "", "max_rows": 60}
STYLE["float_format"] = lambda value: f"{value:z#.4g}".rstrip(".")


@dataclass_transform(eq_default=False, frozen_default=True)
class Report(ABC):
    """A frozen dataclass of results, which prints as a heading and a table."""

    def __init_subclass__(cls, kw_only: bool = False, eq: bool = False) -> None:
        dataclass(frozen=True, eq=eq, repr=False, kw_only=kw_only)(cls)

    @abstractmethod
    def _report(self) -> tuple[str, pd.DataFrame]:
        """Return the heading and the table."""

    def __repr__(self) -> str:
        heading, table = self._report()
        return f"{heading}\n{table.to_string(**STYLE)}"

    def _repr_html_(self) -> str:
        heading, table = self._report()
        lines = escape(heading).replace("\n", "<br>")
        body = f"<p>{lines}</p>{table.to_html(border=0, **STYLE)}"
        # The classes stop a "$" in a column's name from starting a formula.
        classes = "hm-report tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}">{body}</div>'


def watched(items: Iterable, what: str, total: int | None = None) -> Iterator:
    """Yield the items, with a bar that appears late and is then erased."""
    rest, start = iter(items), monotonic()
    for done, item in enumerate(rest, start=1):
        yield item
        if monotonic() - start > PATIENCE:
            from tqdm import tqdm  # slow to import

            yield from tqdm(rest, what, total, leave=False, initial=done)
