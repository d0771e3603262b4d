"""Move answers, hints and solutions to the back, with pages both ways."""

from collections import defaultdict
from dataclasses import dataclass, field
from string import ascii_uppercase

from docutils import nodes
from sphinx.addnodes import start_of_file

from pdf.boxes import contents
from pdf.tex import Tex, anchor, environment, group, put, tex
from website.exercise_pages import SPOILER, with_class

TITLES = {
    "answer": "Answers to the quick questions",
    "hint": "Hints for the exercises",
    "solution": "Solutions to the exercises",
}


@dataclass
class Entries:
    """What one page sends to the back of the book, by kind."""

    name: str
    heading: str
    kinds: dict[str, list[Tex]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, kind: str, label: str, number: str, *body: nodes.Node) -> str:
        """Keep an entry that points to `label`, and give a pointer to it."""
        own = f"{label}-{kind}"
        arguments = (
            group([anchor(own, number)]),
            tex(f"{{{number}}}{{{label}}}"),
        )
        self.kinds[kind].append(environment(f"hm{kind}", *arguments, *body))
        return rf"\hmsee{{{kind.title()}}}{{{own}}}"


def take(page: nodes.Element, name: str) -> Entries:
    """Set a page's questions and exercises, and take their answers out."""
    title = next(page.findall(nodes.title)).astext()
    back = Entries(name, f"{page['tag']}\N{EN SPACE}{title}".strip())
    for count, box in enumerate(with_class(page, "quick-question"), 1):
        _question(box, f"{page['tag']}.{count}".lstrip("."), back)
    for box in with_class(page, "exercise"):
        _exercise(box, back)
    return back


def chapters(back: list[Entries]) -> list[nodes.Node]:
    """Make a chapter of each kind, with a heading for each page."""
    made: list[nodes.Node] = []
    for kind, title in TITLES.items():
        pages = [
            start_of_file(
                "",
                tex(r"\hmbacksection{", [nodes.Text(page.heading)], "}"),
                *page.kinds[kind],
                docname=page.name,
            )
            for page in back
            if page.kinds[kind]
        ]
        if pages:
            made.append(environment("hmback", tex(f"{{{title}}}"), *pages))
    return made


def _question(box: nodes.Element, number: str, back: Entries) -> None:
    """Letter the options. exercise_pages.py has put HTML around each."""
    label = f"{back.name}:question-{number}"
    asked, options = [], []
    replies: list[Tex] = []
    for node in contents(box):
        if isinstance(node, nodes.inline):
            options.append(tex("\n\\item{}", node.children))
        elif isinstance(node, nodes.container) and SPOILER in node["classes"]:
            first, *rest = node.children
            letter = ascii_uppercase[len(replies)]
            replies.append(
                tex(rf"\hmreply{{{letter}}}", [*first.children, *rest])
            )
        elif not isinstance(node, nodes.raw):
            asked.append(node)
    pointer = back.add("answer", label, number, *replies)
    heading = group([anchor(label, number), nodes.Text(number)])
    listed = environment("hmoptions", *options)
    put(
        box,
        environment(
            "hmquestion", heading, tex(f"{{{pointer}}}"), *asked, listed
        ),
    )


def _exercise(box: nodes.Element, back: Entries) -> None:
    """Gather all that lies between an exercise and the end of its solution."""
    label, number = f"{back.name}:{box['label']}", box.get("tag", "")
    body, hints, pointers = contents(box), [], []
    for node in box.parent.children[box.parent.index(box) + 1 :]:
        assert isinstance(node, nodes.Element)
        put(node)
        if isinstance(node, nodes.hint):
            hints += node.children
        elif "solution" in node["classes"]:
            if hints:
                pointers.append(back.add("hint", label, number, *hints))
            pointers.append(
                back.add("solution", label, number, *contents(node))
            )
            break
        elif not isinstance(node, nodes.raw):  # the site's answer box
            body.append(node)
    # The title is "Exercise 1.2", " (", the name, "· pencil ★" and ")".
    *title, last = box.children[0].children[2:-1] or [nodes.Text("")]
    words, _, kind = last.astext().partition(" · ")
    arguments = [
        group([anchor(label, number), nodes.Text(number)]),
        group([*title, nodes.Text(words) if kind else last]),
        group([nodes.Text(kind)]),
        tex(f"{{{''.join(pointers)}}}"),
    ]
    put(box, environment("hmexercise", *arguments, *body))
