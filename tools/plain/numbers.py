"""Read off the built site the numbers that it gives to everything."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from shared.markup import read_article, select, words


class Target(NamedTuple):
    """A section, or a labelled theorem, exercise or equation."""

    page: str
    anchor: str
    name: str  # such as "Theorem 1.2" or "(1.3)"


@dataclass
class Numbers:
    """The targets by label, and each page's other numbers, in order."""

    targets: dict[str, Target] = field(default_factory=dict)
    sections: dict[str, list[str]] = field(default_factory=dict)
    figures: dict[str, list[str]] = field(default_factory=dict)


def section_key(page: str, anchor: str) -> str:
    """Name a section. A chapter writes doctors where the site has doctor-s."""
    return f"{page}#{anchor.replace('-', '')}"


def read_numbers(site: Path, pages: list[str]) -> Numbers:
    """Gather the numbers of these pages."""
    found = Numbers()
    with ProcessPoolExecutor() as pool:
        for own in pool.map(partial(_read_page, site), pages):
            found.targets |= own.targets
            found.sections |= own.sections
            found.figures |= own.figures
    return found


def _read_page(site: Path, page: str) -> Numbers:
    found = Numbers()
    body = read_article(site / f"{page}.html")
    for box in body.select(".proof[id], .exercise[id], .math[id]"):
        own = ":scope > .eqno, :scope > .admonition-title .caption-number"
        if number := box.select_one(own):
            anchor = str(box["id"])
            target = Target(page, anchor, words(number))
            found.targets[anchor.removeprefix("equation-")] = target
    for section in body.select("section[id]"):
        anchor = str(section["id"])
        found.targets[section_key(page, anchor)] = Target(page, anchor, "")
    headings = body.select("h1 .section-number, h2 .section-number")
    found.sections[page] = [words(h).rstrip(". ") for h in headings]
    labels = select(body, "figure.hm-figure .hm-number")
    found.figures[page] = [words(label).rstrip(".") for label in labels]
    return found
