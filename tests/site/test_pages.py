"""Drive every page of the built site in a browser.

Pages are slow to load, so each is opened once and put through every audit.
An audit is a generator of the faults that it finds.
"""

import gzip
import random
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from served import AXE_SCRIPT, DESKTOP, PAGES, PHONE, ROOT, SITE, each, serve
from shared.browser import SETTLE, ask

pytestmark = pytest.mark.site

COLOUR_RULES = ["color-contrast", "link-in-text-block"]

# The theme gives a tab stop to whatever scrolls, a moment after each change.
REACHABLE = """() => [...document.querySelectorAll(
  "pre, .output, .pst-scrollable-table-container")]
  .every(e => e.scrollWidth <= e.clientWidth || e.tabIndex == 0)"""
UNFOLD = """() => {
  for (const fold of document.querySelectorAll("article details"))
    fold.open = true;
  for (const button of document.querySelectorAll(".toggle-button-hidden"))
    button.click();
}"""
# Most of axe's time goes on the contrast of highlighted code. So it is spared
# the listings that hold no new pair of ink and paper.
REPEATS = """() => {
  const seen = new Set();
  return [...document.querySelectorAll("pre")].filter(pre => {
    const before = seen.size, paper = [];
    for (let e = pre; e; e = e.parentElement)
      paper.push(getComputedStyle(e).backgroundColor);
    for (const e of pre.checkVisibility() ? [pre, ...pre.children] : []) {
      const { color, backgroundColor } = getComputedStyle(e);
      seen.add([color, backgroundColor, paper].join());
    }
    return seen.size == before;
  });
}"""
AXE = f"""async ([options, colours]) => {{
  const exclude = colours ? ({REPEATS})() : [];
  return (await axe.run({{ exclude }}, options)).violations;
}}"""
CUT_OFF = """() => [...document.querySelectorAll("article :is(div, section)")]
  .filter(e => e.scrollWidth > e.clientWidth + 1)
  .filter(e => /hidden|clip/.test(getComputedStyle(e).overflowX))
  .map(e => e.textContent.trim().slice(0, 80))"""
# A mark has strayed if it lies to the left of the formula that it ends.
STRAYS = """() => [...document.querySelectorAll("article span.math")]
  .filter(e => /^[.,;:)]/.test(e.nextSibling?.data) && e.checkVisibility())
  .filter(e => {
    const mark = new Range();
    mark.setStart(e.nextSibling, 0);
    mark.setEnd(e.nextSibling, 1);
    return mark.getBoundingClientRect().left
      < e.getBoundingClientRect().right - 5;
  }).map(e => e.parentElement.textContent.slice(0, 80))"""


def weight(file):
    if (size := len(gzip.compress(file.read_bytes(), 6))) > 1_500_000:
        yield f"the page is {size:,} bytes gzipped"


def maths(tab):
    # MathJax sets a command that it does not know in red, and carries on.
    broken = "mjx-merror, mjx-mtext[style*='red'], mtext[mathcolor=red]"
    for tex in each(tab, broken, "e.dataset.mjxError ?? e.textContent"):
        yield f"bad maths: {tex}"
    for tex in each(tab, ".math:not(:has(mjx-container))", "e.textContent"):
        yield f"maths was not set: {tex}"


def listings(tab):
    state = "[e.textContent, e.scrollWidth - e.clientWidth]"
    for text, excess in each(tab, "article pre:visible", state):
        if excess and max(map(len, text.splitlines())) <= 80:
            yield f"80 columns do not fit: {text[:80]}"


def formulas(tab):
    """Find the maths that a reader would have to scroll, or would misread."""
    boxes = "article :is(div.math mjx-container, p:has(.math)):visible"
    state = "[e.textContent, e.scrollWidth - e.clientWidth]"
    for text, excess in each(tab, boxes, state):
        if excess > 2:
            yield f"a formula is {excess} px too wide: {text[:80]}"
    for text in ask(tab, STRAYS):
        yield f"punctuation has left its formula: {text}"


def pictures(tab):
    state = "[e.alt.trim(), e.naturalWidth, e.src.slice(0, 80)]"
    for alt, width, source in each(tab, "img", state):
        # Sphinx fills a missing alt text with the name of the file.
        if not alt or re.search(r"\.(png|svg|jpe?g)$", alt):
            yield f"no alt text: {source}"
        if not width:
            yield f"broken picture: {alt}"


def changes(picture, control, presses):
    """Tell whether the right arrow key, pressed enough, gives a new picture."""
    frame = "async e => { await e.decode(); return e.src }"
    before = picture.evaluate(frame)
    for _ in range(presses):
        control.press("ArrowRight")
        if picture.evaluate(frame) != before:
            return True
    return False


