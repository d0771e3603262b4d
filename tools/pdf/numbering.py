"""Give everything the number that it has on the site."""

from docutils import nodes
from sphinx.environment import BuildEnvironment

from website.exercise_pages import SPOILER, with_class


def number(page: nodes.Element, name: str, env: BuildEnvironment) -> None:
    """Store each number as its node's "tag", and the chapter's as its own."""
    known = {
        anchor: ".".join(map(str, digits))
        for kind, counted in env.toc_fignumbers.get(name, {}).items()
        if kind not in ("figure", "table")
        for anchor, digits in counted.items()
    }
    for node in page.findall(nodes.Element):
        for anchor in known.keys() & node["ids"]:
            node["tag"] = known[anchor]
    digits = env.toc_secnumbers.get(name, {}).get("")
    page["tag"] = chapter = str(digits[0]) if digits else ""
    if not chapter:
        return
    # Sphinx counts neither of these, so this follows website/numbering.py.
    hidden = {n for box in with_class(page, SPOILER) for n in box.findall()}
    for kind in nodes.figure, nodes.table:
        found = page.findall(nodes.Element)
        shown = [n for n in found if isinstance(n, kind) and n not in hidden]
        for count, node in enumerate(shown, 1):
            node["tag"] = f"{chapter}.{count}"
            node["ids"].append(f"{node.tagname}-{chapter}-{count}")
