"""Write the data behind the search page and the previews of links.

Both are scripts, not JSON, so that they load from a folder with no server.
"""

import json
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from zlib import crc32

from bs4 import Tag

from shared.markup import SPOILERS, parse, read_article, remove, select, words
from website import glossary
from website.glossary import Term

PASSAGES = "p, figcaption, tr, pre"
# Results and controls, and paragraphs that are only a part of a passage.
NOT_PASSAGES = f"""{SPOILERS}, .admonition-title, .toctree-wrapper, tr p,
    .cell_output :is(p, tr, pre)"""
BOXES = "div.proof[id], div.exercise[id]"

Record = dict[str, Any]


def anchor_passages(body: Tag) -> None:
    """Give each passage an anchor, which lasts as long as its words do."""
    taken = set()
    for passage in select(body, PASSAGES, NOT_PASSAGES):
        anchor = f"passage-{crc32(passage.get_text().encode()):x}"
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        passage.attrs.setdefault("id", anchor)


def heading(section: Tag) -> str:
    """Give the title of a section."""
    return words(section.select("h1, h2, h3, h4, h5, h6", limit=1)[0])


def opening(element: Tag) -> str:
    """Give the first paragraph of a section, or of a docstring."""
    first = element.select_one("p")
    return words(first) if first else ""


def records(article: Tag, page: str) -> Iterator[Record]:
    """List what the search can find on a page, whose spoilers are gone."""
    chapter = heading(article)

    def record(kind: str, place: Tag, title: str, text: str) -> Record:
        url = f"{page}.html#{place['id']}"
        return {
            "kind": kind,
            "url": url,
            "page": chapter,
            "title": title,
            "text": text,
        }

    for section in article.select("section[id]:has(> :is(h1, h2, h3))"):
        yield record("section", section, heading(section), opening(section))
    for box in article.select(BOXES):
        kind = "exercise" if "exercise" in box["class"] else "result"
        title, *statement = map(words, box.find_all(recursive=False))
        yield record(kind, box, title, " ".join(statement))
    for label in article.select(".hm-number"):
        figure = label.find_parents(("figure", "table"))[0]
        title, caption = words(label), words(label.find_parents()[0])
        text = caption.removeprefix(title)
        yield record("figure", figure, title.removesuffix("."), text)
    for name in article.select("dl.py > dt[id]"):
        about = opening(name.find_next_siblings("dd")[0])
        title = str(name["id"]).replace("hatmatrix.", "hm.")
        yield record("name", name, title, about)
    for passage in select(article, f":is({PASSAGES})[id]", NOT_PASSAGES):
        sections = passage.find_parents("section", id=True)
        title = next(heading(s) for s in sections if s.find(("h1", "h2", "h3")))
        kind = "code" if passage.name == "pre" else "passage"
        yield record(kind, passage, title, words(passage))


def term_records(articles: dict[str, Tag], terms: list[Term]) -> list[Record]:
    """List the terms, each leading to its definition in a chapter."""
    found = []
    for term in terms:
        entry = copy(articles[glossary.PAGE].select(f"#{term.entry}")[0])
        entry.select("p a")[-1].extract()
        found.append(
            {
                "kind": "term",
                "url": f"{term.page}.html#{term.anchor}",
                "page": heading(articles[term.page]),
                "title": term.title,
                "names": term.names,
                "text": opening(entry).removesuffix(" ."),
            }
        )
    return found


def preview(target: Tag) -> str:
    """Give the HTML that stands for the target of a link, if any does."""
    if target.name == "span":  # an anchor, in or before what it marks
        box = target.find_parent("div", class_="proof")
        block = box or target.find_parent(("p", "li", "section"))
        return preview(block) if block else ""
    if target.name == "section":
        parts: list[Tag] = target.select(
            ":scope > :is(h1, h2, h3, p:first-of-type)"
        )
    elif target.name == "dt":
        parts = [target, *target.find_next_siblings("dd")[0].select("p")[:1]]
    else:
        parts = [target]
    card = parse("".join(map(str, parts)))
    remove(card, f"{SPOILERS}, .headerlink, .cell")
    for element in card.select("[id]"):
        del element["id"]
    for link in card.select("a"):  # their addresses suit another page
        link.unwrap()
    for title in card.select("h1, h2, h3, dt"):
        title.name, title.attrs = "p", {"class": "hm-preview-title"}
    return str(card)


def previews(articles: dict[str, Tag]) -> dict[str, str]:
    """Map the address of each place that the book links to, to its preview."""
    linked = {
        urljoin(f"{page}.html", str(link["href"]))
        for page, article in articles.items()
        for link in article.select("a[href*='#']:not(.headerlink)")
    }
    return {
        address: preview(target)
        for page, article in articles.items()
        for target in select(article, "[id]")
        if (address := f"{page}.html#{target['id']}") in linked
    }


def write(site: Path, pages: list[str], terms: list[Term]) -> None:
    """Read the built pages, and write both files beside them."""
    articles = {}
    for page in pages:
        article = read_article(site / f"{page}.html")
        articles[page] = remove(article, "form, script, .hm-lab-only")
    cards = previews(articles)
    found = term_records(articles, terms)
    for page, article in articles.items():
        if page != glossary.PAGE:
            found += records(remove(article, SPOILERS), page)
    for name, data in [("passages", found), ("previews", cards)]:
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        script = f"window.{name} = {text};"
        (site / f"{name}.js").write_text(script, "utf-8")
