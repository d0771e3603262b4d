"""The Sphinx extension that adapts Jupyter Book to this book."""

import gc
import os
import re
from pathlib import Path
from typing import Any

from docutils.nodes import Element
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from hatmatrix.show.style import SITE_VARIABLE
from shared.execution import cache_path, fill_cache
from website.repository import find_repository, theme_options

UNUSED = re.compile("thebe|sphinx_highlight|design-tabs", re.I)


def configure(app: Sphinx, config: Config) -> None:
    """Point the build at the right cache and the right repository."""
    os.environ[SITE_VARIABLE] = "1"  # kernels inherit it
    root, build = Path(app.srcdir), Path(app.outdir).parent
    config.nb_execution_cache_path = str(cache_path(root, build))
    config.html_theme_options.update(theme_options(find_repository(root)))


def execute(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the notebooks side by side, before Sphinx reads them in turn."""
    paths = [Path(env.doc2path(name)) for name in docnames]
    skipped = app.config.nb_execution_excludepatterns
    paths = [path for path in paths if not any(map(path.match, skipped))]
    fill_cache(
        Path(app.config.nb_execution_cache_path),
        [path for path in paths if path.suffix == ".ipynb"],
        app.config.nb_execution_timeout,
    )


def use_every_core(app: Sphinx, env: BuildEnvironment) -> None:
    """Write the pages side by side. Jupyter Book has no option for it.

    They are still read in turn, since one extension does not allow otherwise.
    """
    app.parallel = (os.cpu_count() or 1) + 1  # one only hands out the work


def find_public_name(
    app: Sphinx, env: BuildEnvironment, link: pending_xref, text: Element
) -> Element | None:
    """Let a docstring in any module write `ols` for `hatmatrix.ols`."""
    if link.get("refdomain") != "py":
        return None
    name = f"hatmatrix.{link['reftarget']}"
    return env.get_domain("py").resolve_xref(
        env, link["refdoc"], app.builder, "obj", name, link, text
    )


def drop_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object
) -> None:
    """Remove the scripts of features that the book does not use."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not UNUSED.search(f"{script.filename}{script.attributes}")
    ]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks."""
    # Python would otherwise search the pages' trees for garbage over and over.
    gc.set_threshold(100_000)
    app.connect("config-inited", configure)
    app.connect("env-before-read-docs", execute)
    app.connect("env-updated", use_every_core)
    app.connect("missing-reference", find_public_name)
    app.connect("html-page-context", drop_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
