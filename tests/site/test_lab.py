"""The book works in a real JupyterLab, installed as Binder installs it."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from hatmatrix.show.frames import TEXT_VARIABLE
from refresh import METADATA
from shared.browser import ask

pytestmark = pytest.mark.site

ROOT = Path(__file__).parents[2]
CHAPTER = "chapters/01-least-squares.ipynb"
WINDOW = {"width": 1200, "height": 1000}
DRAG = """
import matplotlib.pyplot as plt
from hatmatrix.show import Control, Point, explore

def draw(x, y):
    fig, ax = plt.subplots()
    ax.plot(x, y, "o")
    ax.set(xlim=(-1, 3), ylim=(-1, 3))
    return fig

point = Point("The dot", Control("x", range(3)), Control("y", range(3)))
explore(draw, point, caption="Drag it.", alt="A dot.")
"""
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
# A scroll can be undone by cells that are still changing size, so it repeats.
SCROLL = f"""index => {{
  const box = {NOTEBOOK}.widgets[index].node.getBoundingClientRect();
  if (box.bottom > 100 && box.top < innerHeight - 100) return true;
  {NOTEBOOK}.scrollToItem(index, "start");
}}"""
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    # Each of these three would otherwise ask a server on the internet.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    """Make an environment from .binder/ alone, and give its bin folder."""
    home = tmp_path_factory.mktemp("binder")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.check_call([*uv, "venv", "--python", sys.executable, home])
    install = ["pip", "install", "-r", ".binder/requirements.txt"]
    subprocess.check_call([*uv, *install, "--python", home], cwd=ROOT)
    return home / "bin"


@pytest.fixture
def lab(binder, tmp_path, monkeypatch):
    """Serve a copy of the book, with none of the user's own settings."""
    for folder in ["chapters", "data"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.delenv(TEXT_VARIABLE, raising=False)
    private = {
        f"JUPYTER_{name}_DIR": str(tmp_path / name)
        for name in ["CONFIG", "DATA", "RUNTIME"]
    }
    server = subprocess.Popen(
        [binder / "jupyter-lab", *OPTIONS],
        cwd=tmp_path,
        env=os.environ | private | {"JUPYTER_TOKEN": secrets.token_hex()},
    )
    try:
        # The server writes its address, and then the page that opens it.
        deadline = time.monotonic() + 120
        while not any(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab did not start."
            assert time.monotonic() < deadline, "JupyterLab took too long."
            time.sleep(0.2)
        [record] = tmp_path.glob("RUNTIME/jpserver-*.json")
        yield json.loads(record.read_text())
    finally:
        server.terminate()
        try:
            server.wait(30)
        finally:
            server.kill()


def scroll_to(tab, cells, words):
    """Bring a cell into view, as JupyterLab lays out only those near it."""
    index = next(i for i, cell in enumerate(cells) if words in str(cell))
    tab.wait_for_function(SCROLL, arg=index, polling=500)
    return tab.locator(f".jp-Cell[data-windowed-list-index='{index}']")


@pytest.fixture
def visit(lab, open_tab):
    """Open a file in a fresh tab, which remembers nothing of any other."""
    records = []

    def visit(path):
        address = f"lab/tree/{path}?reset&token={lab['token']}"
        tab, faults = open_tab(lab["url"].rstrip("/"), address, viewport=WINDOW)
        records.append(faults)
        if path.endswith(".ipynb"):
            tab.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        return tab

    yield visit
    assert [
        f for faults in records for f in faults if "script error" in f
    ] == []


def command(tab, name):
    ask(tab, "async name => void await jupyterapp.commands.execute(name)", name)


def follow(link):
    # A link works once Lab has resolved it. A click could miss it while the
    # cells above are still settling, and a key cannot.
    expect(link).to_have_attribute("href", re.compile("/files/"))
    link.press("Enter")


def note(tab):
    return tab.locator("p:visible", has_text="In JupyterLab,")


def assert_pictures_work(tab, cells):
    # The committed outputs are plain text, so these were drawn in this Lab.
    figure = scroll_to(tab, cells, "<Figure: ").locator("figure img")
    expect(figure).to_be_visible()
    explorer = scroll_to(tab, cells, "<Explorer: ")
    picture = explorer.locator("img")
    slider = explorer.locator("[type=range]").first
    slider.press("Home")
    before = picture.get_attribute("src")
    slider.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)


def test_lab_accepts_every_extension(binder):
    listing = subprocess.check_output(
        [binder / "jupyter-labextension", "list"],
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert re.search("jupyterlab-myst .*OK", listing)
    assert "not compatible" not in listing


def test_a_chapter_runs_reads_well_and_survives_being_reopened(lab, visit):
    tab = visit(CHAPTER)
    command(tab, "notebook:run-all-cells")
    cells = ask(tab, f"() => {NOTEBOOK}.model.toJSON().cells")
    outputs = [out for cell in cells for out in cell.get("outputs", [])]
    assert [out for out in outputs if out["output_type"] == "error"] == []
    assert_pictures_work(tab, cells)

    theorem = scroll_to(tab, cells, "{prf:theorem}")
    expect(
        theorem.get_by_text(re.compile(r"^Theorem\s1")).first
    ).to_be_visible()
    expect(theorem.locator(".katex").first).to_be_visible()
    solution = scroll_to(tab, cells, "{solution}").locator("details").first
    expect(solution).to_contain_text("Solution")
    expect(solution).to_have_js_property("open", False)

    command(tab, "docmanager:save")
    ask(tab, "() => jupyterapp.serviceManager.sessions.shutdownAll()")
    tab.close()
    tab = visit(CHAPTER)
    assert_pictures_work(tab, cells)
    expect(tab.get_by_text("model not found")).to_have_count(0)

    # On another machine Lab distrusts the file, and runs none of its scripts.
    elsewhere = nbformat.read(Path(lab["root_dir"], CHAPTER), as_version=4)
    elsewhere.metadata["title"] = "No longer what was signed"
    nbformat.write(elsewhere, Path(lab["root_dir"], "copy.ipynb"))
    tab = visit("copy.ipynb")
    picture = scroll_to(tab, cells, "<Explorer: ").locator("img")
    expect(picture).to_have_attribute("src", re.compile("^data:.*base64"))
    expect(picture).to_be_visible()


def test_a_point_is_dragged_and_keeps_the_arrow_keys(lab, visit):
    cells = [nbformat.v4.new_code_cell(code) for code in (DRAG, "draw = None")]
    kernel = {"name": "python3", "display_name": "Python 3"}
    page = nbformat.v4.new_notebook(
        cells=cells, metadata={"kernelspec": kernel}
    )
    nbformat.write(page, Path(lab["root_dir"], "drag.ipynb"))
    tab = visit("drag.ipynb")
    command(tab, "notebook:run-all-cells")
    handle, picture = tab.locator(".hm-handle"), tab.locator(".hm-picture img")
    handle.drag_to(tab.locator(".hm-pad"))
    expect(picture).to_have_attribute("alt", "A dot. x: 1, y: 1.")
    for key in ["ArrowDown", "ArrowRight"]:
        tab.keyboard.press(key)
    expect(picture).to_have_attribute("alt", "A dot. x: 2, y: 0.")


@pytest.mark.parametrize(
    ("target", "heading"),
    [
        ("02-projection.ipynb#the-hat-matrix", "The hat matrix"),
        ("11-lasso.ipynb#notes-and-sources", "Notes and sources"),
        ("appendix/background.md#normal-vectors", "Normal vectors"),
        ("appendix/data.md", "The data"),
    ],
)
def test_a_link_lands_on_its_section(target, heading, lab, visit):
    Path(lab["root_dir"], "chapters/links.md").write_text(f"[Go]({target})")
    tab = visit("chapters/links.md")
    follow(tab.get_by_role("link", name="Go", exact=True))
    found = tab.get_by_role("heading", name=heading).first
    expect(found).to_be_in_viewport()
    tab.wait_for_timeout(
        2000
    )  # it must stay there as the other cells are drawn
    expect(found).to_be_in_viewport()


def test_an_appendix_that_lab_cannot_fill_says_where_to_go(visit):
    for name, words in [("library", "hm.ols?"), ("theorems", "glossary")]:
        tab = visit(f"chapters/appendix/{name}.md")
        expect(note(tab)).to_contain_text(words)
    tab = visit("chapters/appendix/data.md")
    link = tab.get_by_role("link", name="the notes beside their files")
    expect(link).to_have_attribute("href", re.compile("/files/data/README.md"))

    page = "chapters/appendix/accuracy-and-speed.md"
    tab = visit(page)
    links = note(tab).get_by_role("link")
    expect(links).to_have_count((ROOT / page).read_text().count("{csv-table}"))
    follow(links.first)
    expect(tab.locator(".jp-CSVViewer")).to_be_visible()


def test_the_marks_for_print_do_not_show(visit, tmp_path):
    source = (
        '<span data-print="On paper.">Drag *it* to [the end](#end).</span> '
        'Both $x$.<span data-print=" Only paper."></span>\n\n'
        "% about the screen\n\nClick it."
    )
    cells = [nbformat.v4.new_markdown_cell(source)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(notebook, tmp_path / "marks.ipynb")
    cell = visit("marks.ipynb").locator(".jp-MarkdownCell .myst")
    expect(cell.locator(".katex")).to_be_visible()
    expect(cell.get_by_role("link", name="the end")).to_be_visible()
    words = " ".join(cell.inner_text().split())
    assert re.fullmatch(
        r"Drag it to the end ?\. Both .{1,3}\. Click it\.", words
    )
