"""Choose what a deck shows when its chapter says nothing."""

import re
from itertools import pairwise

from slides import votes
from slides.exhibits import MOST_LINES
from slides.pieces import Piece

LATER = "second reading"
ENOUGH = 40  # words that lead up to a formula or a question
# These openings lean on the sentence before.
LEANS = re.compile(
    r"(This|That|These|Those|Such|It|Its|They|Their|Them|So|Then|But|And|Now"
    r"|Both|Each|Hence|Thus|Therefore|There|Otherwise|His|He|She|Which"
    r"|We call|The (first|second|last|same|result))\b"
)
# The book puts a new term in italics, where a title would have a capital.
DEFINES = re.compile(r'id="term-|<em>[a-z]|\b(Let|[Ww]rite)\s<span')
EXAMPLE = re.compile(r"\bby hand\b|^Try it\b")
NAMED = re.compile(r"\$([A-Za-z]|\\[a-z]+) = (?![-\d.,(\s]+[)$\\])")


def length(pieces: list[Piece]) -> int:
    """Count the words of some sentences, and each formula as one."""
    return sum(len(re.sub(r"\$.*?\$", "x", p.text).split()) for p in pieces)


def lead_up(sentence: Piece, words: int = 0) -> list[Piece]:
    """Give a sentence, those that it leans on, and more up to some length."""
    *before, _ = sentence.paragraph[: sentence.paragraph.index(sentence) + 1]
    run = [sentence]
    while before and LATER not in before[-1].text:
        allowed = 2 * ENOUGH if LEANS.match(run[0].text) else words
        if length([before[-1], *run]) > allowed:
            break
        run.insert(0, before.pop())
    return run


def finding(paragraph: list[Piece]) -> list[Piece]:
    """Give the opening of a paragraph, as far as says something."""
    count = 1
    while count < len(paragraph) and length(paragraph[:count]) < ENOUGH:
        count += 1
    return paragraph[:count]


def is_question(piece: Piece) -> bool:
    """Say whether a piece is a sentence that asks something."""
    return piece.kind == "sentence" and piece.text.endswith("?")


def opening(pieces: list[Piece]) -> list[Piece]:
    """Give the first paragraph, and the first question if it is not there."""
    prose = [p for p in pieces if p.paragraph and len(p.sections) == 1]
    question = next(filter(is_question, prose), None)
    first = prose[0].paragraph if prose else []
    return first + (lead_up(question, ENOUGH) if question else [])


def wanted(piece: Piece, after: Piece) -> list[Piece]:
    """Give what a piece puts on the slides: itself and its words, or none."""
    if piece.kind == "sentence":
        if '<div class="math' in piece.html:
            return lead_up(piece, ENOUGH)
        if DEFINES.search(piece.html) or after.kind == "table":
            return lead_up(piece)
        if EXAMPLE.search(piece.text) and after.kind != "code":
            return piece.paragraph[piece.paragraph.index(piece) :]
        listed = piece.html.startswith(("<ol", "<ul"))
        return [piece] if listed or "summary" in piece.sections else []
    opens = piece.kind == "output" and len(piece.sections) == 1
    if opens or piece.kind in ("explorer", "table"):
        return [piece, *finding(after.paragraph)]
    if piece.kind == "listing":
        return [piece] if piece.html.count("\n") < MOST_LINES else []
    return [] if piece.kind in ("code", "output") else [piece]


def notation(pieces: list[Piece]) -> list[Piece]:
    """Give the sentences that first set a letter which a later slide uses."""
    found: list[Piece] = []
    met: set[str] = set()
    for i, piece in enumerate(pieces):
        for letter in set(NAMED.findall(piece.text)) - met:
            met.add(letter)
            use = re.compile(rf"(?<![\\a-z]){re.escape(letter)}(?![a-z])")
            later = (p.text.split("$")[1::2] for p in pieces[i:] if p.shown)
            if piece.paragraph and any(use.search(" ".join(f)) for f in later):
                found += lead_up(piece)
    return found


def company(pieces: list[Piece]) -> list[Piece]:
    """Give the short paragraph of each sentence that would stand alone."""
    shown = [piece for piece in pieces if piece.shown]
    return [
        sentence
        for before, piece, after in zip(
            shown, shown[1:], shown[2:], strict=False
        )
        if not (before.paragraph or after.paragraph or after.kind == "table")
        and length(piece.paragraph) <= 2 * ENOUGH
        for sentence in piece.paragraph
    ]


def show(pieces: list[Piece]) -> None:
    """Put pieces on the slides, but for advice on how to read the book."""
    for piece in pieces:
        piece.shown = piece.kind != "sentence" or LATER not in piece.text


def set_vote(before: Piece, explorer: Piece) -> None:
    """Let the page's own question be the vote, if it asks one."""
    questions = list(filter(is_question, before.paragraph))
    if before.kind == "question":
        explorer.vote = before.vote
    elif questions:
        asked = "".join(p.html for p in lead_up(questions[-1], ENOUGH))
        explorer.vote = votes.ballot(asked, [])


def choose(pieces: list[Piece]) -> None:
    """Show the mathematics, the pictures and the questions, with few words."""
    show(opening(pieces))
    padded = [pieces[0], *pieces, pieces[0]]
    for before, piece, after in zip(padded, pieces, padded[2:], strict=False):
        show(wanted(piece, after))
        if piece.kind == "explorer":
            set_vote(before, piece)
    show(notation(pieces))
    show(company(pieces))
    # Such a question is put first as a vote, and answered after the explorer.
    for i, (piece, after) in enumerate(pairwise(pieces.copy())):
        if (piece.kind, after.kind) == ("question", "explorer"):
            pieces[i : i + 2] = after, piece


def postponed(pieces: list[Piece]) -> set[str]:
    """Name the sections and proofs that are left for a second reading."""
    names = set()
    for piece, after in pairwise(pieces):
        said = after.text if after.paragraph else ""
        says = LATER in said and "section" in said
        if piece.kind == "heading" and (LATER in piece.text or says):
            names.add(piece.label)
        if after.kind == "theorem" and any(
            LATER in p.text and "proof" in p.text for p in piece.paragraph
        ):
            names.add(f"proof-{after.label}")
    return names
