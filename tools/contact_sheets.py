"""Lay out every picture of a notebook, and every frame, on a few PNG files.

Usage: python tools/contact_sheets.py NOTEBOOK [NOTEBOOK ...]. They are written
to _build/sheets/, in a folder for each notebook.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from playwright.sync_api import Page

from shared.browser import chromium
from shared.execution import run
from shared.sources import ROOT

COLUMNS, ROWS = 4, 4
STYLE = f"""<style>
  body {{ display: grid; grid-template-columns: repeat({COLUMNS}, 420px);
    gap: 6px; margin: 0; width: max-content; font: 12px sans-serif }}
  div {{ border: 1px solid #bbb; padding: 3px }}
  img {{ display: block; width: 100% }}
</style>"""

Tile = tuple[str, str]  # a heading, and the address of an image


def pictures(notebook: NotebookNode) -> Iterator[tuple[str, Tile]]:
    """Give each picture of a notebook that has run, after its group's name."""
    explorers = 0
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            html = output.get("data", {}).get("text/html", "")
            page = BeautifulSoup(html, "html.parser")
            if frames := page.select_one("hm-frames script"):
                explorers += 1
                data = json.loads(frames.text)
                recipes = zip(data["settings"], data["frames"], strict=True)
                for words, recipe in recipes:
                    svg = "".join(data["pieces"][i] for i in recipe)
                    source = f"data:image/svg+xml,{quote(svg)}"
                    yield f"explorer-{explorers}", (words, source)
            elif image := page.select_one(".hm-figure img"):
                words = page.select("figcaption")[0].text[:65]
                yield "figures", (words, str(image["src"]))


def write_sheets(tab: Page, notebook: NotebookNode, folder: Path) -> list[Path]:
    """Replace the folder's sheets with those of this notebook."""
    groups: dict[str, list[str]] = {}
    for name, (words, source) in pictures(notebook):
        tile = f'<div>{escape(words)}<img src="{source}"></div>'
        groups.setdefault(name, []).append(tile)
    shutil.rmtree(folder, ignore_errors=True)
    sheets, size = [], COLUMNS * ROWS
    for name, tiles in groups.items():
        for number, at in enumerate(range(0, len(tiles), size), 1):
            sheets.append(folder / f"{name}-{number:02}.png")
            body = "".join(tiles[at : at + size])
            tab.set_content(f"<!doctype html>{STYLE}{body}")
            tab.locator("body").screenshot(path=sheets[-1])
    return sheets


def main() -> None:
    """Run the notebooks named on the command line, and list their sheets."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    for path in parser.parse_args().notebooks:
        notebook = run(path, timeout=600)
        with chromium() as browser:
            folder = ROOT / "_build/sheets" / path.stem
            for sheet in write_sheets(browser.new_page(), notebook, folder):
                print(sheet.relative_to(ROOT))


if __name__ == "__main__":
    main()
