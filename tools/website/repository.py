"""Find the GitHub repository that the Binder and source buttons point to."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

VARIABLE = "BOOK_REPOSITORY"
GITHUB = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:[^@/]+@)?github\.com[:/]"
    r"(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?/?"
)


def find_repository(root: Path) -> str | None:
    """Return "owner/name" from the environment, or from a GitHub origin."""
    if address := os.environ.get(VARIABLE, "").strip():
        match = GITHUB.fullmatch(address)
        match = match or GITHUB.fullmatch(f"github.com/{address}")
        if match is None:
            raise ValueError(
                f"{VARIABLE} must be owner/name or a GitHub address."
            )
        return match["name"]
    if shutil.which("git") is None:
        return None
    command = ["git", "remote", "get-url", "origin"]
    origin = subprocess.run(command, cwd=root, capture_output=True, text=True)
    match = GITHUB.fullmatch(origin.stdout.strip())
    return match["name"] if match else None


def theme_options(repository: str | None) -> dict[str, Any]:
    """Turn the buttons on for a repository, and off for none."""
    if repository is None:
        return {"repository_url": "", "launch_buttons": {}}
    return {
        "repository_url": f"https://github.com/{repository}",
        "repository_branch": "main",
        "use_repository_button": True,
        "use_source_button": True,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    }
