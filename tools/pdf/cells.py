"""Unpack code cells into listings, figures and tables."""

import json
from base64 import b64decode

from bs4 import Tag
from docutils import nodes
from docutils.utils.smartquotes import educateQuotes

from pdf.tex import put
from shared.markup import parse
from website.exercise_pages import with_class

Frame = tuple[list[list[str]], str]  # each control's name and value; the SVG


def unpack(page: nodes.Element) -> None:
    """Replace each cell by what is printed of it."""
    for cell in with_class(page, "cell"):
        for raw in list(cell.findall(nodes.raw)):
            if found := read_html(parse(raw.astext())):
                put(raw, *found)
        draws = any(cell.findall(nodes.figure))
        shown: list[nodes.Node] = []
        for part in cell.children:
            assert isinstance(part, nodes.Element)
            if "cell_input" not in part["classes"]:
                shown += _without_boxes(part)
            elif not (draws and "tag_hide-input" in cell["classes"]):
                shown += part.children
        put(cell, *shown)
    for block in list(page.findall(nodes.literal_block)):
        if "stream" in block["classes"]:  # a starter's check has no reader here
            text = block.astext().rstrip().removesuffix("not attempted")
            block[:] = [nodes.Text(text)]
            if not text:
                put(block)


def read_html(html: Tag) -> list[nodes.Element]:
    """Read a picture, or a table with any lines above it."""
    if figure := html.select_one("figure.hm-figure"):
        caption = nodes.caption("", "", *inline(figure.select("figcaption")[0]))
        return [nodes.figure("", caption, frames=_frames(figure))]
    return [_table(table) for table in html.select("table")]


def inline(html: Tag) -> list[nodes.Node]:
    """Read words, with the code and maths that a caption may hold."""
    found: list[nodes.Node] = []
    for piece in html.children:
        text = piece.get_text()
        if isinstance(piece, Tag) and piece.name == "code":
            found.append(nodes.literal(text, text))
        elif isinstance(piece, Tag) and piece.get("class"):
            found.append(nodes.math("", text[2:-2]))
        else:
            found.append(nodes.Text(educateQuotes(text)))
    return found


def _frames(figure: Tag) -> list[Frame]:
    """List the frames to print."""
    if script := figure.select_one("hm-frames script"):
        data = json.loads(script.text)
        svgs = data["frames"]
        return [
            (setting, "".join(data["pieces"][piece] for piece in svgs[i]))
            for i, setting in data["stills"]
        ]
    address = str(figure.select("img")[0]["src"])
    return [([], b64decode(address.partition(",")[2]).decode())]


def _table(html: Tag) -> nodes.table:
    table = nodes.table()
    if heading := html.find_previous_sibling("p"):
        table += nodes.title("", heading.get_text(". "))
    for part in nodes.thead(), nodes.tbody():
        table += part
        covered: set[tuple[int, int]] = set()  # by a cell that spans several
        for down, line in enumerate(html.select(f"{part.tagname} tr")):
            part.append(row := nodes.row())
            for cell in line.select("th, td"):
                while (down, len(row)) in covered:
                    row += nodes.entry()
                rows = range(int(str(cell.get("rowspan", "1"))))
                columns = range(int(str(cell.get("colspan", "1"))))
                covered |= {
                    (down + i, len(row) + j) for i in rows for j in columns
                }
                row += nodes.entry("", nodes.paragraph("", cell.get_text()))
    return table


def _without_boxes(node: nodes.Node) -> list[nodes.Node]:
    if not isinstance(node, nodes.container):
        return [node]
    return [leaf for child in node.children for leaf in _without_boxes(child)]
