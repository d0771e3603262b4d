"""Group the chosen pieces into topics, each of which starts a new slide."""

from dataclasses import dataclass, field

from slides.defaults import is_question
from slides.pieces import Piece

CLASSES = {
    "theorem": ["hm-box"],
    "definition": ["hm-box", "hm-box-definition"],
    "aside": ["hm-box", "hm-box-aside"],
    "proof": ["hm-reason", "hm-waits"],
}
RESULTS = {"table", "output"}
ALONE = {"figure": "figure", "explorer": "figure", "question": "vote"}
UNSPOKEN = {"figure", "explorer", "question", "listing", "code", "table"}


@dataclass
class Step:
    """What appears at once, and what the lecturer then says."""

    html: str
    classes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        notes = f"<template>{''.join(self.notes)}</template>"
        classes = " ".join(["hm-step", *self.classes])
        return f'<div class="{classes}">{self.html}{notes}</div>'


@dataclass
class Topic:
    """Steps under one heading."""

    kind: str
    heading: str
    steps: list[Step] = field(default_factory=list)

    def __str__(self) -> str:
        heading = f"<h3>{self.heading}</h3>" if self.heading else ""
        steps = "\n".join(map(str, self.steps))
        return f'<section class="hm-{self.kind}">{heading}{steps}</section>'


def steps_of(piece: Piece, last: Piece) -> list[Step]:
    """Give a piece's steps, with the classes that static/pour.js reads.

    `hm-waits` keeps a step back until the next click, and `hm-follows` keeps it
    on the slide of the one before, if it can.
    """
    steps = [Step(html) for html in piece.steps]
    if piece.title:
        steps[0].html = f"<h4>{piece.title}</h4>{steps[0].html}"
        for i, step in enumerate(steps):
            step.classes += [] if i in piece.starts else ["hm-follows"]
            step.classes += CLASSES[piece.kind]
        steps[-1].classes += ["hm-qed"] if piece.kind == "proof" else []
        return steps
    sums_up = "summary" in piece.sections
    applies = {
        "hm-asks": is_question(piece),
        "hm-point": sums_up and piece.kind == "sentence",
        "hm-waits": sums_up or (is_question(last) and not is_question(piece)),
        "hm-follows": piece in last.paragraph or piece.kind in RESULTS,
    }
    steps[0].classes += [name for name in applies if applies[name]]
    return steps


def group(pieces: list[Piece], credit: str) -> list[Topic]:
    """Lay out a deck. What is not shown is a note on the step before it."""
    last, *rest = pieces
    title = Step(f"<h1>{last.html}</h1>{credit}")
    topics = [Topic("title", "", [title])]
    headings = {last.label: "The question"}
    for piece in rest:
        if piece.kind == "heading":
            headings[piece.label] = piece.html
            if len(piece.sections) == 2 and piece.label != "summary":
                step = Step(f"<h2>{piece.html}</h2>")
                topics.append(Topic("divider", "", [step]))
        elif not piece.shown:
            if piece.kind not in UNSPOKEN:
                note = f"<p><b>{piece.title}</b></p>" if piece.title else ""
                topics[-1].steps[-1].notes.append(note + piece.html)
        else:
            heading = headings[piece.sections[-1]]
            if piece.kind == "explorer":
                steps = [Step(html) for html in piece.vote]
                topics.append(Topic("vote", heading, steps))
            kind = "claim" if piece.kind in CLASSES else "prose"
            kind = ALONE.get(piece.kind, kind)
            joins = kind == "prose" or piece.label == f"proof-{last.label}"
            same = (topics[-1].kind, topics[-1].heading) == (kind, heading)
            if not (joins and same):
                topics.append(Topic(kind, heading))
            topics[-1].steps += steps_of(piece, last)
            last = piece
    return topics
