import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from refresh import METADATA
from website.repository import VARIABLE


@pytest.fixture(autouse=True)
def _no_repository(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)


@pytest.fixture
def write_notebook():
    def write(path, *sources, title="Tiny"):
        cells = [new_markdown_cell(f"# {title}"), *map(new_code_cell, sources)]
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=cells, metadata=METADATA), path)
        return path

    return write
