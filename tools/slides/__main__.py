"""Remake the decks of a built site, or list what is on them."""

import argparse
from pathlib import Path

from shared.sources import ROOT, chapters
from slides.deck import choose, write_decks


def main() -> None:
    """Read the command line."""
    parser = argparse.ArgumentParser("slides", description=__doc__)
    parser.add_argument("chapters", nargs="*", type=Path, help="default: all")
    parser.add_argument("--site", type=Path, default=ROOT / "_build/html")
    parser.add_argument(
        "--list", action="store_true", help="print each piece, with + if shown"
    )
    options = parser.parse_args()
    notebooks = options.chapters or chapters()
    names = [path.stem for path in notebooks]
    if not options.list:
        write_decks(ROOT, options.site, names)
        return
    for name in names:
        for piece in choose(ROOT, options.site, name):
            label = f"#{piece.label} " if piece.label else ""
            print(f"{' +'[piece.shown]} {piece.kind:9}{label}{piece.text}")


if __name__ == "__main__":
    main()
