"""Fit figures, tables and code to a slide."""

import math
import re
from collections.abc import Sequence
from copy import copy

from bs4 import Tag

# What a slide holds, at the sizes in static/deck.css.
MOST_LINES, MOST_ROWS, MOST_PIXELS = 21, 13, 596
WIDE, TALL = 1.7, 1.26  # a picture's width over its height
DEFINITION = re.compile(r'\n\n+(?= *<span class="k">(?:def|class)<)')


def evenly(parts: Sequence[str], most: int) -> list[Sequence[str]]:
    """Divide into the fewest runs of at most some length, all much alike."""
    size = math.ceil(len(parts) / math.ceil(len(parts) / most))
    return [parts[i : i + size] for i in range(0, len(parts), size)]


def figure(element: Tag) -> list[str]:
    """Tell the style sheet a picture's shape, so that it fills the slide."""
    image = element.select("img", limit=1)[0]
    width, height = int(str(image["width"])), int(str(image["height"]))
    shape = width / height
    element["style"] = f"--shape: {shape:.4f}"
    element["data-shape"] = (
        "wide" if shape >= WIDE else "tall" if shape <= TALL else "middling"
    )
    element["data-prevent-swipe"] = ""
    if height <= MOST_PIXELS or element.form:
        return [str(element)]
    parts = []  # sooner than shrink, it shows its top and then its bottom
    for part in ["top", "bottom"]:
        element["data-part"] = part
        parts.append(str(element))
    return parts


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
