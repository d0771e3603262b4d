"""The Sphinx extension for answer boxes, hints and quick questions."""

import json
from html import escape
from string import ascii_uppercase

import numpy as np
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from hatmatrix.show.answer_key import Entry, answer_key

SPOILER = "hm-spoiler"  # search leaves out whatever has this class
MOST_TYPED, FIRST_FEW = 12, 5  # of a longer answer, a box takes the first few
logger = logging.getLogger(__name__)


def html(text: str) -> nodes.raw:
    """Wrap some HTML as a node."""
    return nodes.raw("", text, format="html")


def with_class(tree: nodes.Element, name: str) -> list[nodes.Element]:
    """List the nodes that have a class."""
    return [n for n in tree.findall(nodes.Element) if name in n["classes"]]


def answer_box(label: str, entry: Entry) -> str:
    """Write the form that _static/answers.js marks, if numbers can fill it."""
    numbers = np.ravel(entry["answer"])
    if numbers.dtype.kind not in "if" or not np.isfinite(numbers).all():
        return ""
    count = f" ({numbers.size} numbers)" if numbers.size > 1 else ""
    if numbers.size > MOST_TYPED:
        count = f" (the first {FIRST_FEW} of its {numbers.size} numbers)"
        numbers = numbers[:FIRST_FEW]
    asks = escape(entry["asks"])
    if asks.replace(", ", "").isidentifier():
        asks = f"<code>{asks}</code>"
    box = escape(f"{label}-answer")
    return (
        f'<form class="hm-answer" data-answer="{json.dumps(numbers.tolist())}" '
        f'data-tolerance="{entry["tolerance"]}">'
        f'<label for="{box}">Your answer for {asks}{count}</label>'
        f'<input id="{box}" type="text" autocomplete="off" spellcheck="false">'
        "<button>Check</button><output></output></form>"
    )


def add_boxes(app: Sphinx, tree: nodes.document) -> None:
    """Put a box above the hints and solution of each exercise with a key."""
    key = answer_key()
    for solution in with_class(tree, "solution"):
        label, siblings = solution["target_label"], solution.parent
        if label in key:
            place = siblings.index(solution)
            while isinstance(siblings[place - 1], nodes.hint):
                place -= 1
            siblings.insert(place, html(answer_box(label, key[label])))


def mark_spoilers(app: Sphinx, tree: nodes.document) -> None:
    """Give every solution and hint the class that keeps it out of search."""
    for node in [*with_class(tree, "solution"), *tree.findall(nodes.hint)]:
        node["classes"].append(SPOILER)


def build_questions(app: Sphinx, tree: nodes.document) -> None:
    """Make each option of a quick question a fold that holds its feedback."""
    for question in with_class(tree, "quick-question"):
        options = [
            node
            for node in question.findall(nodes.container)
            if node.get("design_component") == "dropdown"
        ]
        verdicts = sorted(map(build_option, options, ascii_uppercase))
        if verdicts not in (["No."] * 2 + ["Yes."], ["No."] * 3 + ["Yes."]):
            logger.warning(
                "A quick question needs three or four options. The feedback of "
                "one begins with **Yes.**, and that of the rest with **No.**",
                location=question,
            )


def build_option(option: nodes.Element, letter: str) -> str:
    """Replace one dropdown, and give the first word of its feedback."""
    title, *body = option.children
    verdict = "".join(node.astext() for node in body).partition(" ")[0]
    kind = "hm-right" if verdict == "Yes." else "hm-wrong"
    option.replace_self(
        [
            html(f'<details class="hm-option"><summary><b>{letter}</b> '),
            nodes.inline("", "", *title.children),
            html("</summary>"),
            nodes.container("", *body, classes=[SPOILER, kind]),
            html("</details>"),
        ]
    )
    return verdict


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    for hook in [add_boxes, mark_spoilers, build_questions]:
        app.connect("doctree-read", hook)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
