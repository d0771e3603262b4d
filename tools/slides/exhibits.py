"""Fit figures, tables and code to a slide."""

import math
import re
from collections.abc import Sequence
from copy import copy

from bs4 import Tag

# What a slide holds, at the sizes in static/deck.css.
MOST_LINES, MOST_ROWS = 21, 13
WIDE = 1.7  # a picture of narrower shape has its caption at the side
DEFINITION = re.compile(r'\n\n+(?= *<span class="k">(?:def|class)<)')


def evenly(parts: Sequence[str], most: int) -> list[Sequence[str]]:
    """Divide into the fewest runs of at most some length, all much alike."""
    size = math.ceil(len(parts) / math.ceil(len(parts) / most))
    return [parts[i : i + size] for i in range(0, len(parts), size)]


def figure(element: Tag) -> list[str]:
    """Tell the style sheet a picture's shape, so that it fills the slide."""
    image = element.select("img", limit=1)[0]
    shape = int(str(image["width"])) / int(str(image["height"]))
    element["style"] = f"--shape: {shape:.4f}"
    element["data-caption"] = "below" if shape >= WIDE else "beside"
    element["data-prevent-swipe"] = ""
    return [str(element)]


def table(element: Tag) -> list[str]:
    """Divide a long table into parts, each with the caption and the head."""
    frame = copy(element)
    rows = [str(row.extract()) for row in frame.select("tbody > tr")]
    return [
        str(frame).replace("</tbody>", "".join(part) + "</tbody>")
        for part in evenly(rows, MOST_ROWS)
    ]


def code(element: Tag, kind: str) -> list[str]:
    """Divide code or its output between functions, and wherever it is long."""
    text = element.select("pre", limit=1)[0].decode_contents().strip("\n")
    return [
        f'<pre class="highlight hm-{kind}">' + "\n".join(lines) + "</pre>"
        for part in DEFINITION.split(text)
        for lines in evenly(part.split("\n"), MOST_LINES)
    ]
