"""Make a public method of a solver, and declare what may be assumed of it."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar

from hatmatrix.core.problem import design
from hatmatrix.core.types import Data
from hatmatrix.fast.factors import quick_problem

Result = TypeVar("Result")


def method(solve: Callable[..., Result]) -> Callable[..., Result]:
    """Let a function of a `Problem` take X, y, weights and intercept."""

    @wraps(solve)
    def public(
        X: Data,
        y: Data,
        *args: Any,
        weights: Data | None = None,
        intercept: bool = True,
        **options: Any,
    ) -> Result:
        problem = quick_problem(design(X, y, weights, intercept))
        return solve(problem, *args, **options)

    outer = signature(public, follow_wrapped=False)
    X, y, _, *flags, _ = outer.parameters.values()
    _, *own = signature(solve).parameters.values()
    shown = signature(solve).replace(parameters=[X, y, *own, *flags])
    vars(public)["__signature__"] = shown
    declare(public, solve)
    return public


def declare(public: Callable, solve: Callable) -> None:
    """Name the function of a `Problem` that can stand for a method in folds."""
    vars(public)["solver"] = solve


def solver_of(public: Callable) -> Callable | None:
    """Find that function. A wrapper of the method may do more, so has none."""
    solve = getattr(public, "__dict__", {}).get("solver")
    return solve if getattr(public, "__wrapped__", solve) is solve else None
