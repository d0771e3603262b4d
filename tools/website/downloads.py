"""Offer the data files on the page that describes them."""

import shutil
from pathlib import Path

from bs4 import Tag

from shared.markup import make

PAGE = "chapters/appendix/data"


def offer(body: Tag, root: Path, site: Path) -> None:
    """Copy the files to the site, and link them after the first paragraph."""
    (site / "data").mkdir(exist_ok=True)
    files = make("ul", class_="hm-files", **{"aria-label": "Downloads"})
    for file in sorted(root.glob("data/*.csv")):
        shutil.copy(file, site / "data")
        address = f"{'../' * PAGE.count('/')}data/{file.name}"
        size = f" {file.stat().st_size / 1000:,.0f} kB"
        item = make("li")
        item.extend([make("a", file.name, href=address, download=""), size])
        files.append(item)
    body.select("p")[0].insert_after(files)
