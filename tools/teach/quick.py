"""Take the chapters' quick questions that can be asked with the book shut."""

import json
import re
from functools import cache
from typing import NamedTuple

from numpy.random import Generator

from shared.sources import ROOT
from teach.problems import sections

CHAPTERS = ROOT / "chapters"
QUESTION = re.compile(r"^:class: quick-question\n(.*?)^::::$", re.M | re.S)
OPTION = re.compile(r"^:::\{dropdown\} ([^\n]*)\n(.*?)^:::$", re.M | re.S)
LINK = re.compile(r"\[([^\[\]]+)\]\([\w./-]*(?:\.ipynb|\.md|#)[^)]*\)")
MARKS, MINUTES = 2, 2


class Option(NamedTuple):
    """One answer on offer, and why it is right or wrong."""

    text: str
    feedback: str

    @property
    def is_right(self) -> bool:
        """Whether this is the one."""
        return self.feedback.startswith("**Yes.**")


class Quick(NamedTuple):
    """A question with one right option."""

    chapter: int
    question: str
    options: list[Option]

    @property
    def letter(self) -> str:
        """The letter of the right option."""
        return "ABCD"[[option.is_right for option in self.options].index(True)]

    def shuffled(self, rng: Generator) -> "Quick":
        """Reorder the options, so that nobody can learn the letters."""
        order = rng.permutation(len(self.options))
        return self._replace(options=[self.options[i] for i in order])


@cache
def quick_questions(chapter: int) -> list[Quick]:
    """Find those whose first words the bank lists for this chapter."""
    (file,) = CHAPTERS.glob(f"{chapter:02}-*.ipynb")
    cells = json.loads(file.read_bytes())["cells"]
    text = LINK.sub(r"\1", "\n".join("".join(c["source"]) for c in cells))
    every = [_read(chapter, block) for block in QUESTION.findall(text)]
    chosen = []
    for start in re.findall(r"(?m)^- (.+)", sections(chapter)[0]):
        found = [q for q in every if _flat(q.question).startswith(start)]
        if len(found) != 1:
            count = f"{len(found)} quick questions of chapter {chapter}"
            raise ValueError(f"{count} begin with {start!r}.")
        chosen += found
    return chosen


def _read(chapter: int, block: str) -> Quick:
    options = [Option(text, why.strip()) for text, why in OPTION.findall(block)]
    return Quick(chapter, OPTION.sub("", block).strip(), options)


def _flat(text: str) -> str:
    return " ".join(text.split())
