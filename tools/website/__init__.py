"""The Sphinx extension that makes the website, and so numbers every edition.

`build` runs the notebooks, and `exercise_pages` and `theorem_index` add to what
Sphinx reads. The rest works on each page's HTML, because pictures and tables
reach Sphinx as HTML.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from shared.markup import parse
from website import downloads, glossary, lookup, numbering, plan, typography


def configure(app: Sphinx, config: Config) -> None:
    """Add the templates, among them our own search page."""
    config.templates_path.insert(0, str(Path(__file__).with_name("templates")))
    config.html_additional_pages["search"] = "search.html"


def drop_sphinx_search(app: Sphinx) -> None:
    """Leave out Sphinx's index, which ranks whole pages, solutions and all."""
    app.builder.search = False  # type: ignore[attr-defined]


def finish_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object
) -> None:
    """Rewrite the body of a page, just before the theme frames it."""
    if "body" not in context:
        return
    body = parse(context["body"])
    if page == app.config.root_doc:
        typography.mark_home(body)
    if page == downloads.PAGE:
        downloads.offer(body, Path(app.srcdir), Path(app.outdir))
    if page == plan.PAGE:
        plan.equip(body)
    typography.fold_proofs(body)
    typography.name_folds(body)
    typography.keep_shades(body)
    numbering.number(body)
    glossary.apply(body, page, glossary.read(Path(app.srcdir)))
    typography.bind_punctuation(body)
    lookup.anchor_passages(body)
    context["body"] = str(body)


def finish_site(app: Sphinx, error: Exception | None) -> None:
    """Index the finished pages, for the search and the previews."""
    if error is None and app.builder.name == "html":
        terms = glossary.read(Path(app.srcdir))
        lookup.write(Path(app.outdir), sorted(app.env.found_docs), terms)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    for part in ["build", "exercise_pages", "theorem_index"]:
        app.setup_extension(f"website.{part}")
    app.set_html_assets_policy("always")  # any page may preview a formula
    app.connect("config-inited", configure)
    app.connect("builder-inited", drop_sphinx_search)
    app.connect("html-page-context", finish_page)
    app.connect("build-finished", finish_site)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
