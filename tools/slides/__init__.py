"""The Sphinx extension that makes a deck of slides from each chapter's page.

`pieces` cuts up the page, `defaults` and `marks` choose what is shown, and
`topics` groups it. The browser, which alone can measure, pours each topic into
as many slides as it needs.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from shared.sources import is_chapter
from slides.deck import write_decks


def link_deck(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object
) -> None:
    """Put a button for the deck at the top of a chapter's page."""
    if is_chapter(page):
        button = {
            "type": "link",
            "url": f"../slides/{Path(page).name}.html",
            "text": "Slides",
            "tooltip": "Open this chapter as a lecture",
            "label": "slides-button",
        }
        context["header_buttons"].insert(0, button)


def finish_site(app: Sphinx, error: Exception | None) -> None:
    """Make the decks from the finished pages."""
    if error is None and app.builder.name == "html":
        pages = sorted(filter(is_chapter, app.env.found_docs))
        names = [Path(page).name for page in pages]
        write_decks(Path(app.srcdir), Path(app.outdir), names)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    app.connect("html-page-context", link_deck, priority=900)  # after the theme
    app.connect("build-finished", finish_site)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
