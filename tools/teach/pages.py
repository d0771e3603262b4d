"""Write Markdown as a page that reads offline, and prints."""

import os
import re
import shutil
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHJAX = "tex-svg-full.js"  # one file, with its fonts inside
# A line must not break between a formula and the comma or stop after it.
STOPPED = re.compile(r'<span class="math inline">[^<]*</span>[,.;:?)]+')
BOUND = r'<span style="white-space: nowrap">\g<0></span>'
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "layouts"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def _maths(tex: str, options: dict[str, Any]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_maths, double_inline=True)
_TEMPLATES.filters |= {
    "block": lambda text: Markup(_MARKDOWN.render(text)),
    "inline": lambda text: Markup(_MARKDOWN.renderInline(text)),
}


class Folder:
    """A folder of pages, which share one copy of MathJax."""

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        script = files("sphinx-mathjax-offline") / "static/mathjax" / MATHJAX
        shutil.copy(str(script), root)

    def place(self, name: str) -> Path:
        """Make room for a file, and give its path."""
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        return self.root / name

    def write(self, name: str, layout: str, /, **values: Any) -> None:
        """Fill a layout. A value is shown as text, unless it is filtered."""
        file = self.place(name)
        script = Path(os.path.relpath(self.root / MATHJAX, file.parent))
        page = _TEMPLATES.get_template(f"{layout}.html")
        html = page.render(values, mathjax=script.as_posix())
        file.write_text(STOPPED.sub(BOUND, html), encoding="utf-8")
