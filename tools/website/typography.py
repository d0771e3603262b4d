"""Set proofs, folds and formulas as a book would."""

import re

from bs4 import Tag
from bs4.element import NavigableString

from shared.markup import make

OPENING = re.compile(r"[(\[“‘]+$")
CLOSING = re.compile(r"[^\s\w]+|th\b")
SHADE = re.compile(r"\b(dark|black|white|lighter|bright)", re.I)


def mark_home(body: Tag) -> None:
    """Let the style sheet tell the landing page from a chapter."""
    for section in body.select("section", limit=1):
        section["class"] = " ".join(
            [*section.get_attribute_list("class"), "hm-home"]
        )


def fold_proofs(body: Tag) -> None:
    """Make each proof a fold, which starts open and works without a script."""
    for proof in body.select("div#proof"):
        proof.name = "details"
        proof.attrs = {"class": "hm-proof", "open": ""}
        # sphinx-proof writes the word into the first paragraph.
        for start in proof.find_all(string=re.compile(r"^Proof\."), limit=1):
            start.replace_with(str(start).removeprefix("Proof."))
        proof.insert(0, make("summary", "Proof."))


def name_folds(body: Tag) -> None:
    """Let a fold of code be called by its visible words, as voice users do."""
    for summary in body.select("details.hide > summary"):
        del summary["aria-label"]


def keep_shades(body: Tag) -> None:
    """Keep dark mode from reversing a picture whose caption names a shade."""
    for figure in body.select("figure:has(figcaption)"):
        if SHADE.search(figure.select("figcaption")[0].get_text()):
            figure["data-shades"] = ""


def bind_punctuation(body: Tag) -> None:
    """Keep each formula on one line with the marks that touch it."""
    for formula in body.select("span.math"):
        before, after = formula.previous_sibling, formula.next_sibling
        pieces: list[Tag | str] = [formula]
        if isinstance(before, NavigableString) and (
            mark := OPENING.search(before)
        ):
            before.replace_with(before[: mark.start()])
            pieces.insert(0, mark[0])
        if isinstance(after, NavigableString) and (
            mark := CLOSING.match(after)
        ):
            after.replace_with(after[mark.end() :])
            pieces.append(mark[0])
        if len(pieces) > 1:
            formula.wrap(make("span", class_="hm-bound")).extend(pieces)
