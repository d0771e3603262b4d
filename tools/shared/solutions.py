"""Run a chapter's solutions in its own kernel, after its last cell."""

import ast
import json
import warnings
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from typing import Any

import numpy as np

from hatmatrix.show.answer_key import Entry, answer_key
from hatmatrix.show.check import TOLERANCE, as_array, check, verdict
from hatmatrix.show.rounding import NOISE
from shared.exercises import Exercise
from shared.sources import ROOT

Scope = dict[str, Any]
MOST_ENTRIES = 100  # keeps the stored answers small


def cell_for(function: str, *exercises: Exercise) -> str:
    """Write the cell that calls a function of this file on a kernel's state."""
    return (
        f"import sys; sys.path.append({str(ROOT / 'tools')!r})\n"
        f"from shared.solutions import Exercise, {function} as _call\n"
        f"_call(globals(), *{exercises!r})"
    )


def report(chapter: Scope, *exercises: Exercise) -> None:
    """Print, as JSON, each solution's output and each exercise's answer."""
    printed, key = {}, {}
    for exercise in exercises:
        scope, printed[exercise.label] = _solve(chapter, exercise)
        if exercise.check:
            key[exercise.label] = _entry(scope, exercise)
    print(json.dumps([printed, key]))


def verify(chapter: Scope, exercise: Exercise) -> None:
    """Fail unless a solution's output is as shown, and its check is sound."""
    scope, printed = _solve(chapter, exercise)
    assert printed == exercise.printed, f"it prints\n{printed}run make refresh"
    if not exercise.check:
        return
    fresh, stored = _entry(scope, exercise), answer_key().get(exercise.label)
    assert stored, "no answer is stored: run make refresh"
    assert {**fresh, "answer": 0} == {**stored, "answer": 0}, "run make refresh"
    drift = verdict(fresh["answer"], stored["answer"], TOLERANCE)
    assert drift == "correct", "the answer has changed: run make refresh"

    assert _run(exercise.check, scope) == "correct\n", "the solution is refused"
    for wrong in _near_misses(stored["answer"]):
        said = _check_instead(wrong, scope, exercise)
        assert said.startswith("not yet"), f"{wrong} is accepted"
    if bug := _unrepaired(exercise):
        said = _run(exercise.check, _solve(chapter, bug)[0])
        assert said.startswith("not yet"), "the unrepaired bug is accepted"


def _run(code: str, scope: Scope) -> str:
    with redirect_stdout(StringIO()) as out, warnings.catch_warnings():
        warnings.simplefilter("error")
        exec(code, scope)
    lines = out.getvalue().splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _solve(chapter: Scope, exercise: Exercise) -> tuple[Scope, str]:
    """Do as a reader does after Run All, and lean on no other solution."""
    scope = chapter | {"check": check}
    _run(exercise.starter, scope)
    return scope, _run(exercise.code, scope)


def _entry(scope: Scope, exercise: Exercise) -> Entry:
    def record(
        answer: Any,
        expected: Any = None,
        tolerance: float = TOLERANCE,
        **_: str,
    ) -> Entry:
        value = as_array(answer if expected is None else expected)
        if value.size > MOST_ENTRIES or value.dtype == object:
            raise ValueError(
                f"The solution of {exercise.label} must set {exercise.asks} "
                f"to at most {MOST_ENTRIES} numbers or words."
            )
        stored = _without_noise(value) if value.dtype.kind == "f" else value
        return Entry(
            asks=exercise.asks, answer=stored.tolist(), tolerance=tolerance
        )

    return eval(exercise.check, scope | {"check": record})


def _without_noise(value: np.ndarray) -> np.ndarray:
    """Drop the digits that could differ from one machine to the next."""
    largest = abs(value[np.isfinite(value)]).max(initial=0)
    value = np.where(abs(value) <= NOISE * largest, 0, value)
    return np.asarray(np.char.mod("%.9g", value)).astype(float)


def _near_misses(answer: Any) -> list[np.ndarray]:
    """Spoil the largest entry by a tenth each way, or change every word."""
    value = as_array(answer)
    if value.dtype.kind == "U":
        return [np.char.add(value, "?")]
    size = abs(value.astype(float))
    slip = (size == size.max()) * (size.max() or 1) / 10
    return [value + slip, value - slip]


def _check_instead(answer: Any, scope: Scope, exercise: Exercise) -> str:
    def swapped(_: Any, *rest: Any, **options: Any) -> None:
        check(answer, *rest, **options)

    return _run(exercise.check, scope | {"check": swapped})


def _unrepaired(exercise: Exercise) -> Exercise | None:
    """Give the solution the starter's functions, if it redefines any."""
    starter, code = ast.parse(exercise.starter), ast.parse(exercise.code)
    faulty = {s.name for s in starter.body if isinstance(s, ast.FunctionDef)}
    kept = [s for s in code.body if getattr(s, "name", None) not in faulty]
    if kept == code.body:
        return None
    lines = [ast.unparse(s) for s in kept if not isinstance(s, ast.Assert)]
    return replace(exercise, code="\n".join(lines))
