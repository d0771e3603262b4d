"""Make links work on paper, by giving their pages or their addresses."""

import re

from docutils import nodes

from pdf.tex import put, tex
from website import glossary, theorem_index


def rewrite(page: nodes.Element, name: str, printed: set[str]) -> None:
    """Rewrite a page's links. Those to pages not printed become plain words."""
    for link in list(page.findall(nodes.reference)):
        address = link.get("refuri") or f"#{link.get('refid')}"
        if address[0] not in "%#":
            _show_address(link)
            continue
        target, _, anchor = address.removeprefix("%").partition("#")
        target = target or name
        if target not in printed:
            put(link, *link.children)
            continue
        label = f"{target}:{anchor or ':doc'}"
        if name == theorem_index.PAGE and link.parent.index(link) == 0:
            link.parent.append(tex(rf"\hmleader{{{label}}}"))
        after = _page_of(link, label) if anchor or "appendix" in target else ""
        if name == glossary.PAGE and link.get("term"):
            label = link["term"]
            after = rf", \hmpage{{{label}}}"
        put(link, tex(rf"\hmlink{{{label}}}{{", link.children, "}" + after))


def _page_of(link: nodes.reference, label: str) -> str:
    """Give the page, unless the link's own words are enough to find it by."""
    # A bare number in a table, as in the notation, is there to be looked up.
    in_table = isinstance(link.parent.parent, nodes.entry)
    shape = r"[A-Za-z]+\s[\d.]+" if in_table else r"([A-Za-z]+\s)?[\d.]+"
    numbered = re.fullmatch(shape, link.astext())
    if numbered or any(link.findall(nodes.literal)):
        return ""
    return rf" (\hmpage{{{label}}})"


def _show_address(link: nodes.reference) -> None:
    address = link["refuri"]
    if link.astext().removeprefix("doi:") in address and "." in link.astext():
        shown = rf"\href{{{_escape(address)}}}{{\nolinkurl{{"
        put(link, tex(shown + _escape(link.astext()) + "}}"))
    else:
        put(link, tex("", link.children, rf" (\url{{{_escape(address)}}})"))


def _escape(address: str) -> str:
    return re.sub(r"[%#&]", r"\\\g<0>", address)
