"""Link every page of the site to the PDF, if the site holds one."""

from pathlib import Path

NAME = "hatmatrix-book.pdf"
SIDEBAR = '<nav class="bd-links'
OPENING = '<a class="hm-pdf"'


def link(site: Path) -> None:
    """Put the link above the sidebar's contents, in the finished pages."""
    if not (site / NAME).exists():
        return
    for page in site.rglob("*.html"):
        html = page.read_text("utf-8")
        if SIDEBAR in html and OPENING not in html:
            up = "../" * (len(page.relative_to(site).parts) - 1)
            anchor = f'{OPENING} href="{up}{NAME}">The book as a PDF</a>'
            page.write_text(html.replace(SIDEBAR, anchor + SIDEBAR), "utf-8")
