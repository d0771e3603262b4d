import sys

import pytest

from shared.browser import VARIABLE, launch_options


def test_the_users_browser_comes_first(monkeypatch):
    monkeypatch.setenv(VARIABLE, sys.executable)
    assert launch_options() == {"executable_path": sys.executable}
    monkeypatch.setenv(VARIABLE, "no/such/browser")
    with pytest.raises(RuntimeError, match=f"{VARIABLE} is 'no/such/browser'"):
        launch_options()


def test_chrome_serves_where_there_is_no_chromium(monkeypatch, tmp_path):
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert launch_options() == {"channel": "chrome"}
    (program := tmp_path / "chromium").touch(0o755)
    assert launch_options() == {"executable_path": str(program)}
