"""Write the tree as TeX, where Sphinx's own way will not do for a book."""

import re
import textwrap
from pathlib import Path

from docutils import nodes
from sphinx.util import logging
from sphinx.util.template import LaTeXRenderer
from sphinx.writers.latex import LaTeXTranslator

from pdf import maths

# Greek and symbols, which hmbook.sty takes from another font if it must.
RARE = re.compile(r"[^\x00-\u036f\u2010-\u2027]")
WIDEST = 104  # columns of code that fit the page in the smallest type
logger = logging.getLogger(__name__)


def with_fallback(text: str) -> str:
    """Mark the characters that the current font may lack."""
    return RARE.sub(r"\\hmchar{\g<0>}", text)


class Writer(LaTeXTranslator):
    """Sphinx's writer, with our own frame, listings and displays."""

    def astext(self) -> str:
        """Put the body into book.tex.jinja."""
        renderer = LaTeXRenderer([Path(__file__).parent])
        settings = {
            "body": "".join(self.body),
            "title": self.encode(self.config.html_title),
            "author": self.encode(self.config.author),
            "year": self.config.copyright,
            "terms": self.config.html_theme_options["extra_footer"],
            "whole": not self.config.pdf_page,
        }
        return renderer.render("book.tex.jinja", settings)

    def encode(self, text: str) -> str:
        """Escape text."""
        return with_fallback(super().encode(text))

    def visit_document(self, node: nodes.Element) -> None:
        """Treat the first heading as a chapter's, and not as the book's."""
        self.curfilestack.append(node["docname"])
        self.sectionlevel, self.this_is_the_title = 0, 0

    def visit_Tex(self, node: nodes.Element) -> None:
        """Write what comes before the children."""
        self.body.append(node["before"])

    def depart_Tex(self, node: nodes.Element) -> None:
        """Write what comes after them."""
        self.body.append(node["after"])

    def visit_math_block(self, node: nodes.Element) -> None:
        """Write a displayed formula, under the site's number for it."""
        self.body.append(maths.display(node))
        raise nodes.SkipNode

    def visit_literal_block(self, node: nodes.Element) -> None:
        """Write code, or what it printed, in type that fits its width."""
        text, language = node.astext().rstrip(), node.get("language", "pycon")
        kind = "hmcode"
        if language in ("text", "none", "myst-ansi"):
            kind, language = "hmoutput", "text"
            text = "\n".join(map(_wrap, text.splitlines()))
        longest = max(text.splitlines(), key=len, default="")
        if len(longest) > WIDEST:
            logger.warning(f"Too wide to print: {longest}", location=node)
        marked = self.highlighter.highlight_block(text, language, location=node)
        lines = with_fallback("\n".join(marked.splitlines()[1:-1]))
        rows, columns = text.count("\n") + 1, max(len(longest), 1)
        self.body.append(
            f"\n\\begin{{{kind}}}{{{rows}}}{{{columns}}}\n\\begin{{Verbatim}}\n"
            f"{lines}\n\\end{{Verbatim}}\n\\end{{{kind}}}\n"
        )
        raise nodes.SkipNode

    visit_doctest_block = visit_literal_block


def _wrap(line: str) -> str:
    if len(line) <= WIDEST:
        return line
    return textwrap.fill(line, 80, subsequent_indent="  ")
