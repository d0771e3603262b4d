"""Find a notebook's exercises, and their starters and solutions."""

import ast
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # importing it would cost each chapter's kernel a second
    from nbformat import NotebookNode

EXERCISE = re.compile(r"^:{3,}\{exercise\} *(.*)\n:label: (\S+)", re.M)
SOLUTION = re.compile(r"^(:{3,})\{solution\} (\S+)\n.*?^\1$", re.M | re.S)
LISTING = re.compile(
    r"^(?P<fenced>```python\n(?P<code>.*?)^```)$"
    r"(?:\n+```text\n(?P<printed>.*?)^```$)?",
    re.M | re.S,
)
# A pencil exercise has no starter, so its solution says what to check.
PENCIL_ANSWER = re.compile(r"^% answer \((.+?)\): (.+)", re.M)


@dataclass
class Exercise:
    """The parts of an exercise that can be run. Any of them may be empty."""

    label: str
    title: str
    starter: str = ""
    check: str = ""  # the call that marks the answer
    asks: str = ""  # the name of the answer, for the site's box
    code: str = ""
    printed: str = ""  # what the solution shows as the code's output


def exercises(notebook: "NotebookNode") -> dict[str, Exercise]:
    """List the exercises in order, by label."""
    found: dict[str, Exercise] = {}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for title, label in EXERCISE.findall(cell.source):
                found[label] = Exercise(label, title)
            for solution in SOLUTION.finditer(cell.source):
                _read_solution(found[solution[2]], solution[0])
        elif found and checks(cell.source):
            _read_starter([*found.values()][-1], cell.source)
    return found


def checks(source: str) -> list[ast.Call]:
    """List the calls to `check` in some code."""
    calls = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Call))
    return [call for call in calls if ast.unparse(call.func) == "check"]


def show_outputs(markdown: str, printed: dict[str, str]) -> str:
    """Put what each solution's code printed under that code."""

    def rewrite(solution: re.Match[str]) -> str:
        text = printed.get(solution[2])
        output = f"\n\n```text\n{text}```" if text else ""
        return LISTING.sub(lambda code: code["fenced"] + output, solution[0])

    return SOLUTION.sub(rewrite, markdown)


def _read_starter(exercise: Exercise, source: str) -> None:
    call, *others = checks(source)
    if others or exercise.check:
        raise ValueError(
            f"{exercise.label} has two checks. Give one a list of answers."
        )
    exercise.starter, exercise.check = source, ast.unparse(call)
    exercise.asks = ast.unparse(call.args[0]).strip("[]")


def _read_solution(exercise: Exercise, text: str) -> None:
    listings = [*LISTING.finditer(text)]
    if len(listings) > 1:
        raise ValueError(f"{exercise.label} has two blocks of code. Join them.")
    for listing in listings:
        exercise.code = listing["code"]
        exercise.printed = listing["printed"] or ""
    if answer := PENCIL_ANSWER.search(text):
        exercise.asks = answer[1]
        exercise.check = f"check({answer[2]}, exercise={exercise.label!r})"
