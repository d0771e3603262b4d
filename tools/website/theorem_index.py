"""The Sphinx extension that lists the book's theorems on one page."""

import re
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from shared.sources import chapters

PAGE = "chapters/appendix/theorems"
CLAIM = re.compile(
    r"^:{3,}\{prf:(?:theorem|lemma|proposition|corollary)\} *(.*)\n"
    r":label: (\S+)",
    re.M,
)


def entries(chapter: Path) -> str:
    """Give a chapter's title, and a link to each of its results, as MyST."""
    cells = nbformat.read(chapter, as_version=4).cells
    prose = "\n\n".join(c.source for c in cells if c.cell_type == "markdown")
    title = prose.splitlines()[0].removeprefix("# ")
    items = [
        f"- {{prf:ref}}`{label}`. {name}\n"
        for name, label in CLAIM.findall(prose)
    ]
    heading = f"\n## Chapter {int(chapter.stem[:2])}: {title}\n\n"
    return heading + "".join(items) if items else ""


def append_entries(app: Sphinx, page: str, source: list[str]) -> None:
    """Add the list to the end of its page, which then depends on them all."""
    if page == PAGE:
        for chapter in chapters(Path(app.srcdir)):
            app.env.note_dependency(str(chapter))
            source[0] += entries(chapter)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hook."""
    app.connect("source-read", append_entries)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
