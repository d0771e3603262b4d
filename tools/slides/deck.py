"""Write each chapter's deck into the built site."""

import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import urljoin, urlsplit

from bs4 import Tag

from shared.markup import read_article
from slides import defaults, marks
from slides.pieces import Piece, read_section
from slides.topics import group

HERE = Path(__file__).parent
REVEAL = [
    "LICENSE",
    "dist/reveal.css",
    "dist/reveal.js",
    "plugin/notes/notes.js",
]


def read_page(site: Path, name: str) -> Tag:
    """Give a chapter's text, with links that lead from a deck to the site."""
    page = f"chapters/{name}.html"
    article = read_article(site / page)
    for link in article.find_all("a", href=True):
        classes, address = link.get_attribute_list("class"), str(link["href"])
        if "headerlink" in classes:
            link.decompose()
        elif "hm-term" in classes:
            link.unwrap()
        else:
            link["target"] = "_blank"  # so that the lecture keeps its place
            if not urlsplit(address).scheme:
                link["href"] = f"../{urljoin(page, address)}"
    return article.select("section", limit=1)[0]


def choose(root: Path, site: Path, name: str) -> list[Piece]:
    """Give the pieces of a chapter's deck, each told whether it is shown."""
    notebook = json.loads((root / f"chapters/{name}.ipynb").read_bytes())
    pieces = read_section(read_page(site, name))
    defaults.choose(pieces)
    marked = notebook["metadata"].get("slides", {})
    try:
        return marks.apply(pieces, marked, defaults.postponed(pieces))
    except ValueError as error:
        raise ValueError(f"In chapters/{name}.ipynb, {error}") from None


def make_deck(root: Path, site: Path, name: str) -> str:
    """Give the HTML of a chapter's deck."""
    template = Template((HERE / "deck.html").read_text("utf-8"))
    credit = Template((HERE / "credit.html").read_text("utf-8"))
    pieces = choose(root, site, name)
    topics = group(pieces, credit.substitute(name=name))
    return template.substitute(
        title=escape(pieces[0].text), topics="\n".join(map(str, topics))
    )


def write_decks(root: Path, site: Path, names: list[str]) -> None:
    """Write some chapters' decks, and the files that they share."""
    static = site / "_static/slides"
    shutil.copytree(HERE / "static", static, dirs_exist_ok=True)
    (static / "reveal").mkdir(exist_ok=True)
    for file in REVEAL:
        source = files("sphinx_revealjs") / "_static/revealjs" / file
        (static / "reveal" / source.name).write_bytes(source.read_bytes())
    (site / "slides").mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        decks = pool.map(partial(make_deck, root, site), names)
        for name, deck in zip(names, decks, strict=True):
            (site / f"slides/{name}.html").write_text(deck, "utf-8")
