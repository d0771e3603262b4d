"""The Sphinx extension that offers each chapter as a plain notebook.

A plain notebook needs no MyST, holds no solution, and installs the library. A
lab sheet is the same with only the exercises, and the code that they need.
"""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from plain.files import FOLDER, write_notebooks
from shared.sources import is_chapter
from website.repository import find_repository

LINE = (
    '<p class="hm-how">To run this page, download its <a href="{notebook}" '
    "download>notebook</a>{sheet}, and open that in Jupyter with Python 3.11 "
    'or newer. It installs <a href="{wheel}" download>the library</a> itself.'
    "</p>"
)
WHEEL = f"hatmatrix-{version('hatmatrix')}-py3-none-any.whl"
SHEET = ' or <a href="{}" download>lab sheet</a>'


def notebook_pages(app: Sphinx) -> list[str]:
    """List the pages that were written as notebooks, but for the home page."""
    pages = sorted(app.env.found_docs - {app.config.root_doc})
    return [p for p in pages if Path(app.env.doc2path(p)).suffix == ".ipynb"]


def offer(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object
) -> None:
    """Give a page its download button, and the line on how to run it."""
    if page not in notebook_pages(app):
        return
    name = Path(page).name
    notebook, sheet, wheel = (
        context["pathto"](f"{FOLDER}/{file}", 1)
        for file in (f"{name}.ipynb", f"{name}-lab.ipynb", WHEEL)
    )
    button = {
        "type": "link",
        "url": notebook,
        "icon": "fas fa-download",
        "tooltip": "Download this page as a notebook",
        "label": "notebook-button",
    }
    context["header_buttons"].append(button)
    also = SHEET.format(sheet) if is_chapter(name) else ""
    line = LINE.format(notebook=notebook, sheet=also, wheel=wheel)
    context["body"] = context["body"].replace("</h1>", f"</h1>{line}", 1)


def finish_site(app: Sphinx, error: Exception | None) -> None:
    """Write the notebooks, with the numbers of the finished pages."""
    if error is None and app.builder.name == "html" and notebook_pages(app):
        root, site = Path(app.srcdir), Path(app.outdir)
        write_notebooks(root, site, notebook_pages(app), find_repository(root))


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    app.connect("html-page-context", offer, priority=900)  # after the theme
    app.connect("build-finished", finish_site)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
