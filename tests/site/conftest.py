import faulthandler
import sys

import pytest
from playwright.sync_api import expect

from served import SITE, serve
from shared.browser import PATIENCE, chromium

expect.set_options(timeout=PATIENCE)


@pytest.fixture(autouse=True)
def _watchdog():
    """End a test that hangs in one of the few calls that cannot time out."""
    faulthandler.dump_traceback_later(900, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with serve(SITE) as address:
        yield address


@pytest.fixture
def open_tab(browser):
    """Open an address in a tab that cannot reach any other server.

    Gives the tab, and a list that gathers whatever goes wrong in it.
    """

    def open_tab(server, path, **options):
        tab, faults = browser.new_page(**options), []
        tab.set_default_timeout(PATIENCE)

        def refuse(route):
            faults.append(f"request left the site: {route.request.url}")
            route.abort()

        def inspect(response):
            if response.status >= 400:
                faults.append(f"{response.status}: {response.url}")

        tab.route(lambda url: not url.startswith(f"{server}/"), refuse)
        tab.on("response", inspect)
        tab.on("pageerror", lambda e: faults.append(f"script error: {e}"))
        tab.goto(f"{server}/{path}")
        return tab, faults

    yield open_tab
    for context in browser.contexts:
        context.close()
