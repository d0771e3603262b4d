"""Put the notebooks, and a wheel of the library, into the built site."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from plain.markdown import SITE
from plain.notebooks import lab_sheet, plain_notebook
from plain.numbers import read_numbers
from shared.sources import is_chapter

FOLDER = "notebooks"
PACKAGED = ["pyproject.toml", "README.md", "LICENSE"]
BUILD = "import sys, setuptools.build_meta as m; m.build_wheel(sys.argv[1])"


def write_notebooks(
    root: Path, site: Path, pages: list[str], repository: str | None
) -> None:
    """Write each page's notebook, and each chapter's lab sheet."""
    out = site / FOLDER
    shutil.rmtree(out, ignore_errors=True)
    library = f"{SITE}{FOLDER}/{build_wheel(root, out).name}"
    if repository:
        library = f"https://github.com/{repository}/archive/refs/heads/main.zip"
    numbers = read_numbers(site, pages)
    for page in pages:
        source, name = nbformat.read(root / f"{page}.ipynb", 4), Path(page).name
        makers = {name: plain_notebook}
        if is_chapter(name):
            makers[f"{name}-lab"] = lab_sheet
        for stem, make in makers.items():
            text = nbformat.writes(make(source, page, numbers, library))
            (out / f"{stem}.ipynb").write_text(text, encoding="utf-8")
            # A page opened from a disk may load a script, and no other file.
            call = f"saveNotebook({json.dumps(stem)}, {json.dumps(text)});"
            (out / f"{stem}.js").write_text(call, encoding="utf-8")


def build_wheel(root: Path, out: Path) -> Path:
    """Build from a copy, since a build leaves files beside its sources."""
    litter = shutil.ignore_patterns("__pycache__", "*.egg-info")
    with TemporaryDirectory() as copy:
        for folder in "lib", "data":
            shutil.copytree(root / folder, Path(copy, folder), ignore=litter)
        for name in PACKAGED:
            shutil.copy(root / name, copy)
        command = [sys.executable, "-c", BUILD, str(out.resolve())]
        subprocess.run(command, cwd=copy, check=True, stdout=subprocess.DEVNULL)
    (wheel,) = out.glob("*.whl")
    return wheel
