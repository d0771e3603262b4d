"""Under the project's own settings, nbval notices a changed digit."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from refresh import tidy
from shared.execution import run

ROOT = Path(__file__).parents[2]
CELLS = [
    "print(6 * 7)",
    "import pandas as pd; pd.DataFrame({'a': [6 * 7]})",
    "display({'text/plain': str(6 * 7), 'text/html': '<p></p>'}, raw=True)",
]


def run_pytest(notebook, folder):
    for name in ["conftest.py", "pyproject.toml"]:
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "tools", folder / "tools")
    nbformat.write(notebook, folder / "tiny.ipynb")
    command = [sys.executable, "-m", "pytest", "-q", "--color=no", "tiny.ipynb"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_a_changed_digit_fails_in_every_kind_of_output(tmp_path):
    path = tmp_path / "tiny.ipynb"
    sources = [*CELLS, *CELLS]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources))), path)
    notebook = tidy(run(path, timeout=600))
    for cell in notebook.cells[3:]:
        [output] = cell.outputs
        holder, key = output, "text"
        if "data" in output:
            holder, key = output.data, "text/plain"
        holder[key] = holder[key].replace("42", "43")
    said = run_pytest(notebook, tmp_path)
    assert said.startswith("...FFF"), said


def test_solutions_are_tested_in_the_kernel_of_their_chapter(tmp_path):
    solution = (
        ":::{{exercise}}\n:label: {0}\n:::\n:::{{solution}} {0}\n"
        "```python\nprint(x)\n```\n```text\n{1}\n```\n:::"
    )
    cells = [
        new_code_cell("x = 6 * 7"),
        new_markdown_cell(solution.format("sound", 42)),
        new_markdown_cell(solution.format("stale", 43)),
    ]
    said = run_pytest(new_notebook(cells=cells), tmp_path)
    assert said.startswith("..F"), said
    assert "tiny.ipynb::stale" in said
