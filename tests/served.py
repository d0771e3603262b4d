"""The built site, and what the tests that drive it have in common."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[1]
SITE = ROOT / "_build/html"
AXE_SCRIPT = ROOT / ".venv/node_modules/axe-core/axe.min.js"  # see the Makefile
BUILT = (page.relative_to(SITE).as_posix() for page in SITE.rglob("*.html"))
# The top index.html only redirects, and _static holds the theme's templates.
# The decks in slides/ have tests of their own.
NOT_PAGES = ("index.html", "_", "slides/")
PAGES = sorted(p for p in BUILT if not p.startswith(NOT_PAGES))
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(site):
    handler = partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def each(tab, selector, expression):
    return tab.locator(selector).evaluate_all(f"l => l.map(e => {expression})")


def page_named(name):
    """Find a chapter's page by its name, whatever its number."""
    [page] = (p for p in PAGES if p.partition("-")[2] == f"{name}.html")
    return page
