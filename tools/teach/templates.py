"""Put computed numbers into Markdown, written as a person would write them.

TeX has taken the braces, so a template says ``<<slope>>`` for a value,
``<<slope|frac>>`` for a filter, and ``<% if ... %>`` for a choice.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import jinja2
import numpy as np
import pandas as pd

LARGEST_DENOMINATOR = 1000


def number(value: Any) -> Any:
    """Write a float in four significant figures, or in full if it is short."""
    if not isinstance(value, float | np.floating):
        return value
    value = float(value)
    if abs(value - round(value)) < 1e-9 or abs(value) >= 10_000:
        return str(round(value))
    if abs(value - round(value, 4)) < 1e-9:
        return f"{value:.4f}".rstrip("0")
    return np.format_float_positional(value, 4, False, False, "k").rstrip(".")


def frac(value: float) -> str:
    """Write an exact fraction, and refuse one that no hand would reach."""
    exact = Fraction(float(value)).limit_denominator(LARGEST_DENOMINATOR)
    if abs(exact - value) > 1e-9:
        raise ValueError(f"{value} is not a simple fraction.")
    top, bottom = exact.as_integer_ratio()
    sign = "-" * (top < 0)
    return (
        str(top) if bottom == 1 else rf"{sign}\frac{{{abs(top)}}}{{{bottom}}}"
    )


def places(value: float, count: int) -> str:
    """Round to so many decimal places."""
    return f"{value:z.{count}f}"


def signed(value: Any) -> str:
    """Write a term of a sum, with its sign: "+ 2" or "- 2"."""
    text = str(number(value))
    return f"- {text[1:]}" if text.startswith("-") else f"+ {text}"


def factor(value: Any) -> str:
    """Put brackets round a negative number, to multiply or square it."""
    text = str(number(value))
    return rf"\left({text}\right)" if text.startswith("-") else text


def vector(values: Any, entry: str = "number") -> str:
    """Write (1, 2, 3), with each entry put through the filter so named."""
    entries = ", ".join(str(FILTERS[entry](value)) for value in values)
    return rf"\left({entries}\right)" if "frac" in entries else f"({entries})"


def matrix(rows: Any, entry: str = "number") -> str:
    """Write a matrix in TeX."""
    lines = (" & ".join(str(FILTERS[entry](v)) for v in row) for row in rows)
    return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"


def output(table: pd.DataFrame | pd.Series, count: int = 3) -> str:
    """Show a table as a program would print it."""
    text = table.to_string(na_rep="", float_format=lambda v: places(v, count))
    return f"```\n{text}\n```"


FILTERS: dict[str, Any] = {
    write.__name__: write
    for write in (number, frac, places, signed, factor, vector, matrix, output)
}
_ENVIRONMENT = jinja2.Environment(
    *("<%", "%>", "<<", ">>", "<#", "#>"),
    undefined=jinja2.StrictUndefined,
    finalize=number,
)
_ENVIRONMENT.filters |= FILTERS
_compiled = cache(_ENVIRONMENT.from_string)


def fill(template: str, values: dict[str, Any]) -> str:
    """Give the Markdown of a template. A name with no value is an error."""
    if taken := values.keys() & {"true", "false", "none"}:
        raise ValueError(
            f"Rename {taken}, which a template reads as a constant."
        )
    # Jinja would take a minus sign there for an order to trim spaces.
    return _compiled(template.replace("<<-", "<< -")).render(values).strip()
