"""Put TeX into a tree of nodes."""

from collections.abc import Iterable

from docutils import nodes


class Tex(nodes.Element):
    """Some nodes, with TeX to write before and after them."""


def tex(before: str, inside: Iterable[nodes.Node] = (), after: str = "") -> Tex:
    """Wrap nodes in TeX."""
    return Tex("", *inside, before=before, after=after)


def group(inside: Iterable[nodes.Node]) -> Tex:
    """Make nodes the argument of the command before them."""
    return tex("{", inside, "}")


def environment(name: str, *inside: nodes.Node) -> Tex:
    """Put nodes in an environment, any groups first as its arguments."""
    return tex(f"\n\\begin{{{name}}}", inside, f"\\end{{{name}}}\n")


def anchor(label: str, number: str = "") -> Tex:
    """Mark a place for links, and record its page and its number."""
    return tex(rf"\hmanchor{{{label}}}{{{number}}}")


def put(old: nodes.Element, *new: nodes.Node) -> None:
    """Replace a node. Unlike `replace_self`, this hands on no ids."""
    old.parent.replace(old, list(new))
