"""Swap in the words meant for paper, and refuse those meant for a screen."""

import re

from docutils import nodes
from sphinx.util import logging

from hatmatrix.show.figure import caption_html
from pdf.cells import inline
from pdf.tex import put
from shared.markup import parse
from website.exercise_pages import with_class

EXEMPTION = "about the screen"  # a comment that covers its section
SCREEN_WORDS = re.compile(
    r"\b(drag(ging)?|sliders?|explorers?|click\w*|hover\w*|scroll\w*|buttons?"
    r"|toggl\w+|mouse|run all|folded|unfold\w*|open(s|ing)? (a|the|this) fold"
    r"|you slide)\b",
    re.I,
)
logger = logging.getLogger(__name__)


def apply_marks(page: nodes.Element) -> None:
    """Drop JupyterLab's notes, and replace each <span data-print="...">."""
    for block in with_class(page, "hm-lab-only"):
        put(block)
    for raw in list(page.findall(nodes.raw)):
        if not (span := parse(raw.astext()).select_one("span[data-print]")):
            continue
        parent, start = raw.parent, raw.parent.index(raw)
        rest = [node.astext() for node in parent.children[start:]]
        if "</span>" in rest:  # or else refuse_html reports it
            words = inline(parse(caption_html(str(span["data-print"]))))
            end = start + rest.index("</span>") + 1
            if any(isinstance(n, nodes.math) for n in parent[start:end]):
                message = "JupyterLab loses maths inside a span. Move it out."
                logger.warning(message, location=parent)
            parent[start:end] = [nodes.inline("", "", *words, for_print=True)]
            if not parent.astext().strip():
                put(parent)


def check(page: nodes.Element, name: str) -> None:
    """Warn of each passage that asks a reader to use a screen."""
    passed: set[nodes.Node] = set()
    for comment in page.findall(nodes.comment):
        if comment.astext().strip() == EXEMPTION:
            passed.update(comment.parent.findall())
    for block in page.findall(nodes.TextElement):
        if block in passed or isinstance(block.parent, nodes.TextElement):
            continue
        text = " ".join(_prose(block).split())
        for word in SCREEN_WORDS.finditer(text):
            around = text[max(0, word.start() - 40) : word.end() + 40]
            logger.warning(
                f'"{word[0]}" means nothing on paper, in "{around}". Reword '
                'it, or put it in <span data-print="words for print">.',
                location=name,
            )


def refuse_html(page: nodes.Element, name: str) -> None:
    """Warn of any HTML that is left, which TeX would silently lose."""
    for raw in page.findall(nodes.raw):
        if raw["format"] == "html" and not raw.astext().startswith("<!--"):
            html = raw.astext()[:80]
            logger.warning(f"This cannot be printed: {html}", location=name)


def _prose(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return node.astext()
    code = nodes.FixedTextElement | nodes.literal | nodes.math
    if isinstance(node, code) or node.get("for_print"):
        return " "
    return "".join(map(_prose, node.children))
