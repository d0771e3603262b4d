"""Tie each entry of the glossary to the very words that define its term.

An entry links to a section, which works in JupyterLab too. The site narrows
the link to a definition within that section.
"""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import Tag
from docutils.nodes import make_id
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

from shared.markup import SPOILERS, make, select, words

PAGE = "chapters/appendix/glossary"
ENTRY = re.compile(r"^### ([^\n]+)\n(.*?)(?=^#|\Z)", re.M | re.S)
LINK = re.compile(r'\]\(([^)#\s]+)\.\w+(?:#([^)\s]+))?(?: "([^"]+)")?\)')
SYNONYM = re.compile(r"\*([^*$]+)\*")
BOX_TITLE = "div.proof > .admonition-title"
NOT_PROSE = f"{SPOILERS}, .cell, .exercise, .admonition-title, table"
LONG_ENOUGH = 8  # letters. Shorter terms, like "risk", are everyday words too.

logger = logging.getLogger(__name__)


@dataclass
class Term:
    """An entry of the glossary."""

    title: str
    synonyms: list[str]
    page: str
    section: str  # empty for the whole page
    phrase: str  # the defining words, where they are none of the term's names

    @property
    def name(self) -> str:
        """Give the title without its abbreviation."""
        return self.title.partition(" (")[0]

    @property
    def names(self) -> list[str]:
        """List the name, the abbreviation and the synonyms."""
        short = re.findall(r"\((.+)\)", self.title)
        return [self.name, *short, *self.synonyms]

    @property
    def entry(self) -> str:
        """Give the anchor of the entry, in the glossary."""
        return make_id(self.title)

    @property
    def anchor(self) -> str:
        """Give the anchor of the definition, in its chapter."""
        return f"term-{make_id(self.name)}"


def read(root: Path) -> list[Term]:
    """List the entries of a book's glossary, if it has one."""
    file, terms = root / f"{PAGE}.md", []
    source = file.read_text("utf-8") if file.exists() else ""
    for title, lines in ENTRY.findall(source):
        text = " ".join(lines.split())
        if not (links := LINK.findall(text)):
            raise ValueError(f"The glossary's {title!r} links to no chapter.")
        path, section, phrase = links[-1]
        page = posixpath.normpath(f"{PAGE}/../{path}")
        terms.append(Term(title, SYNONYM.findall(text), page, section, phrase))
    return terms


def key(text: str) -> str:
    """Reduce words so that case, dashes and plurals do not matter."""
    found = re.findall(r"\w+", text.lower())
    return f" {' '.join(word.removesuffix('s') for word in found)} "


def find_definition(section: Tag, term: Term) -> Tag | None:
    """Find the best of the ways in which a section may define a term."""
    names = [key(n) for n in ([term.phrase] if term.phrase else term.names)]
    # Emphasised words must be the name, and the rest need only hold it.
    ways = [
        ("div.definition > .admonition-title", False),
        ("em, strong", True),
        (BOX_TITLE, False),
        ("p" if term.phrase else ":scope > :is(h1, h2, h3)", False),
    ]
    for selector, exact in ways:
        found = select(section, selector, f"{SPOILERS}, .exercise")
        texts = [key(words(element)) for element in found]
        for name in names:
            for element, text in zip(found, texts, strict=True):
                if name == text or (name in text and not exact):
                    return element
    return None


def anchor_definition(body: Tag, term: Term) -> None:
    """Put an anchor on a term's definition, or fail the build."""
    section = body.find(id=make_id(term.section)) if term.section else body
    place = find_definition(section, term) if section else None
    if place is None:
        logger.warning(
            f"{term.page}#{term.section} does not define {term.title!r}. Put "
            "the term in italics there, or mend its link in the glossary.",
            location=PAGE,
        )
    elif place.name in ("em", "strong"):
        place.wrap(make("span", id=term.anchor))
    else:
        place.insert(0, make("span", id=term.anchor))


def link_first_uses(body: Tag, page: str, terms: list[Term]) -> None:
    """Link each term, where a chapter first uses it, to its entry."""
    if not terms:
        return
    waiting = {term.name.lower(): term for term in terms}
    longest_first = sorted(waiting, key=len, reverse=True)
    choices = "|".join(
        r"\s".join(map(re.escape, n.split())) for n in longest_first
    )
    use = re.compile(rf"(?<![\w-])({choices})s?(?![\w-])", re.I)
    glossary = relative_uri(page, PAGE)
    # Every reader knows the first chapter's words, and links would be clutter.
    known = (page, min(term.page for term in terms))
    for paragraph in select(body, "p", NOT_PROSE):
        for text in paragraph.find_all(string=True, recursive=False):
            pieces: list[Tag | str] = []
            done = 0
            for match in use.finditer(text):
                term = waiting.pop(" ".join(match[1].lower().split()), None)
                if term and term.page not in known:
                    address = f"{glossary}.html#{term.entry}"
                    link = make("a", match[0], href=address, class_="hm-term")
                    pieces += [text[done : match.start()], link]
                    done = match.end()
            if pieces:
                text.replace_with(*pieces, text[done:])


def apply(body: Tag, page: str, terms: list[Term]) -> None:
    """Give a page its share of the anchors and the links."""
    for term in terms:
        if page == term.page:
            anchor_definition(body, term)
        if page == PAGE:
            link = body.select(f"#{term.entry} p a")[-1]
            link["href"] = f"{relative_uri(page, term.page)}.html#{term.anchor}"
    if body.select_one("h1 .section-number"):
        long = [term for term in terms if len(term.name) >= LONG_ENOUGH]
        link_first_uses(body, page, long)
