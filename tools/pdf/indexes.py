"""Compile the subject index, from the glossary and the library's names."""

import re

from bs4 import Tag
from docutils import nodes
from docutils.nodes import make_id
from sphinx import addnodes

from pdf.tex import Tex, anchor, put, tex
from shared.markup import make
from website import glossary
from website.glossary import Term, key

OFTEN = 3  # uses in one section, which make it worth a reader's visit
TAGS = {"emphasis": "em", "strong": "strong", "paragraph": "p"}


def entry(words: str, *style: Tex) -> Tex:
    """Send some words to the index, with the page on which they fall."""
    order = " ".join(re.findall(r"[a-z0-9]+", make_id(f"x {words}")[2:]))
    capital = re.sub(r"^[a-z](?=\w)", lambda letter: letter[0].upper(), words)
    shown = re.sub(r'[!@|"]', r'"\g<0>', capital)
    return tex(rf"\hmindex{{{order}@", [nodes.Text(shown), *style], "}")


def mark_terms(page: nodes.Element, name: str, terms: list[Term]) -> None:
    """Index each term where it is defined, and where it is much discussed."""
    # A mark changes its place's text, and two terms may share a place.
    places = [_definition(page, t) if name == t.page else None for t in terms]
    for term, place in zip(terms, places, strict=True):
        if place is not None:
            marks = [
                anchor(f"{name}:{term.anchor}"),
                entry(term.title, tex("|hmbold")),
            ]
            _first_line(place)[:0] = marks
        if name == glossary.PAGE:
            [*_, link] = _section(page, term.entry).findall(nodes.reference)
            link["term"] = f"{term.page}:{term.anchor}"
            link.parent.extend(_other_names(term, terms))
    if page["tag"]:
        for section in page.findall(nodes.section):
            if isinstance(section.parent, nodes.section):
                _mark_uses(section, name, terms)


def mark_names(page: nodes.Element) -> None:
    """Index the library's functions and classes, in place of Sphinx."""
    for index in list(page.findall(addnodes.index)):
        put(index)
    for signature in page.findall(addnodes.desc_signature):
        if "." not in (name := signature["fullname"]):
            code = [nodes.literal(name, name)]
            order = name.lower().replace("_", " ")
            mark = tex(rf"\hmindex{{{order} @", code, "}")
            next(signature.parent.findall(nodes.paragraph)).insert(0, mark)


def _other_names(term: Term, terms: list[Term]) -> list[Tex]:
    taken = {key(other.name) for other in terms}
    return [
        entry(name, tex("|see{", [nodes.Text(term.name)], "}"))
        for name in term.names
        if key(name) not in taken
    ]


def _section(page: nodes.Element, slug: str) -> nodes.Element:
    found = (
        s for s in page.findall(nodes.section) if make_id(slug) in s["ids"]
    )
    return next(found, page)


def _definition(page: nodes.Element, term: Term) -> nodes.Element | None:
    """Find the place that the site finds, in an outline that stands for it."""
    places: dict[int, nodes.Element] = {}

    def outline(node: nodes.Element) -> Tag:
        tag = make(
            TAGS.get(node.tagname, "div"), class_=" ".join(node["classes"])
        )
        if isinstance(node, nodes.title):
            tag.name = "h2" if type(node.parent) is nodes.section else "p"
            tag["class"] = "admonition-title"
        for child in node.children:
            if isinstance(child, nodes.Element):
                tag.append(outline(child))
            else:
                tag.append(child.astext())
        places[id(tag)] = node
        return tag

    found = glossary.find_definition(
        outline(_section(page, term.section)), term
    )
    return places[id(found)] if found else None


def _first_line(place: nodes.Element) -> nodes.Element:
    """Move from a heading, which TeX copies elsewhere, to the text below."""
    if isinstance(place, nodes.title):
        return next(place.parent.findall(nodes.paragraph))
    return place


def _mark_uses(section: nodes.section, name: str, terms: list[Term]) -> None:
    title = key(section.children[0].astext())
    own = [n for n in section.children if isinstance(n, nodes.paragraph)]
    texts = [key(paragraph.astext()) for paragraph in own]
    anchors = section["ids"] + section.parent["ids"]
    first = min(term.page for term in terms) if terms else ""
    for term in terms:
        names = [key(n) for n in term.names if len(n) > 2]
        uses = [sum(map(text.count, names)) for text in texts]
        # Short words, and the first chapter's, are everywhere. They count
        # only under a heading that names them.
        rare = len(term.name) >= glossary.LONG_ENOUGH or term.name.isupper()
        often = sum(uses) >= OFTEN and rare and term.page != first
        defines = name == term.page and make_id(term.section) in anchors
        if any(uses) and not defines and (often or key(term.name) in title):
            own[next(i for i, n in enumerate(uses) if n)].insert(
                0, entry(term.title)
            )
