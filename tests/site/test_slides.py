"""Drive every deck in a browser, from the folder and with no server.

A deck is slow to load, so each is opened once and put through every audit.
"""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from served import PAGES, SITE, each, page_named
from shared.sources import is_chapter

pytestmark = pytest.mark.site

CHAPTERS = [p for p in PAGES if is_chapter(p)]
HALL = {"width": 1280, "height": 720}
FAULTS = Path(__file__).with_name("slide_faults.js").read_text("utf-8")
GO_TO = "e => Reveal.slide(Reveal.getIndices(e.closest('section')).h, 0, -1)"
SUM = "e => [...e.src].reduce((sum, c) => (31 * sum + c.charCodeAt()) | 0, 0)"
WHERE = "Reveal.getIndices().h"
# A number, and the words that it is given to, up to the end of their line.
NUMBERED = re.compile(
    r'class="(?:section-number|caption-number|hm-number)">([^<]*)'
    r'(?:<span hidden="">. </span>)?</span>([^<\n]*)'
    r'|id="(equation-[^"]+)">\s*<span class="eqno">([^<]*)'
)


def deck_of(page):
    return SITE / "slides" / Path(page).name


@pytest.fixture
def open_deck(browser):
    """Give a deck's tab, and a list that gathers whatever goes wrong in it."""
    context, faults = browser.new_context(viewport=HALL, offline=True), []
    context.set_default_timeout(120_000)

    def inspect(request):
        if not request.url.startswith((f"{SITE.as_uri()}/", "data:")):
            faults.append(f"request left the site: {request.url}")

    def hear(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    context.on("request", inspect)
    context.on("requestfailed", lambda r: faults.append(f"no {r.url[:200]}"))
    context.on("console", hear)
    context.on("weberror", lambda e: faults.append(f"script: {e.error}"))

    def open_deck(page):
        tab = context.new_page()
        tab.goto(deck_of(page).as_uri())
        tab.wait_for_selector(".reveal.ready")
        return tab, faults

    yield open_deck
    context.close()


def stuck_controls(tab):
    """Press an arrow on each control, and list what fails to follow."""
    for explorer in tab.locator(".hm-explorer").all():
        explorer.evaluate(GO_TO)
        slide, picture = tab.evaluate(WHERE), explorer.locator("img")
        vote = f"Reveal.getSlide({slide - 1}).matches('.hm-vote')"
        if not tab.evaluate(vote):
            yield f"slide {slide + 1}: no vote comes before it"
        controls = explorer.locator("[type=range], :checked, .hm-handle")
        for control in controls.element_handles():
            before = picture.evaluate(SUM)
            control.focus()
            for key in ["ArrowRight", "ArrowLeft"]:  # it may stand at one end
                tab.keyboard.press(key)
                if picture.evaluate(SUM) != before:
                    break
            else:
                yield f"slide {slide + 1}: a control changes nothing"
            if tab.evaluate(WHERE) != slide:
                yield f"slide {slide + 1}: an arrow turned the slide"


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_deck_is_fit_for_a_hall(page, open_deck):
    tab, faults = open_deck(page)
    assert tab.evaluate(FAULTS) == []
    assert list(stuck_controls(tab)) == []
    html = (SITE / page).read_text("utf-8")
    deck = deck_of(page).read_text("utf-8")
    assert f'href="../slides/{Path(page).name}"' in html
    numbered = set(NUMBERED.findall(deck))
    assert len(numbered) > 5
    assert numbered <= set(NUMBERED.findall(html))
    assert faults == []


def test_each_kind_of_fault_is_found(open_deck):
    tab, _ = open_deck(page_named("your-own-data"))
    spoilt = {
        "div overflows": '<div style="height: 800px"></div>',
        "p overflows": f'<p style="white-space: nowrap">{"wide " * 40}</p>',
        "small type": '<p style="font-size: 19px">Small.</p>',
        "maths is not set": r"<p>\(x\)</p>",
        "a step never shows": '<p style="visibility: hidden">Gone.</p>',
    }
    step = tab.locator(".hm-divider .hm-step").first
    for fault, html in spoilt.items():
        step.evaluate("(e, html) => e.innerHTML = html", html)
        assert fault in " ".join(tab.evaluate(FAULTS))


def test_a_lecture_can_be_given(open_deck):
    tab, faults = open_deck(page_named("lasso"))
    slide = tab.locator("section.present")

    # A proof comes a step at a time, and recalls the formulas that it cites.
    tab.locator(".hm-box:has-text('The fit is unique')").evaluate(GO_TO)
    for count in range(3):
        expect(slide.locator(".hm-reason:visible")).to_have_count(count)
        tab.keyboard.press("Space")
    slide.locator("a[href*=equation]").hover()
    expect(slide.locator(".hm-recalled mjx-math")).to_be_visible()

    # A vote keeps its answer until a click.
    tab.locator(".hm-right").first.evaluate(GO_TO)
    expect(slide.locator(".hm-right")).to_be_hidden()
    tab.keyboard.press("Space")
    expect(slide.locator(".hm-right")).to_be_visible()

    # A point follows the mouse, and then a clicker still turns the slide.
    tab.locator(".hm-pad").evaluate(GO_TO)
    here, before = tab.evaluate(WHERE), each(slide, "img", "e.src")
    slide.locator(".hm-pad").click(position={"x": 20, "y": 20})
    assert each(slide, "img", "e.src") != before
    slide.locator("[type=range]").first.click()
    tab.keyboard.press("PageDown")
    assert tab.evaluate(WHERE) == here + 1

    # The notes open in their own window, with their mathematics set.
    tab.locator(".notes:has-text('we standardise the')").evaluate(GO_TO)
    with tab.expect_popup() as popup:
        tab.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("we standardise the predictors")
    expect(notes.locator("math").first).to_be_visible()
    assert faults == []
