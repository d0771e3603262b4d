"""Check the PDF that `make pdf` has built against the site that holds it."""

import pytest

import printed
from served import PAGES, ROOT, SITE

pytestmark = pytest.mark.pdf


def test_the_pdf_and_the_site_number_everything_alike():
    site = printed.on_site(ROOT)
    kinds = {name.split()[0] for name in site.values()}
    assert kinds >= {"Theorem", "Exercise", "Figure", "Table", "(1.1)"}
    recorded, texts = printed.labels(ROOT), printed.pages(ROOT)
    assert printed.disagreements(site, recorded, texts) == []


def test_every_page_links_to_the_pdf():
    assert (SITE / printed.NAME).exists()
    for page in PAGES:
        html = (SITE / page).read_text("utf-8")
        if "bd-sidebar-primary" in html:  # slides have no frame round them
            address = "../" * page.count("/") + printed.NAME
            assert html.count(f'href="{address}"') == 1, page
