"""Run the functions of one file of solvers/, as workers.py asks.

Reads one request a line, and answers with one line, as solvers/serve.R does.
"""

import gc
import signal
import sys
import time
import warnings
from importlib import import_module, metadata
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bench.case import Case


def _stop(*_: object) -> None:
    raise TimeoutError


def serve(file: str, folder: Path) -> None:
    """Answer requests until they end."""
    # Stopping a run from within spares a restart, and skglm its compiling.
    signal.signal(signal.SIGPROF, _stop)
    solvers = import_module(f"bench.solvers.{file}")
    warnings.simplefilter("ignore")  # the answers are judged, not the warnings
    packages = [*solvers.PACKAGES, "numpy"]
    print(", ".join(f"{p} {metadata.version(p)}" for p in packages))
    answer: tuple[ArrayLike, ...] = ()
    for request, *words in map(str.split, sys.stdin):
        seconds = 0.0
        if request == "load":
            case, answer = Case.load(folder), ()
            gc.collect()
        elif request == "save":
            parts = [np.ravel(part) for part in answer]
            np.concatenate(parts, dtype=float).tofile(folder / "answer")
        else:
            function, (tol, limit) = (
                getattr(solvers, request),
                map(float, words),
            )
            try:
                signal.setitimer(signal.ITIMER_PROF, limit)
                start = time.thread_time()
                answer = function(case, tol)
                seconds = time.thread_time() - start
                signal.setitimer(signal.ITIMER_PROF, 0)
            except TimeoutError:
                seconds = np.inf
        print(seconds)


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]))
