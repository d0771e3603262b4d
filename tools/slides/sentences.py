"""Cut prose into sentences, each with the formulas that it displays."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from bs4 import Tag

# A stop that does not close an initial, and then the start of a sentence.
END = re.compile(r"(?<!\b[A-Z])[.?!][”’)]?\s+(?=[A-Z\d(“])")
CLOSED = re.compile(r"[.?!]\s*(\\end\{\w+\}\s*)*\\\]\s*$")


def split(paragraph: Tag) -> list[str]:
    """Give the HTML of each sentence of a paragraph."""
    html = mask = ""
    for child in paragraph.children:
        if isinstance(child, Tag):
            # No cut may fall within an element, though a stop may end one.
            last = child.get_text()[-1:] if child.name != "strong" else ""
            part = str(child)
            mask += last.rjust(len(part), "X")
        else:
            part = child.output_ready()  # type: ignore[attr-defined]
            mask += part
        html += part
    cuts = [0, *(stop.end() for stop in END.finditer(mask)), len(html)]
    return [f"<p>{html[a:b].strip()}</p>" for a, b in pairwise(cuts)]


def items(block: Tag) -> Iterator[str]:
    """Give each item of a list as a list of its own, with its number."""
    for number, item in enumerate(block.find_all("li", recursive=False)):
        start = int(str(block.get("start", "1"))) + number
        attribute = f' start="{start}"' if block.name == "ol" else ""
        yield f"<{block.name}{attribute}>{item}</{block.name}>"


def is_formula(block: Tag) -> bool:
    """Say whether a block is a displayed formula."""
    return "math" in block.get_attribute_list("class")


def paragraphs(blocks: Iterable[Tag]) -> list[list[str]]:
    """Give the sentences of each paragraph, which runs on over a formula."""
    found: list[list[str]] = []
    unfinished = False
    for block in blocks:
        if is_formula(block) and found:
            found[-1][-1] += str(block)
        elif block.name == "p" and unfinished:
            ending, *rest = split(block)
            found[-1][-1] += ending
            found[-1] += rest
        elif block.name == "p":
            found.append(split(block))
        elif block.name in ("ol", "ul"):
            found.append(list(items(block)))
        else:
            found.append([str(block)])
        unfinished = is_formula(block) and not CLOSED.search(block.get_text())
    return found
