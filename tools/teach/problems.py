"""Read the problem bank, and draw a problem's numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pandas as pd
from numpy.random import Generator

from teach.templates import fill

BANK = Path(__file__).parent / "bank"
KINDS = {
    "hand": "hand calculation",
    "output": "reading an output",
    "proof": "proof",
    "data": "data analysis",
}
LEVELS = ["routine", "medium", "hard"]
HEADER = re.compile(
    rf"(?P<title>.+)\n\n`(?P<name>\w+)` · (?P<kind>{'|'.join(KINDS)}) · "
    rf"(?P<level>{'|'.join(LEVELS)}) · (?P<minutes>\d+) minutes"
    r"(?P<optional> · optional)?\n"
)


class Part(NamedTuple):
    """One question of a problem, with its worked answer."""

    marks: int
    question: str
    answer: str


@dataclass(frozen=True, eq=False)
class Problem:
    """A problem. Its texts are templates, until it is drawn."""

    chapter: int
    name: str  # of the function that draws its numbers
    title: str
    kind: str
    level: str
    minutes: int
    optional: bool  # it needs a section that the plan skips, so no paper has it
    setting: str
    parts: list[Part]
    numbers: Callable[[Generator], SimpleNamespace]
    table: pd.DataFrame | None = None  # to hand out, once drawn

    @property
    def marks(self) -> int:
        """The marks of all its parts."""
        return sum(part.marks for part in self.parts)

    @property
    def file(self) -> str:
        """What its table is called."""
        return f"{self.name.replace('_', '-')}.csv"

    def draw(self, rng: Generator) -> "Problem":
        """Choose the numbers, and work out the answers."""
        values: dict[str, Any] = vars(self.numbers(rng)) | {"file": self.file}
        parts = [
            Part(marks, fill(question, values), fill(answer, values))
            for marks, question, answer in self.parts
        ]
        table = values["table"] if self.kind == "data" else None
        setting = fill(self.setting, values)
        return replace(self, setting=setting, parts=parts, table=table)


def chapters() -> list[int]:
    """List the chapters that have problems."""
    return sorted(int(file.stem[-2:]) for file in BANK.glob("chapter_*.md"))


def sections(chapter: int) -> list[str]:
    """Split a chapter's file into its preamble and its problems."""
    text = (BANK / f"chapter_{chapter:02}.md").read_text(encoding="utf-8")
    return re.split(r"(?m)^## ", text)


@cache
def problems(chapter: int) -> list[Problem]:
    """List a chapter's problems, the easiest first."""
    found = [_read(chapter, text) for text in sections(chapter)[1:]]
    return sorted(found, key=lambda problem: LEVELS.index(problem.level))


def _read(chapter: int, text: str) -> Problem:
    if not (header := HEADER.match(text)):
        raise ValueError(
            f"In chapter {chapter}, follow the title {text.splitlines()[0]!r} "
            "with a line like: `name` · hand · routine · 8 minutes"
        )
    body = text[header.end() :]
    setting, *rest = re.split(r"(?m)^### (\d+) marks?\n", body)
    parts = [
        Part(int(marks), *part.split("\n#### Answer\n"))
        for marks, part in zip(rest[::2], rest[1::2], strict=True)
    ]
    module = import_module(f"teach.bank.chapter_{chapter:02}")
    name, title, kind, level = header.group("name", "title", "kind", "level")
    about = kind, level, int(header["minutes"]), bool(header["optional"])
    numbers = getattr(module, name)
    return Problem(chapter, name, title, *about, setting, parts, numbers)
