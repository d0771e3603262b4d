"""A small book that holds one of everything, built with the real settings."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest

from refresh import METADATA
from served import ROOT

SAMPLE = Path(__file__).with_name("sample")


class Book:
    def __init__(self, root):
        self.root, self.site = root, root / "_build/html"
        shutil.copytree(SAMPLE, root, dirs_exist_ok=True)
        for name in ["tools", "_static"]:
            shutil.copytree(ROOT / name, root / name)
        # The other editions need the library's sources, and real chapters.
        settings = (ROOT / "_config.yml").read_text("utf-8")
        settings = re.sub(r" +(plain|slides): tools/\n", "", settings)
        (root / "_config.yml").write_text(settings, "utf-8")
        for source in root.glob("chapters/*.txt"):
            notebook = jupytext.reads(source.read_text("utf-8"), "md:myst")
            notebook.metadata = METADATA
            jupytext.write(notebook, source.with_suffix(".ipynb"))

    def run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": "tools"},
            capture_output=True,
            text=True,
            timeout=900,
        )
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)

    def build_site(self):
        program = shutil.which("jupyter-book", path=Path(sys.executable).parent)
        self.run(program, "build", ".", "--all", "-W", "-n")

    def typeset(self, *page):
        self.run(sys.executable, "-m", "pdf", *page)


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("book"))
    book.build_site()
    book.before = (book.site / "chapters/index.html").read_text("utf-8")
    book.typeset()
    return book
