"""Number a chapter's figures and tables."""

from bs4 import Tag

from shared.markup import make, select

KINDS = [
    ("Figure", "figure.hm-figure", "figcaption"),
    ("Table", "table", "caption"),
]


def number(body: Tag) -> None:
    """Label and anchor each figure and table, if the page has a number."""
    heading = body.select_one("h1 .section-number")
    if heading is None:
        return
    chapter = heading.get_text().strip(". ")
    # The heading shows "Chapter 9" on a line of its own, without the stop.
    heading.string = chapter
    heading.append(make("span", ". ", hidden=""))
    for kind, selector, tag in KINDS:
        for count, element in enumerate(select(body, selector), 1):
            caption = element.select_one(tag)
            label = f"{kind} {chapter}.{count}"
            if caption is None:
                element.insert(0, caption := make(tag))
            else:
                label += ". "
            anchor = f"{kind.lower()}-{chapter}-{count}"
            element.attrs.setdefault("id", anchor)
            caption.insert(0, make("span", label, class_="hm-number"))
