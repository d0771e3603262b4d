"""Follow every link of the site, built as GitHub Pages would serve it."""

import os
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest

from served import PAGES, ROOT
from website.repository import VARIABLE

pytestmark = pytest.mark.site

HOME = "https://ada.github.io/book/"  # not at the root of its server
SOURCE = "https://github.com/ada/book/blob/main/"
BINDER = "https://mybinder.org/v2/gh/ada/book/main?urlpath=lab/tree/"
ADDRESS = re.compile(r'<(\w+)\s(?:[^<>]*\s)?(?:href|src|action)="([^"]*)"')


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Write the pages again, from what `make book` has run and read."""
    folder = tmp_path_factory.mktemp("published")
    for kept in ["executed", ".doctrees"]:
        shutil.copytree(ROOT / "_build" / kept, folder / "_build" / kept)
    program = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    done = subprocess.run(
        [program, "build", ROOT, "-W", "--path-output", folder],
        env=os.environ | {VARIABLE: "ada/book"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search(r"^executed ", done.stdout, re.M)
    return folder / "_build/html"


def broken(site, pages):
    """List the addresses that lead nowhere, or that load from elsewhere."""
    texts = {page: (site / page).read_text("utf-8") for page in pages}
    ids = {p: set(re.findall(r'\sid="([^"]+)"', t)) for p, t in texts.items()}
    links = {
        (p, *link) for p, t in texts.items() for link in ADDRESS.findall(t)
    }
    found = re.findall(
        r'"url":"([^"]+)"', (site / "passages.js").read_text("utf-8")
    )
    links |= {("search.html", "a", url) for url in found}
    for page, tag, written in links:
        address, anchor = urldefrag(urljoin(HOME + page, unescape(written)))
        if address.startswith(HOME):
            file = unquote(urlsplit(address.removeprefix(HOME)).path)
            sound = (site / file).is_file()
            sound &= not anchor or unquote(anchor) in ids.get(file, ())
        elif address.startswith((SOURCE, BINDER)):
            file = address.removeprefix(SOURCE).removeprefix(BINDER)
            sound = (ROOT / urlsplit(file).path).is_file()
        else:
            outside = tag == "a" and written.startswith("http")
            sound = outside or written.startswith("data:")
        if not sound:
            yield written


def test_every_link_of_the_published_site_leads_somewhere(site):
    assert sorted(broken(site, PAGES)) == []
    for notebook in ROOT.glob("chapters/**/[!.]*.ipynb"):
        name = notebook.relative_to(ROOT)
        if name.with_suffix(".html").as_posix() in PAGES:
            page = (site / name.with_suffix(".html")).read_text("utf-8")
            assert f'"{BINDER}{name.as_posix()}"' in page
            assert f'"{SOURCE}{name.as_posix()}?plain=1"' in page


def test_each_kind_of_broken_link_is_found(tmp_path):
    bad = ["gone.html", "#gone", "/page.html", f"{SOURCE}gone", f"{BINDER}gone"]
    good = ["page.html#here", "https://example.org", f"{SOURCE}README.md"]
    links = "".join(f'<a href="{address}">' for address in bad + good)
    script = "https://example.org/a.js"
    page = f'<p id="here">{links}<script src="{script}">'
    (tmp_path / "page.html").write_text(page)
    (tmp_path / "passages.js").write_text('[{"url":"page.html#lost"}]')
    wanted = {*bad, script, "page.html#lost"}
    assert set(broken(tmp_path, ["page.html"])) == wanted
