"""What makes the pages a book, on a desk and on a phone."""

from io import BytesIO

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from served import DESKTOP, PHONE, ROOT, each, page_named
from shared.browser import SETTLE, ask

pytestmark = pytest.mark.site

HOME = "chapters/index.html"
# Each piece of a broken formula lies right of the one before it, or below it.
OUT_OF_ORDER = """() => [...document.querySelectorAll("hm-run + hm-run")]
  .filter(e => {
    const [a, b] = [e.previousSibling, e].map(r => r.getBoundingClientRect());
    const beside = b.left >= a.right - 1 && [e.previousSibling, e].every(run =>
      [...run.querySelectorAll("hm-run + hm-run")].every(piece =>
        piece.offsetLeft >= piece.previousSibling.offsetLeft + 1));
    return e.checkVisibility() && !beside && b.top < a.bottom - 1;
  }).map(e => e.closest("mjx-container").textContent)"""


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_screen_offers_a_way_to_start(size, open_tab, server):
    tab, _ = open_tab(server, HOME, viewport=size)
    expect(tab.get_by_text("A textbook")).to_be_in_viewport(ratio=1)
    expect(tab.get_by_role("link", name="Start")).to_be_in_viewport(ratio=1)


def test_the_landing_page_lists_and_numbers_every_chapter(open_tab, server):
    tab, _ = open_tab(server, HOME)
    number = "e.parentElement.start + [...e.parentElement.children].indexOf(e)"
    title = "e.querySelector('a').textContent"
    listed = each(tab, "#contents li", f"`${{{number}}}. ${{{title}}}`")
    sidebar = each(tab, "nav.bd-links a", "e.textContent.trim()")
    assert listed == [text for text in sidebar if text[0].isdigit()]


def test_a_chapter_is_set_as_a_book(open_tab, server):
    tab, _ = open_tab(server, page_named("lasso"), viewport=DESKTOP)
    ask(tab, SETTLE)
    fonts = "[...document.fonts].filter(f => f.status == 'loaded')"
    assert "Source Serif 4" in tab.evaluate(f"{fonts}.map(f => f.family)")
    for measure in ["fontSize", "fontWeight"]:
        value = f"parseFloat(getComputedStyle(e).{measure})"
        ranks = ["h1", "h2", "h3", "section > p"]
        sizes = [each(tab, f"article {rank}", value)[0] for rank in ranks]
        assert sizes == sorted(set(sizes), reverse=True)

    proof = tab.locator(".hm-proof:has(> p:last-child)").first
    last = proof.locator("> p").last
    assert last.evaluate("e => getComputedStyle(e, '::after').content") == '""'
    expect(last).to_be_visible()
    proof.locator("summary").click()
    expect(last).to_be_hidden()


def test_a_picture_takes_the_colour_of_a_dark_page(open_tab, server):
    tab, _ = open_tab(server, HOME, color_scheme="dark")
    picture = tab.locator(".hm-figure img").first
    pixels = imread(BytesIO(picture.screenshot()))[..., :3]
    page = imread(BytesIO(tab.locator("article h1").screenshot()))[0, 0, :3]
    assert (abs(pixels - page).max(axis=2) < 0.01).mean() > 0.7
    assert pixels.min(axis=2).max() > 0.7  # and its ink is light


def test_the_data_appendix_offers_every_file(open_tab, server):
    tab, _ = open_tab(server, "chapters/appendix/data.html")
    for file in ROOT.glob("data/*.csv"):
        with tab.expect_download() as download:
            tab.locator(".hm-files").get_by_text(file.name).click()
        assert download.value.path().read_bytes() == file.read_bytes()


def test_a_phone_breaks_formulas_and_a_wider_window_mends_them(
    open_tab, server
):
    tab, _ = open_tab(server, page_named("gram-schmidt-qr"), viewport=DESKTOP)
    glyphs = "[...e.querySelectorAll('mjx-c')].map(c => c.className).join()"
    ask(tab, SETTLE)
    whole = each(tab, "mjx-math", glyphs)
    tab.set_viewport_size(PHONE)
    expect(tab.locator(".hm-broken").first).to_be_visible()
    assert each(tab, "mjx-math", glyphs) == whole
    assert tab.evaluate(OUT_OF_ORDER) == []
    tab.set_viewport_size(DESKTOP)
    expect(tab.locator(".hm-broken")).to_have_count(0)


def test_a_phone_pins_a_column_and_closes_the_drawer(open_tab, server):
    tab, _ = open_tab(server, page_named("comparison"), viewport=PHONE)
    ask(tab, SETTLE)
    moves = """(box) => {
      const cells = [...box.querySelector("tbody tr").cells].slice(0, 2);
      const before = cells.map(cell => cell.getBoundingClientRect().x);
      box.scrollLeft = 30;
      return cells.map((cell, i) => cell.getBoundingClientRect().x - before[i]);
    }"""
    boxes = tab.locator(".text_html:has(table):visible").all()
    wide = [
        b
        for b in boxes
        if b.evaluate("e => e.scrollWidth > e.clientWidth + 30")
    ]
    assert wide
    for box in wide:
        assert box.evaluate(moves) == [0, -30]

    tab.locator(".secondary-toggle:visible").click()
    drawer = tab.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="Summary").click()
    expect(drawer).to_be_hidden()
    expect(tab.locator("#summary > h2")).to_be_in_viewport()
