"""Read and make pieces of a page."""

from pathlib import Path

from bs4 import BeautifulSoup, Tag

# What a reader must ask to see. It is never numbered, indexed or previewed.
SPOILERS = ".solution, .hm-spoiler, details.hide"


def parse(html: str) -> BeautifulSoup:
    """Parse a page, or a part of one."""
    return BeautifulSoup(html, "html.parser")


def read_article(page: Path) -> Tag:
    """Parse what a built page says, without the theme's frame around it."""
    html = page.read_text("utf-8")
    start = html.index('<article class="bd-article">')
    return parse(html[start : html.rindex("</article>")])


def make(name: str, text: str = "", **attributes: str) -> Tag:
    """Make an element. Write `class_` for its class."""
    pairs = {key.rstrip("_"): value for key, value in attributes.items()}
    element = parse("").new_tag(name, attrs=pairs)
    element.string = text
    return element


def select(root: Tag, wanted: str, outside: str = SPOILERS) -> list[Tag]:
    """Select the elements that are neither in nor among some others."""
    barred = {id(element) for element in root.select(outside)}
    return [
        element
        for element in root.select(wanted)
        if barred.isdisjoint(map(id, [element, *element.parents]))
    ]


def remove(root: Tag, unwanted: str) -> Tag:
    """Take elements out of a tree, and return the tree."""
    for element in root.select(unwanted):
        element.extract()
    return root


def words(element: Tag) -> str:
    """Give an element's text on one line, with its maths as TeX."""
    marks = element.find_all(class_=["headerlink", "eqno"])
    skipped = {id(text) for mark in marks for text in mark.strings}
    kept = (text for text in element.strings if id(text) not in skipped)
    return " ".join("".join(kept).split())
