"""Apply the marks under `slides` in a notebook's metadata."""

from typing import Any

from slides import votes
from slides.pieces import Piece

THROUGH = " ... "


def find(pieces: list[Piece], mark: str) -> Piece:
    """Find the one piece that has a #label, or that holds some words."""
    if mark.startswith("#"):
        found = [piece for piece in pieces if piece.label == mark[1:]]
    else:
        words = " ".join(mark.split())
        found = [piece for piece in pieces if words in piece.text]
    if len(found) != 1:
        places = "".join(f"\n  {piece.text[:70]}" for piece in found[:5])
        raise ValueError(
            f"the slide mark {mark!r} must match one piece of the page, and "
            f"matches {len(found)}{places}"
        )
    return found[0]


def span(pieces: list[Piece], mark: str) -> list[Piece]:
    """Find the pieces of a mark, which may run from one through another."""
    first, _, last = mark.partition(THROUGH)
    rest = pieces[pieces.index(find(pieces, first)) :]
    return rest[: rest.index(find(rest, last)) + 1] if last else rest[:1]


def check(marks: dict[str, Any]) -> None:
    """Refuse marks of the wrong form, which would otherwise do nothing."""
    if unknown := marks.keys() - {"omit", "show", "votes"}:
        raise ValueError(f"slide marks are omit, show and votes, not {unknown}")
    lists = {key: marks[key] for key in marks.keys() - {"votes"}}
    for name, words in (lists | marks.get("votes", {})).items():
        if not isinstance(words, list) or set(map(type, words)) != {str}:
            raise ValueError(f"{name!r} must be a list of one or more strings")


def apply(
    pieces: list[Piece], marks: dict[str, Any], postponed: set[str]
) -> list[Piece]:
    """Give the pieces that stay in the deck, on its slides or in its notes."""
    check(marks)
    gone = set(postponed)
    for key, shown in [("omit", False), ("show", True)]:
        for mark in marks.get(key, []):
            for piece in span(pieces, mark):
                piece.shown = shown
                if shown:
                    gone.discard(piece.label)
                elif piece.kind == "heading":
                    gone.add(piece.label)
                elif piece.kind == "theorem":
                    gone.add(f"proof-{piece.label}")
    explorers = [piece for piece in pieces if piece.kind == "explorer"]
    for mark, vote in marks.get("votes", {}).items():
        find(explorers, mark).vote = votes.written(*vote)
    for piece in pieces:
        piece.shown &= gone.isdisjoint([piece.label, *piece.sections])
    return [piece for piece in pieces if gone.isdisjoint(piece.sections)]
