"""Give each week of the course plan its decks and lab sheets."""

import re

from bs4 import Tag

from shared.markup import make, parse

PAGE = "chapters/appendix/course"
EXERCISES = re.compile(r"\.\./((\d\d)-[\w-]+)\.html#exercises")
LINKS = (
    '<a href="../../slides/{name}.html">deck {number}</a> and '
    '<a href="../../notebooks/{name}-lab.ipynb" download>lab sheet {number}</a>'
)


def equip(body: Tag) -> None:
    """Link them for each chapter from which the week sets exercises."""
    for week in body.select("section[id^=week-]:has(> h3)"):
        found = dict(EXERCISES.findall(str(week)))
        links = [LINKS.format(name=k, number=int(v)) for k, v in found.items()]
        item = make("li")
        item.append(parse(f"<p><strong>Use</strong> {', '.join(links)}.</p>"))
        week.select("ul")[0].append(item)
