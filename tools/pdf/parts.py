"""Arrange the pages as a preface, parts, chapters and appendices."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from pdf.tex import environment, group, put, tex
from website import glossary, theorem_index

Pages = dict[str, nodes.Element]
# These are lists to look things up in, and hmbook.sty sets them as such.
LISTS = {
    glossary.PAGE: "hmglossary",
    theorem_index.PAGE: "hmtheorems",
    "chapters/appendix/references": "hmreferences",
}


def take_pages(tree: nodes.document, only: str) -> Pages:
    """Empty the tree, and give its pages by name: all of them, or `only`."""
    pages: Pages = {}
    for page in list(tree.findall(addnodes.start_of_file)):
        pages[page["docname"]] = page
        put(page)
    home = addnodes.start_of_file("", *tree.children, docname=tree["docname"])
    first, *titles = home.findall(nodes.title)
    first[:] = [nodes.Text("Preface")]
    for title in titles:  # the printed book has a table of contents already
        if title.astext() == "Contents":
            title[:] = [nodes.Text("The chapters")]
    tree.children = []
    pages = {tree["docname"]: home} | pages
    if only and only not in pages:
        raise ValueError(f"{only} is not in _toc.yml.")
    return {only: pages[only]} if only else pages


def bind(pages: Pages, env: BuildEnvironment) -> list[nodes.Node]:
    """Put the pages in order, with a page to open each part."""
    home = env.config.root_doc
    book: list[nodes.Node] = [pages[home]] if home in pages else []
    book.append(tex("\n\\hmmainmatter\n"))
    for part in env.get_doctree(home).findall(addnodes.toctree):
        names = [name for name in part["includefiles"] if name in pages]
        if names and home in pages:
            book.append(_opening(part["caption"] or "", names))
        if names and not part["numbered"]:
            book.append(tex("\n\\hmappendices\n"))
        for name in names:
            page = pages[name]
            if number := page["tag"]:
                book.append(
                    tex(rf"\setcounter{{chapter}}{{{int(number) - 1}}}")
                )
            book.append(
                environment(LISTS[name], page) if name in LISTS else page
            )
    return book


def _opening(caption: str, names: list[str]) -> nodes.Node:
    [(numeral, title)] = re.findall(r"^(?:([IVX]+)\. )?(.*)$", caption)
    lines = "".join(rf"\hmpartline{{{name}::doc}}" for name in names)
    arguments = [group([nodes.Text(title)]), tex(f"{{{lines}}}\n")]
    return tex(f"\n\\hmpart{{{numeral}}}", arguments)
