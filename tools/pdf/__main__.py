"""Typeset the book and add it to the built site, or typeset one page alone."""

import argparse
import shutil
import sys
from pathlib import Path

from jupyter_book.sphinx import build_sphinx

from pdf import offer, typeset
from shared.sources import notebooks


def write_tex(root: Path, folder: Path, page: Path | None) -> None:
    """Have Sphinx write book.tex, and fail on any warning."""
    options = {
        "external_toc_path": str(root / "_toc.yml"),
        "latex_individualpages": False,
    }
    doctrees = root / "_build/.doctrees"  # the site's, so the numbers are too
    if page:
        # The other pages are read for their numbers, but need not be run.
        others = {*notebooks(root)} - {page}
        options["nb_execution_excludepatterns"] = sorted(map(str, others))
        options["pdf_page"] = page.relative_to(root).with_suffix("").as_posix()
        doctrees = folder / ".doctrees"
    failed = build_sphinx(
        root,
        folder,
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides=options,
        doctreedir=doctrees,
        builder="latex",
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if failed:
        sys.exit("The book cannot be typeset until the above is mended.")


def main() -> None:
    """Work on the book in the current folder."""
    parser = argparse.ArgumentParser(prog="python -m pdf", description=__doc__)
    parser.add_argument("page", nargs="?", type=Path, help="a chapter's file")
    root, page = Path.cwd(), parser.parse_args().page
    site, folder = root / "_build/html", root / "_build/latex"
    if page:
        page, folder = page.resolve(), root / "_build" / f"latex-{page.stem}"
        if not (page.is_file() and page.is_relative_to(root / "chapters")):
            parser.error(f"{page} is not a file in chapters/")
    elif not site.exists():
        parser.error("there is no site to add the PDF to: run make book")
    if missing := [p for p in typeset.PROGRAMS if not shutil.which(p)]:
        sys.exit(f"Install {', '.join(missing)}. README.md lists the packages.")
    write_tex(root, folder, page)
    book = folder / "book.pdf"
    if faults := typeset.run(book.with_suffix(".tex")):
        sys.exit("\n".join([*faults, f"See book.log and book.pdf in {folder}"]))
    if not page:
        book = Path(shutil.copy(book, site / offer.NAME))
        offer.link(site)
    print(f"wrote {book}")


if __name__ == "__main__":
    main()
