"""Build a one-page book with the project's settings and extension."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from website.repository import VARIABLE

ROOT = Path(__file__).parents[2]
PAGE = "chapters/tiny.ipynb"


@pytest.fixture
def book(tmp_path):
    for folder in ["tools", "_static"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: chapters/tiny")
    return tmp_path


def build(book):
    """Build as `make book` does, and return the page or raise the log."""
    program = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    makefile = (ROOT / "Makefile").read_text()
    [options] = re.findall(r"jupyter-book build \. (.*)", makefile)
    command = [program, "build", book, *options.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return (book / "_build/html/chapters/tiny.html").read_text("utf-8")


def links(page):
    return set(re.findall(r'href="([^"]*(?:github|binder)[^"]*)"', page))


def test_the_buttons_follow_the_repository(book, write_notebook, monkeypatch):
    write_notebook(book / PAGE, "1")
    monkeypatch.setenv(VARIABLE, "ada/book")
    assert links(build(book)) == {
        "https://github.com/ada/book",
        f"https://github.com/ada/book/blob/main/{PAGE}?plain=1",
        f"https://mybinder.org/v2/gh/ada/book/main?urlpath=lab/tree/{PAGE}",
    }
    monkeypatch.delenv(VARIABLE)
    assert links(build(book)) == set()


def test_a_change_in_the_library_reaches_the_page(book, write_notebook):
    write_notebook(book / PAGE, "exec(open('../lib/formula.py').read())")
    formula = book / "lib/formula.py"
    formula.parent.mkdir()
    for word in ["aardvark", "zebra"]:
        formula.write_text(f"print({word!r})")
        assert word in build(book)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('oh')", "stderr was found"),
    ],
)
def test_a_failure_stays_a_failure(source, complaint, book, write_notebook):
    write_notebook(book / PAGE, source)
    for _ in range(2):
        with pytest.raises(RuntimeError, match=complaint):
            build(book)


def test_a_warning_stays_a_failure(book, write_notebook):
    write_notebook(book / PAGE, title="Tiny\n\n:::{unknown}\n:::")
    for _ in range(2):
        with pytest.raises(RuntimeError, match="Unknown directive"):
            build(book)
