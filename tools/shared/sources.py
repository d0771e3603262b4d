"""Find the book's notebooks."""

from pathlib import Path

ROOT = Path(__file__).parents[2]


def is_chapter(page: str | Path) -> bool:
    """Tell a chapter, whose name begins with its number, from other pages."""
    return Path(page).name[0].isdigit()


def notebooks(root: Path = ROOT) -> list[Path]:
    """List every notebook of a book."""
    found = root.glob("chapters/**/*.ipynb")
    return sorted(p for p in found if ".ipynb_checkpoints" not in p.parts)


def chapters(root: Path = ROOT) -> list[Path]:
    """List the notebooks that are chapters, in order."""
    return [path for path in notebooks(root) if is_chapter(path)]
