"""Run each tool in a process of its own, within limits of time and memory."""

import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from select import select
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from bench import ROOT
from bench.case import Array, Case
from bench.jobs import Tool

ENVIRONMENTS = {"celer": "celer", "skglm": "celer", "adelie": "adelie"}
THREADS = ["OPENBLAS", "OMP", "MKL", "NUMBA"]
MOST_BYTES = 6e9
GRACE = 0.5  # seconds in which a tool in Python may stop by itself


def _command(file: str) -> list[str | Path]:
    if file == "R":
        return ["Rscript", Path(__file__).parent / "solvers/serve.R"]
    python: str | Path = sys.executable
    if file in ENVIRONMENTS:
        python = ROOT / ".venv/rivals" / ENVIRONMENTS[file] / "bin/python"
    return [python, "-u", "-m", "bench.serve", file]


class Workers(ExitStack):
    """The processes, each started when first needed and then kept warm."""

    def __init__(self, **variables: str) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        self.variables = {**os.environ, "PYTHONPATH": str(ROOT / "tools")}
        self.variables |= {f"{k}_NUM_THREADS": "1" for k in THREADS} | variables
        self.running: dict[str, Popen[str]] = {}
        self.loaded: set[str] = set()
        self.versions: dict[str, str] = {}

    def load(self, case: Case) -> None:
        """Set the case that the next runs are on."""
        case.save(self.folder)
        self.loaded.clear()

    def run(
        self, tool: Tool, tol: float, limit: float, most_bytes: float = np.inf
    ) -> float:
        """Give the seconds of one run, or infinity if it passes a limit."""
        process = self._ready(tool.file)
        assert process.stdout
        watch = psutil.Process(process.pid)
        grace = 0 if tool.file == "R" else GRACE
        deadline = sum(watch.cpu_times()[:2]) + limit + grace
        print(tool.function, tol, limit, file=process.stdin, flush=True)
        while not select([process.stdout], [], [], 0.05)[0]:
            late = sum(watch.cpu_times()[:2]) > deadline
            if late or watch.memory_info().rss > most_bytes:
                self.running.pop(tool.file).kill()
                return np.inf
        seconds = float(self._reply(tool.file))
        return seconds if seconds <= limit else np.inf

    def answer(self, tool: Tool) -> Array:
        """Fetch the answer of the last run."""
        self._ask(tool.file, "save")
        return np.fromfile(self.folder / "answer")

    def peak(self, tool: Tool, tol: float, limit: float) -> float:
        """Give the most bytes that a run adds, by Linux's own count."""
        proc = Path(f"/proc/{self._ready(tool.file).pid}")

        def high_water() -> int:
            status = (proc / "status").read_text()
            return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])

        (proc / "clear_refs").write_text("5")  # lowers the mark to the present
        before = high_water()
        if self.run(tool, tol, limit, MOST_BYTES) == np.inf:
            return np.nan
        return max(high_water() - before, 0)

    def _ready(self, file: str) -> Popen[str]:
        if file not in self.running:
            command, env = [*_command(file), self.folder], self.variables
            new = Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=env)
            self.running[file] = self.enter_context(new)
            self.callback(new.kill)
            self.versions[file] = self._reply(file)
            self.loaded.discard(file)
        if file not in self.loaded:
            self._ask(file, "load")
            self.loaded.add(file)
        return self.running[file]

    def _ask(self, file: str, request: str) -> None:
        print(request, file=self.running[file].stdin, flush=True)
        self._reply(file)

    def _reply(self, file: str) -> str:
        output = self.running[file].stdout
        if not (line := output and output.readline()):
            raise RuntimeError(f"{file} stopped. Its error is above.")
        return line.strip()
