"""The Sphinx extension that typesets the book. `python -m pdf` drives it.

Sphinx joins the pages into one tree. Each step here rewrites a part of that
tree in terms of the commands in hmbook.sty.
"""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from pdf import (
    answers,
    boxes,
    cells,
    figures,
    indexes,
    links,
    numbering,
    offer,
    parts,
    tables,
    wording,
)
from pdf.writer import Writer
from website import glossary


def configure(app: Sphinx, config: Config) -> None:
    """Take pictures and tables as HTML, which is how the site gets them."""
    config.nb_mime_priority_overrides = [("latex", "text/html", 0)]
    config.latex_engine = "xelatex"
    config.latex_toplevel_sectioning = "chapter"
    config.latex_additional_files = [str(Path(__file__).parent / "hmbook.sty")]


def rewrite(app: Sphinx, tree: nodes.document, root: str) -> None:
    """Turn the website's pages into the book's."""
    if app.builder.name != "latex":
        return
    pages = parts.take_pages(tree, app.config.pdf_page)
    terms = glossary.read(Path(app.srcdir))
    back: list[answers.Entries] = []
    for name, page in pages.items():
        cells.unpack(page)
        numbering.number(page, name, app.env)
        wording.apply_marks(page)
        wording.check(page, name)
        indexes.mark_terms(page, name, terms)
        indexes.mark_names(page)
        links.rewrite(page, name, set(pages))
        figures.place(page, name, Path(app.outdir))
        tables.place(page, name)
        boxes.place(page, name)
        back.append(answers.take(page, name))
        wording.refuse_html(page, name)
    figures.convert(Path(app.outdir))
    tree.extend(parts.bind(pages, app.env))
    tree.extend(answers.chapters(back))


def link_from_site(app: Sphinx, error: Exception | None) -> None:
    """Keep the links to a PDF that an earlier build left in the site."""
    if error is None and app.builder.name == "html":
        offer.link(Path(app.outdir))


def choose_writer(app: Sphinx) -> None:
    """Register it late, or the site's theme would leave out its own."""
    if app.builder.name == "latex":
        app.set_translator("latex", Writer)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    app.add_config_value("pdf_page", "", "")  # a page to typeset alone
    app.connect("builder-inited", choose_writer)
    app.connect("config-inited", configure)
    app.connect(
        "doctree-resolved", rewrite, priority=400
    )  # before HTML is added
    app.connect("build-finished", link_from_site)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
