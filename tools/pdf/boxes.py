"""Set theorems, proofs and asides."""

from docutils import nodes

from pdf.tex import anchor, environment, group, put, tex
from website.exercise_pages import with_class

SHORT = 400  # characters. A shorter box is kept on one page.


def contents(box: nodes.Element) -> list[nodes.Node]:
    """List what follows the title, without the section that may wrap it."""
    return [
        node
        for part in box.children[1:]
        for node in (part.children if type(part) is nodes.section else [part])
    ]


def place(page: nodes.Element, name: str) -> None:
    """Replace each of them."""
    for box in with_class(page, "proof"):
        if "realtype" in box:
            _theorem(box, name)
        else:
            _proof(box)
    for box in list(page.findall(nodes.admonition)):
        if "quick-question" not in box["classes"]:
            kind = "hmpitfall" if "warning" in box["classes"] else "hmaside"
            title = group(box.children[0].children)
            put(box, environment(kind, _breaks(box), title, *contents(box)))


def _breaks(box: nodes.Element) -> nodes.Node:
    return tex("{unbreakable}" if len(box.astext()) < SHORT else "{breakable}")


def _theorem(box: nodes.Element, name: str) -> None:
    number = box.get("tag", "")
    heading = [
        anchor(f"{name}:{box['label']}", number),
        nodes.Text(f"{box['realtype'].title()} {number}".strip()),
    ]
    title = group(box.children[0].children)
    arguments = _breaks(box), group(heading), title
    put(box, environment("hmtheorem", *arguments, *contents(box)))


def _proof(box: nodes.Element) -> None:
    # sphinx-proof writes the word into the first paragraph.
    start = next(box.findall(nodes.Text))
    rest = nodes.Text(start.removeprefix("Proof.").lstrip())
    start.parent[:1] = [tex(r"\hmproof "), rest]
    last = list(box.findall(nodes.paragraph))[-1]
    if isinstance(formula := box.children[-1], nodes.math_block):
        formula["ends_proof"] = True
    else:
        last += tex(r"\hmqed")
    put(box.parent, tex("", box.children, "\\par\\smallskip\n"))
