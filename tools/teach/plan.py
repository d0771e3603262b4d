"""Read the course plan, so that the papers follow what the page says."""

import re
from typing import NamedTuple

from teach.quick import CHAPTERS, LINK

COURSES = {"first-course": "The term at a glance", "part-v": "A second course"}


class Week(NamedTuple):
    """A row of a course's table. A quiz is on the weeks since the last."""

    number: int
    chapters: list[int]
    subject: str
    has_quiz: bool


def section(heading: str) -> str:
    """Give the part of the plan whose heading begins so, without its links."""
    text = (CHAPTERS / "appendix/course.md").read_text(encoding="utf-8")
    (found,) = [s for s in text.split("\n## ") if s.startswith(heading)]
    return LINK.sub(r"\1", found)


def weeks(course: str) -> list[Week]:
    """List the weeks of a course."""
    row = r"(?m)^\| (\d+) \| ([\d, ]+) \| (.+?) \|(.*?)\|"
    rows = re.findall(row, section(COURSES[course]))
    return [
        Week(int(week), [*map(int, read.split(","))], subject, quiz != " ")
        for week, read, subject, quiz in rows
    ]


def brief(project: int) -> tuple[str, str]:
    """Give a project's title, and what its students are told."""
    title, _, text = section(f"Project {project}:").partition("\n")
    return title, text


def rubric(project: int) -> list[tuple[str, int]]:
    """List what earns points in a project, and how many."""
    rows = re.findall(r"(?m)^\| (.+) \| (\d+) \|$", brief(project)[1])
    return [(line, int(points)) for line, points in rows]
