"""Set tables between rules, with columns as wide as their contents need."""

import math
import re
from collections.abc import Iterable
from itertools import zip_longest

from docutils import nodes

from pdf.tex import Tex, anchor, environment, group, put, tex

# Each size of type, and about how many letters of it fill a line.
SIZES = [("small", 88), ("footnotesize", 99), ("scriptsize", 113)]
GAP = 2.2  # letters between columns
LONG = 12  # lines, beyond which a table may run over a page
MANY = 5  # columns, beyond which the smallest type beats wrapped rows
NUMBER = re.compile(
    r"[-+−<]?[\d,.]+(e[-+]?\d+)?( ± [\d.]+)?[%+]?|-?inf|NaN|[–—]?"
)
UNSEEN = re.compile(r"\\(math\w\w|text|operatorname|hat|bar|tilde)|[{}_^ ]")

Row = list[nodes.Node]


def place(page: nodes.Element, name: str) -> None:
    """Replace each table."""
    for table in list(page.findall(nodes.table)):
        number = table.get("tag", "")
        head, body = _rows(table, nodes.thead), _rows(table, nodes.tbody)
        head = _lift_names(head)
        size, columns, lines = _layout(head, body)
        title = [n for t in table.findall(nodes.title) for n in t.children]
        anchors = [anchor(f"{name}:{id}", number) for id in table["ids"]]
        arguments = [
            tex(f"{{\\{size}}}{{{columns}}}{{{number}}}"),
            group(anchors),
            group(title),
            group(map(_line, head)),
        ]
        is_boxed = not isinstance(table.parent, nodes.section | nodes.container)
        breaks = lines > LONG and not is_boxed
        kind = "hmlongtable" if breaks else "hmtable"
        if lines > 1.3 * (len(head) + len(body)):  # rows of several lines
            rows = [tex("\\addlinespace[3pt]", [_line(row)]) for row in body]
        else:
            rows = list(map(_line, body))
        put(table, environment(kind, *arguments, *rows))


def _rows(table: nodes.table, part: type[nodes.Element]) -> list[Row]:
    rows = [row.children for p in table.findall(part) for row in p.children]
    return [[*row] for row in rows if any(map(_text, row))]


def _lift_names(head: list[Row]) -> list[Row]:
    """Save the line that pandas gives to the names of a table's index."""
    if len(head) == 2:
        pairs = list(zip(*head, strict=False))
        if not any(_text(upper) and _text(lower) for upper, lower in pairs):
            return [[max(pair, key=_text) for pair in pairs]]
    return head


def _line(row: Row) -> Tex:
    cells: list[Tex] = []
    for entry in row:
        inside = [n for paragraph in entry.children for n in paragraph.children]
        if NUMBER.fullmatch(text := entry.astext()) and "-" in text:
            inside = [nodes.Text(text.replace("-", "−"))]
        cells.append(tex(" & " if cells else "\n{}", inside))
    return tex("", cells, r"\tabularnewline")


def _text(node: nodes.Node) -> str:
    """Give a stand-in for a node that is about as wide as it will print."""
    if isinstance(node, nodes.math):
        letters = re.sub(r"\\[a-zA-Z]+", "x", UNSEEN.sub("", node.astext()))
        return letters.replace("=", " = ")
    if isinstance(node, nodes.Text):
        return str(node)
    page = "~(p.~999)" * (isinstance(node, Tex) and "hmpage" in node["after"])
    return "".join(map(_text, node.children)) + page


def _layout(head: list[Row], body: list[Row]) -> tuple[str, str, int]:
    """Choose the size of type and the columns, and estimate the lines."""
    texts = [list(map(_text, row)) for row in head + body]
    columns = list(zip_longest(*texts, fillvalue=""))
    right = [all(map(NUMBER.fullmatch, c[len(head) :])) for c in columns]
    full = list(map(_longest, columns))
    gaps = GAP * (len(columns) - 1)
    if sum(full) + gaps <= SIZES[0][1]:
        return SIZES[0][0], "".join("lr"[r] for r in right), len(texts)
    least = [_longest(" ".join(column).split()) + 1 for column in columns]
    # If it can, a table wraps its headings alone.
    whole = [
        max(word, _longest(column[len(head) :]))
        for word, column in zip(least, columns, strict=True)
    ]
    if sum(whole) + gaps <= SIZES[2 if len(columns) > MANY else 1][1]:
        least = whole
    fitting = (s for s in SIZES if sum(least) + gaps <= s[1])
    size, room = next(fitting, SIZES[-1])
    # Each column gets the least that it needs, and a share of what is left.
    wants = [max(f - m, 0.1) ** 0.75 for f, m in zip(full, least, strict=True)]
    spare = max(room - gaps - sum(least), 0) / sum(wants)
    widths = [m + spare * w for m, w in zip(least, wants, strict=True)]
    specification = "".join(
        f"{'LR'[r]}{{{width / sum(widths):.3f}}}{{{len(columns) - 1}}}"
        for r, width in zip(right, widths, strict=True)
    )
    lines = sum(
        max(math.ceil(len(t) / w) for t, w in zip(row, widths, strict=False))
        for row in texts
    )
    return size, specification, lines


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)
