from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

from hatmatrix.show.frames import TEXT_VARIABLE
from hatmatrix.show.style import SITE_VARIABLE


@pytest.fixture(autouse=True)
def _tidy(monkeypatch):
    monkeypatch.delenv(SITE_VARIABLE, raising=False)
    monkeypatch.delenv(TEXT_VARIABLE, raising=False)
    with plt.style.context("hatmatrix.show.book"):
        yield


@pytest.fixture
def on_site(monkeypatch):
    monkeypatch.setenv(SITE_VARIABLE, "1")


@pytest.fixture
def displayed(monkeypatch):
    """Act as a notebook, and gather the bundles that it is sent."""
    bundles, shell = [], SimpleNamespace(kernel=True, execution_count=1)
    monkeypatch.setattr("hatmatrix.show.output.get_ipython", lambda: shell)
    monkeypatch.setattr(
        "hatmatrix.show.output.display", lambda b, raw: bundles.append(b)
    )
    return bundles


@pytest.fixture
def shown(displayed):
    """Call a function of `show`, and return the one bundle it displays."""

    def shown(function, *args, **options):
        displayed.clear()
        function(*args, **options)
        [bundle] = displayed
        return bundle

    return shown
