"""Execute notebooks for the site, and remember the results."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from nbclient import NotebookClient
from nbformat import NotebookNode

# What a notebook's output depends on, besides its own code.
INPUTS = ["lib/**/*.py", "lib/**/*.mplstyle", "data/*.csv", "uv.lock"]
INPUTS += ["chapters/appendix/measured/speed.csv"]


def run(path: Path, timeout: int, then: str = "") -> NotebookNode:
    """Execute a notebook in its own folder, raising if a cell fails.

    Any code in `then` is added as a last cell.
    """
    notebook = nbformat.read(path, as_version=4)
    if then:
        notebook.cells.append(nbformat.v4.new_code_cell(then))
    client = NotebookClient(
        notebook,
        timeout=timeout,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        quiet = os.environ | {"TQDM_DISABLE": "1"}  # no progress bars
        return client.execute(cwd=path.parent, env=quiet)
    except Exception as error:
        raise RuntimeError(f"{path.name} failed: {error}") from None


def cache_path(root: Path, build: Path) -> Path:
    """Name the cache after the library and data, and delete older caches."""
    digest = hashlib.sha256()
    for pattern in INPUTS:
        for file in sorted(root.glob(pattern)):
            name = file.relative_to(root).as_posix()
            digest.update(name.encode() + file.read_bytes())
    current = build / "executed" / digest.hexdigest()[:16]
    for cache in current.parent.glob("*"):
        if cache != current:
            shutil.rmtree(cache)
    return current


def fill_cache(folder: Path, paths: list[Path], timeout: int) -> None:
    """Run the notebooks whose code is new. A failure is never stored."""
    cache = get_cache(folder)
    stale = []
    for path in paths:
        try:
            cache.match_cache_file(str(path))
        except KeyError:
            stale.append(path)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {pool.submit(run, path, timeout): path for path in stale}
        for job in as_completed(jobs):
            if job.exception():
                pool.shutdown(wait=False, cancel_futures=True)
            bundle = CacheBundleIn(job.result(), str(jobs[job]))
            cache.cache_notebook_bundle(
                bundle, check_validity=False, overwrite=True
            )
            print(f"executed {jobs[job].name}")
