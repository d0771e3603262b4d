"""Time hatmatrix beside the tools that a reader would use instead."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
TABLES = ROOT / "chapters/appendix/measured"
