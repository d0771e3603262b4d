"""Make a chapter's plain notebook, and its lab sheet."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from keyword import iskeyword

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from plain.markdown import SITE, Writer, blocks
from plain.needs import needed
from plain.numbers import Numbers
from shared.exercises import PENCIL_ANSWER, exercises

INSTALL = """\
# Run every cell, from the top. This one installs the book's library if need be.
# If that fails, follow the link to the library at the top of the chapter's web
# page, and put the .whl file beside this notebook.
from glob import glob
from importlib.util import find_spec

if not all(map(find_spec, {modules})):
    library = max(glob("hatmatrix-*.whl"), default="{library}")
    %pip install --quiet "{{library}}"{others}"""
ORACLES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}
PICTURES = "<Figure: ", "<Explorer: "  # how their stored outputs begin
CREDIT = (
    "From [*Linear Regression, from Projection to the Lasso*]({}), by the "
    "hatmatrix authors. Text under CC BY 4.0, code under the MIT licence."
)


def plain_notebook(
    source: NotebookNode, page: str, numbers: Numbers, library: str
) -> NotebookNode:
    """Give the whole page, numbered as on the site."""
    cells = deepcopy(source.cells)
    sections, figures = [*numbers.sections[page]], [*numbers.figures[page]]
    for cell in cells:
        texts = [
            o.data["text/plain"] for o in cell.get("outputs", []) if "data" in o
        ]
        drawn = [text for text in texts if text.startswith(PICTURES)]
        if figures and drawn:  # a folded cell shows its first line
            names = ", ".join(figures.pop(0) for _ in drawn)
            cell.source = f"# {names}\n{cell.source}"
        elif sections and cell.cell_type == "markdown":
            cell.source = re.sub(
                r"(?m)^(##|\A#) ",
                lambda m: f"{m[0]}{sections.pop(0)}. ",
                cell.source,
            )
    if sections or figures:
        raise ValueError(f"{page} has no place for {sections + figures}.")
    cells = [*_cells(cells, Writer(page, numbers.targets, is_whole=True))]
    return _finished(source, page, cells, library)


def lab_sheet(
    source: NotebookNode, page: str, numbers: Numbers, library: str
) -> NotebookNode:
    """Give the exercises, after the code that they and their solutions use."""
    heading = re.compile(r"(?m)^## Exercises$")
    at = next(i for i, c in enumerate(source.cells) if heading.search(c.source))
    own = [new_markdown_cell(heading.split(source.cells[at].source)[1])]
    for cell in source.cells[at + 1 :]:  # as far as the next section
        if cell.cell_type == "markdown" and re.search(r"(?m)^## ", cell.source):
            own.append(new_markdown_cell(re.split(r"(?m)^## ", cell.source)[0]))
            break
        own.append(cell)
    cells = [*_cells(own, Writer(page, numbers.targets, is_whole=False))]

    code = [c.source for c in source.cells[:at] if c.cell_type == "code"]
    imports, *rest = code
    uses = [f"{e.starter}\n{e.code}" for e in exercises(source).values()]
    for cell in cells:  # an exercise may also just mention a name
        uses += re.findall(r"`(?:hm\.)?(\w+)[`(.\[]", cell.source)
    uses = [use for use in uses if not iskeyword(use) and not use[0].isdigit()]
    title = source.cells[0].source.removeprefix("# ")
    opening = (
        f"# Lab sheet {numbers.sections[page][0]}: {title}\n\n"
        f"These are the exercises of [the chapter]({SITE}{page}.html). First "
        "comes the part of its code that they use."
    )
    setup = map(new_code_cell, [imports, *needed(rest, uses)])
    start = [
        new_markdown_cell(opening),
        *setup,
        new_markdown_cell("## Exercises"),
    ]
    return _finished(source, page, start + cells, library)


def _cells(cells: list[NotebookNode], writer: Writer) -> Iterator[NotebookNode]:
    """Give each directive a cell, and each pencil answer a check."""
    for cell in cells:
        if "remove-cell" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "code":
            folded = {k: v for k, v in cell.metadata.items() if k == "jupyter"}
            yield new_code_cell(cell.source, metadata=folded)
            continue
        for block in blocks(cell.source):
            if asks := block.kind == "solution" and PENCIL_ANSWER.search(
                block.body
            ):
                yield new_code_cell(
                    f"# To test your answer, give {asks[1]}.\n"
                    f'check(None, exercise="{block.title}")'
                )
            if text := writer.write(block):
                yield new_markdown_cell(text)


def _finished(
    source: NotebookNode, page: str, cells: list[NotebookNode], library: str
) -> NotebookNode:
    """Put the installer before some cells, and the credit after them."""
    code = "\n".join(c.source for c in cells if c.cell_type == "code")
    others = [m for m in ORACLES if re.search(rf"(?m)^(from|import) {m}", code)]
    install = INSTALL.format(
        modules=json.dumps(["hatmatrix", *others]),
        library=library,
        others="".join(f" {ORACLES[module]}" for module in others),
    )
    credit = new_markdown_cell(CREDIT.format(f"{SITE}{page}.html"))
    cells = [new_code_cell(install), *cells, credit]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # so that each build gives the same file
    keep = {k: source.metadata[k] for k in ("kernelspec", "language_info")}
    return new_notebook(cells=cells, metadata=keep)
