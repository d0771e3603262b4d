"""Start a browser, for the tests and tools that look at pages."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

VARIABLE = "BOOK_BROWSER"
PATIENCE = 120_000  # milliseconds
SETTLE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  // It takes three frames to see a new width, and to fit the formulas to it.
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  for (const change of document.getAnimations())
    if (change.effect.getComputedTiming().endTime < Infinity) change.finish();
}"""


def launch_options() -> dict[str, Any]:
    """Choose the user's browser, or else Chromium, or else Google Chrome."""
    if given := os.environ.get(VARIABLE):
        if not (program := shutil.which(given)):
            raise RuntimeError(f"{VARIABLE} is {given!r}, not a program.")
        return {"executable_path": program}
    if program := shutil.which("chromium") or shutil.which("chromium-browser"):
        return {"executable_path": program}
    return {"channel": "chrome"}  # Playwright knows where each system has it


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the browser."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


def ask(tab: Page, function: str, argument: Any = None) -> Any:
    """Call a function in a tab. Unlike `tab.evaluate`, this can time out."""
    call = f"async argument => [await ({function})(argument)]"
    return tab.wait_for_function(call, arg=argument).json_value()[0]
