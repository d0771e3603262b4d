"""Drag a point, stack panels and make contact sheets, with no built site."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from contact_sheets import COLUMNS, ROWS, pictures, write_sheets
from hatmatrix.show import Control, Point, explore
from hatmatrix.show.frames import TEXT_VARIABLE
from hatmatrix.show.style import SITE_VARIABLE
from served import AXE_SCRIPT
from shared.browser import SETTLE, ask
from shared.sources import ROOT

pytestmark = pytest.mark.site

PHONE = {"viewport": {"width": 375, "height": 900}, "has_touch": True}
SCREENS = pytest.mark.parametrize("screen", [{}, PHONE], ids=["desk", "phone"])


def draw(x, y, size):
    fig, (ax, _) = plt.subplots(1, 2, figsize=(6.4, 3), layout="constrained")
    ax.plot(x, y, "o", color="#ff0000", ms=size)
    ax.set(xlim=(-1, 5), ylim=(-1, 3), aspect="equal")
    return fig


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Write a page with an explorer, and the site's scripts for pictures."""
    file = tmp_path_factory.mktemp("drag") / "page.html"
    point = Point("The dot", Control("x", [0, 1, 4]), Control("y", range(3), 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(SITE_VARIABLE, "1")
        patch.delenv(TEXT_VARIABLE, raising=False)
        size = Control("Size", [6, 9])
        explore(draw, point, size, caption="Drag it.", alt="A dot.").save(file)
    static = (ROOT / "_static").as_uri()
    with file.open("a") as html:
        html.write("<style>figure { margin: 0 }</style>")
        html.write(f'<link rel="stylesheet" href="{static}/show.css">')
        html.write(f'<script src="{static}/enlarge.js"></script>')
    return file


@pytest.fixture
def visit(page, open_tab):
    records = []

    def visit(**options):
        tab, faults = open_tab("file:/", page.as_posix(), **options)
        records.append(faults)
        expect(tab.locator(".hm-handle")).to_be_visible()
        return tab

    yield visit
    assert not any(records)


def centre(tab, selector=".hm-handle"):
    box = tab.locator(selector).bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def assert_at(tab, words, tmp_path):
    """Check the words, and that the ring lies on the dot that Python drew."""
    expect(tab.locator(".hm-handle")).to_have_attribute("aria-valuetext", words)
    picture = tab.locator("img:visible").first
    expect(picture).to_have_attribute("alt", f"A dot. {words}.")
    picture.evaluate("image => image.decode()")
    ask(tab, SETTLE)
    tab.screenshot(path=tmp_path / "screen.png")
    pixels = plt.imread(tmp_path / "screen.png")[..., :3]
    red = np.argwhere((abs(pixels - [1, 0, 0]) < 0.1).all(axis=2))
    assert red.mean(axis=0)[::-1] + 0.5 == pytest.approx(centre(tab), abs=2)


@SCREENS
def test_a_mouse_drags_the_point_and_lets_go(screen, visit, tmp_path):
    tab = visit(**screen)
    assert_at(tab, "x: 0, y: 1, Size: 6", tmp_path)
    tab.mouse.move(*centre(tab))
    tab.mouse.down()
    tab.mouse.move(370, 1, steps=3)  # past the top right corner
    assert_at(tab, "x: 4, y: 2, Size: 6", tmp_path)
    tab.mouse.up()
    tab.mouse.move(*centre(tab, ".hm-pad"))
    assert_at(tab, "x: 4, y: 2, Size: 6", tmp_path)
    assert tab.locator("output").all_inner_texts() == ["4", "2"]


def test_a_finger_drags_the_ring_and_otherwise_scrolls(visit, tmp_path):
    tab = visit(**PHONE)
    tab.add_style_tag(content="main { height: 3000px }")
    screen = tab.context.new_cdp_session(tab)

    def swipe(start, way):
        for i, kind in enumerate(["touchStart", *["touchMove"] * 5]):
            x, y = start + np.multiply(way, i / 5)
            touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        end = {"type": "touchEnd", "touchPoints": []}
        screen.send("Input.dispatchTouchEvent", end)

    tab.touchscreen.tap(*centre(tab, ".hm-pad"))
    assert_at(tab, "x: 1, y: 1, Size: 6", tmp_path)
    swipe(centre(tab), [150, -60])
    assert_at(tab, "x: 4, y: 2, Size: 6", tmp_path)
    assert tab.evaluate("scrollY") == 0
    swipe(centre(tab, ".hm-pad"), [0, -80])
    tab.wait_for_function("scrollY > 0")
    assert tab.locator("output").all_inner_texts() == ["4", "2"]


def test_keys_sliders_and_buttons_agree(visit, tmp_path):
    tab = visit()
    tab.evaluate("addEventListener('keydown', () => window.leaked = true)")
    for key in ["Left", "Right", "Up", "Up"]:  # the first and last hit an edge
        tab.locator(".hm-handle").press(f"Arrow{key}")
    assert_at(tab, "x: 1, y: 2, Size: 6", tmp_path)
    assert not tab.evaluate("window.leaked"), "the theme would turn the page"
    tab.get_by_role("slider", name="y", exact=True).press("Home")
    tab.get_by_role("radio", name="9").check()
    assert_at(tab, "x: 1, y: 0, Size: 9", tmp_path)


@SCREENS
def test_axe_finds_no_fault(screen, visit):
    tab = visit(**screen)
    tab.evaluate(AXE_SCRIPT.read_text("utf-8"))
    faults = ask(tab, "async () => (await axe.run('figure')).violations")
    assert faults == []


def test_a_phone_stacks_the_panels_at_full_size(visit, tmp_path):
    tab = visit(**PHONE)
    images = tab.locator("img:visible")
    top, low = (image.bounding_box() for image in images.all())
    assert low["y"] >= top["y"] + top["height"]
    full = int(images.first.get_attribute("height"))
    assert top["height"] == pytest.approx(full, abs=2)
    assert tab.get_by_role("img").count() == 1
    tab.locator(".hm-handle").press("ArrowRight")
    assert len({image.get_attribute("src") for image in images.all()}) == 1

    tab.get_by_role("button", name="Show side by side").click()
    expect(images).to_have_count(1)
    assert_at(tab, "x: 1, y: 1, Size: 6", tmp_path)
    tab.get_by_role("button", name="Fit to the screen").click()
    expect(images).to_have_count(2)
    tab.set_viewport_size({"width": 900, "height": 900})
    expect(images).to_have_count(1)
    assert_at(tab, "x: 1, y: 1, Size: 6", tmp_path)


def test_contact_sheets_hold_every_picture(page, browser, tmp_path):
    still = '<figure class="hm-figure"><img src=""><figcaption>A</figcaption>'
    outputs = [
        nbformat.v4.new_output("display_data", {"text/html": html})
        for html in [page.read_text("utf-8"), still, "<table></table>"]
    ]
    cell = nbformat.v4.new_code_cell(outputs=outputs)
    notebook = nbformat.v4.new_notebook(cells=[cell])
    assert len({source for _, (_, source) in pictures(notebook)}) == 18 + 1
    assert COLUMNS * ROWS < 18
    (tmp_path / "stale.png").touch()
    with browser.new_page() as tab:
        sheets = write_sheets(tab, notebook, tmp_path)
    assert sorted(tmp_path.iterdir()) == sheets
    names = [sheet.stem for sheet in sheets]
    assert names == ["explorer-1-01", "explorer-1-02", "figures-01"]
    assert (plt.imread(sheets[1])[..., :3] == [1, 0, 0]).all(axis=2).any()