def explorers(tab, notebook):
    found = tab.locator(".hm-explorer").all()
    stored = notebook.read_bytes() if notebook.exists() else b""
    if len(found) != stored.count(b'"<Explorer: '):
        yield "the page and its notebook have different numbers of explorers"
    for number, explorer in enumerate(found, 1):
        picture = explorer.locator("img").first
        slider = explorer.locator("input[type=range]").first
        label = slider.evaluate("e => e.labels[0]?.textContent.trim()")
        start, steps = slider.input_value(), int(slider.get_attribute("max"))
        slider.press("Home")
        slider.press("End")
        last = slider.get_attribute("aria-valuetext")
        slider.press("Home")
        first = slider.get_attribute("aria-valuetext")
        if not (label and first and last and first != last):
            yield f"slider {number} lacks a label or a spoken value"
        if not changes(picture, slider, steps):
            yield f"slider {number} does nothing"
        slider.fill(start)
        for row in explorer.locator("[role=radiogroup]").all():
            names = each(row, "input", "e.labels[0]?.textContent.trim()")
            if not (row.get_attribute("aria-label") and all(names)):
                yield f"the buttons of explorer {number} lack a label"
            if not changes(picture, row.locator(":checked"), len(names) - 1):
                yield f"the buttons of explorer {number} do nothing"


def access(tab, setting, colours=True, others=True):
    """Run axe's rules about colour, or its other rules, or both."""
    ask(tab, SETTLE)
    tab.wait_for_function(REACHABLE)
    options = {"resultTypes": ["violations"], "preload": False}
    if others:
        options["rules"] = {rule: {"enabled": colours} for rule in COLOUR_RULES}
        options["rules"]["label-content-name-mismatch"] = {"enabled": True}
    else:
        options["runOnly"] = COLOUR_RULES
    for fault in ask(tab, AXE, [options, colours]):
        if fault["impact"] in ("serious", "critical"):
            for node in fault["nodes"][:5]:
                where, why = node["html"][:150], node["failureSummary"]
                yield f"{setting}, {fault['id']}: {where} {why}"


def phone(tab):
    # The theme can scroll the whole article, which is as bad as the window.
    boxes = "html, :has(article.bd-article), article.bd-article"
    if excess := max(each(tab, boxes, "e.scrollWidth - e.clientWidth")):
        yield f"the page is {excess} px too wide for a phone"
    for text in ask(tab, CUT_OFF):
        yield f"cut off on a phone: {text}"
    scales = "[e.alt, e.width / e.getAttribute('width')]"
    for alt, scale in each(tab, ".hm-figure img:visible", scales):
        if scale < 0.5:
            yield f"shrunk to {scale:.0%} on a phone: {alt}"

    def menu_shows():
        ask(tab, SETTLE)
        inside = "e.getBoundingClientRect().right > 0"
        return any(each(tab, "nav.bd-links:visible", inside))

    before = menu_shows()
    tab.locator(".primary-toggle:visible").click()
    if before or not menu_shows():
        yield "the phone menu does not work"


def audit(open_tab, server, site, page):
    """List every fault of a page."""
    tab, faults = open_tab(server, page, viewport=DESKTOP, color_scheme="light")
    ask(tab, SETTLE)
    tab.evaluate(UNFOLD)
    expect(tab.locator(".toggle-hidden")).to_have_count(0)
    faults += [*weight(site / page), *maths(tab), *pictures(tab)]
    faults += [*listings(tab), *formulas(tab)]
    faults += explorers(tab, (ROOT / page).with_suffix(".ipynb"))
    tab.evaluate(AXE_SCRIPT.read_text("utf-8"))
    faults += access(tab, "light")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
    faults += access(tab, "dark", others=False)
    tab.set_viewport_size(PHONE)
    faults += access(tab, "dark phone", colours=False)
    faults += [*formulas(tab), *phone(tab)]
    return faults


def test_every_page_of_the_contents_was_built():
    contents = (ROOT / "_toc.yml").read_text("utf-8")
    names = re.findall(r"(?:root|file): (\S+)", contents)
    assert {f"{name}.html" for name in names} <= set(PAGES), "Run make book."


@pytest.mark.parametrize("page", PAGES)
def test_a_page_works_for_every_reader(page, open_tab, server):
    faults = audit(open_tab, server, SITE, page)
    assert not faults, "\n".join(faults)


def test_every_audit_can_fail(open_tab, tmp_path):
    page = "chapters/appendix/notation.html"
    shutil.copytree(SITE / "_static", tmp_path / "_static")
    (tmp_path / page).parent.mkdir(parents=True)
    spoilers = Path(__file__).with_name("spoilers.html").read_text("utf-8")
    ballast = f"<!-- {random.Random(0).randbytes(1_500_000).hex()} -->"
    with serve(tmp_path) as server:
        # Under another name, this server stands in for somebody else's.
        added = spoilers.replace(
            "{elsewhere}", server.replace("127.0.0.1", "localhost")
        )
        html = (SITE / page).read_text("utf-8")
        html = html.replace("</article>", f"{added}{ballast}</article>")
        (tmp_path / page).write_text(html, "utf-8")
        faults = "\n".join(audit(open_tab, server, tmp_path, page))
    wanted = re.findall(r"<!-- fault: (.+?) -->", spoilers)
    assert wanted
    assert [w for w in wanted if not re.search(w, faults)] == [], faults


def test_a_phone_can_enlarge_a_picture_in_place(open_tab, server):
    tab, _ = open_tab(server, "chapters/index.html", viewport=PHONE)
    figure = tab.locator(".hm-figure").first
    picture = figure.locator("img")
    figure.get_by_role("button", name="Enlarge").click()
    full = int(picture.get_attribute("width"))
    assert picture.bounding_box()["width"] == full > PHONE["width"]
    assert list(phone(tab)) == []
