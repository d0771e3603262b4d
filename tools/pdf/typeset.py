"""Run TeX, and read its log for faults that a reader would see."""

import os
import re
import subprocess
from pathlib import Path

PROGRAMS = ["latexmk", "xelatex", "makeindex", "rsvg-convert"]
VISIBLE = 2.0  # points by which a line may stand out, under a millimetre
FAULT = re.compile(
    r"^(?:Missing character: .*"
    r"|LaTeX Warning: (?:.* undefined on|.* multiply defined|Float too large).*"
    r"|! .*(?:\n.*){0,8}"
    r"|Overfull \\[hv]box \((?P<excess>[\d.]+)pt too.*\n+.*)",
    re.M,
)
FONT = re.compile(r"\\TU/\S+ |\[\]")  # clutter in a quoted line


def faults(log: str) -> list[str]:
    """List errors, lost glyphs, undefined references and overfull boxes."""
    found = [
        FONT.sub("", fault[0])[:600]
        for fault in FAULT.finditer(log)
        if float(fault["excess"] or "inf") > VISIBLE
    ]
    return list(dict.fromkeys(found))


def run(source: Path) -> list[str]:
    """Typeset a file until its page numbers settle, and list its faults."""
    # Sphinx's latexmkrc would make a PDF on every pass, not just the last.
    command = ["latexmk", "-norc", "-xelatex", "-g", "-halt-on-error"]
    done = subprocess.run(
        [*command, "-interaction=batchmode", source.name],
        cwd=source.parent,
        env=os.environ | {"max_print_line": "10000"},  # a message to a line
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    found = faults(source.with_suffix(".log").read_text("utf-8", "replace"))
    if done.returncode:
        # A run that stops leaves this half written, which would stop the next.
        source.with_suffix(".aux").unlink(missing_ok=True)
        return found or [done.stdout + done.stderr]
    return found
