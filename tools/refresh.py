"""Re-execute notebooks and store their text outputs and their answers.

Usage: python tools/refresh.py [NOTEBOOK ...]. With no names, all are run.
"""

import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hatmatrix.show.answer_key import FOLDER, Entry
from shared.execution import run
from shared.exercises import exercises, show_outputs
from shared.solutions import cell_for
from shared.sources import notebooks

METADATA = {
    "kernelspec": {
        "display_name": "Python 3",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}

# The site folds cells by their tags. JupyterLab needs this metadata instead.
FOLDS = {
    "remove-input": {"jupyter": {"source_hidden": True}},
    "hide-input": {"jupyter": {"source_hidden": True}},
    "imports": {
        "mystnb": {
            "code_prompt_show": "Show the imports",
            "code_prompt_hide": "Hide the imports",
        },
    },
}


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Keep only what is worth committing, and the same on every machine."""
    marks = notebook.metadata.get("slides")
    notebook.metadata = nbformat.from_dict(METADATA)
    if marks:  # jupytext would drop them, unless it is told
        keep = {"notebook_metadata_filter": "slides"}
        notebook.metadata.update(slides=marks, jupytext=keep)
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
        cell.id = digest + (f"-{seen[digest]}" if seen[digest] else "")
        seen[digest] += 1
        tags = cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        for tag in tags:
            cell.metadata.update(FOLDS.get(tag, {}))
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {"text/plain": output.data["text/plain"]}
                output.metadata = {}
    return notebook


def answers_file(notebook: Path) -> Path:
    """Name a chapter's answers without its number, which may change."""
    return FOLDER / f"{notebook.stem.lstrip('0123456789-')}.json"


def store_answers(file: Path, key: dict[str, Entry]) -> None:
    """Write one line for each exercise, or no file if there are none."""
    lines = [
        f" {json.dumps(label)}: {json.dumps(entry, ensure_ascii=False)}"
        for label, entry in key.items()
    ]
    if lines:
        file.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    else:
        file.unlink(missing_ok=True)


def refresh(path: Path) -> None:
    """Run a notebook and then its solutions, and store what they give."""
    found = exercises(nbformat.read(path, as_version=4))
    report = cell_for("report", *found.values())
    notebook = run(path, timeout=600, then=report)
    printed, key = json.loads(notebook.cells.pop().outputs[-1].text)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = show_outputs(cell.source, printed)
    nbformat.write(tidy(notebook), path)
    store_answers(answers_file(path), key)


def main() -> None:
    """Refresh the notebooks named on the command line, or all of them."""
    for path in [Path(name) for name in sys.argv[1:]] or notebooks():
        refresh(path)
        print(f"refreshed {path.name}")


if __name__ == "__main__":
    main()
