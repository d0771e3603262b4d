"""The downloads run in a Python that has never seen the book."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from hatmatrix.show.frames import TEXT_VARIABLE
from served import ROOT, SITE
from shared.exercises import exercises
from shared.solutions import cell_for
from shared.sources import chapters

pytestmark = pytest.mark.site

CHAPTERS = chapters()
FILES = sorted((SITE / "notebooks").glob("*.ipynb"))


def read(file):
    return nbformat.read(file, as_version=4)


def text_of(notebook, kind="markdown"):
    return "\n\n".join(c.source for c in notebook.cells if c.cell_type == kind)


def download(browser, address, selector):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(address)
        with tab.expect_download() as saved:
            tab.locator(selector).click()
        return saved.value.suggested_filename, read(saved.value.path())


@pytest.mark.parametrize("from_disk", [True, False])
@pytest.mark.parametrize(
    ("selector", "file"),
    [
        (".btn-notebook-button", "02-projection.ipynb"),
        (".hm-how a:has-text('notebook')", "02-projection.ipynb"),
        (".hm-how a:has-text('lab sheet')", "02-projection-lab.ipynb"),
    ],
)
def test_a_download_is_saved_and_leads_back(
    browser, server, from_disk, selector, file
):
    site = SITE.as_uri() if from_disk else server
    page = f"{site}/chapters/02-projection.html"
    name, notebook = download(browser, page, selector)
    assert name == file
    assert f"]({page}#proj-ex-count)" in text_of(notebook)
    assert "../" not in nbformat.writes(notebook)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_notebook_is_plain_and_its_links_are_true(file):
    text = text_of(read(file))
    assert not re.findall(r"(?m)^:::|^:\w+:|^% |\{[\w:]+\}`|\$\$ \(", text)
    for address in set(re.findall(r"\]\((?!http)([\w./#-]+)\)", text)):
        path, _, anchor = address.partition("#")
        page = (file.parent / path).read_text(encoding="utf-8")
        assert not anchor or f'id="{anchor}"' in page, address


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda file: file.stem)
@pytest.mark.parametrize("end", ["", "-lab"])
def test_every_exercise_is_set_and_none_is_solved(chapter, end):
    plain = read(SITE / f"notebooks/{chapter.stem}{end}.ipynb")
    whole = "\n".join(cell.source for cell in plain.cells)
    for count, exercise in enumerate(exercises(read(chapter)).values(), 1):
        number = f"{int(chapter.name[:2])}.{count}"
        assert f"### Exercise {number}: {exercise.title}" in whole
        assert exercise.starter in whole
        assert not exercise.code or exercise.code not in whole
    solutions = r"\{solution\}.*?dropdown\n+(.{60})"
    for start in re.findall(solutions, text_of(read(chapter)), re.S):
        assert start not in whole
    assert not any(cell.get("outputs") for cell in plain.cells)


@pytest.fixture
def fresh(tmp_path):
    """Give a function that runs a notebook where only Jupyter is installed."""
    uv, home = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "python"
    python = home / "bin/python"
    # The locked versions, so that a new release elsewhere cannot fail this.
    locked = (ROOT / ".binder/requirements.txt").read_text().splitlines()
    pins = tmp_path / "pins.txt"
    pins.write_text("\n".join(line for line in locked if "==" in line))
    subprocess.check_call([*uv, "venv", "--seed", "-p", sys.executable, home])
    install = ["pip", "install", "-p", python, "-c", pins, "ipykernel"]
    subprocess.check_call([*uv, *install])
    assert subprocess.call([python, "-c", "import numpy"]) != 0
    register = ["-m", "ipykernel", "install", "--sys-prefix", "--name=fresh"]
    subprocess.check_call([python, *register])
    kernels = KernelSpecManager(kernel_dirs=[f"{home}/share/jupyter/kernels"])
    env = os.environ | {TEXT_VARIABLE: "1", "PIP_CONSTRAINT": str(pins)}

    def run(notebook):
        kernel = KernelManager(kernel_name="fresh", kernel_spec_manager=kernels)
        client = NotebookClient(notebook, kernel, timeout=600)
        return client.execute(cwd=tmp_path, env=env, cleanup_kc=True)

    return run


def test_every_notebook_runs_and_every_sheet_can_be_solved(fresh, server):
    (wheel,) = (SITE / "notebooks").glob("*.whl")

    def run(file):
        notebook = read(file)
        first = notebook.cells[0]
        address = f'default="{server}/notebooks/{wheel.name}"'
        first.source = re.sub(r'default="[^"]*"', address, first.source)
        if (name := file.stem.removesuffix("-lab")) != file.stem:
            set_here = exercises(read(ROOT / f"chapters/{name}.ipynb")).values()
            notebook.cells += [
                nbformat.v4.new_code_cell(cell_for("verify", exercise))
                for exercise in set_here
                if exercise.code
            ]
        try:
            fresh(notebook)
        except Exception as error:
            return f"{file.name}: {str(error)[-1500:]}"

    assert len(FILES) == 2 * len(CHAPTERS) + 1
    failures = [run(FILES[0])]  # alone, since it installs the library
    with ThreadPoolExecutor(2) as pool:
        failures += pool.map(run, FILES[1:])
    assert not any(failures), "\n\n".join(filter(None, failures))
