"""Time the book itself: each notebook, each slider, and each page's size.

Usage: make bench ARGS=--book, after make book.
"""

import gzip
import time
from pathlib import Path
from statistics import median

import nbformat
import pandas as pd
from nbclient import NotebookClient
from playwright.sync_api import Browser

from bench import TABLES
from shared.browser import SETTLE, ask, chromium
from shared.sources import ROOT, notebooks

STATIC = """async () => {
  const found = [];
  for (const explorer of document.querySelectorAll(".hm-explorer")) {
    const slider = explorer.querySelector("input[type=range]"), took = [];
    for (let i = 0; i <= slider.max; i++) {
      const start = performance.now();
      slider.value = i;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await explorer.querySelector("img").decode();
      took.push(performance.now() - start);
    }
    found.push(took);
  }
  return found;
}"""


def measure(path: Path, browser: Browser) -> dict[str, object]:
    """Give one notebook's row. Each slider time is the slowest median."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, kernel_name="python3")
    with client.setup_kernel(cwd=path.parent):
        start = time.perf_counter()
        for i, cell in enumerate(notebook.cells):
            client.execute_cell(cell, i)
        seconds = time.perf_counter() - start
    page = ROOT / "_build/html" / path.relative_to(ROOT).with_suffix(".html")
    with browser.new_page() as tab:
        tab.goto(page.as_uri())
        ask(tab, SETTLE)
        static = [median(took) for took in ask(tab, STATIC)]
    return {
        "Notebook": path.stem,
        "Run, s": round(seconds),
        "Sliders": len(static),
        "Redraw, ms": round(max(static, default=0)),
        "Page, MB": round(len(gzip.compress(page.read_bytes())) / 1e6, 2),
    }


def time_book() -> None:
    """Store the table."""
    with chromium() as browser:
        table = pd.DataFrame([measure(path, browser) for path in notebooks()])
    print(table.to_string(index=False))
    table.to_csv(TABLES / "book.csv", index=False)
