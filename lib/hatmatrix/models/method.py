"""Make a public method of a solver, and declare what may be assumed of it."""

from collections.abc import Callable
from functools import wraps
from inspect import signature, unwrap
from typing import Any, NamedTuple, TypeVar

from hatmatrix.core.problem import design
from hatmatrix.core.types import Data
from hatmatrix.fast.factors import quick_problem

Result = TypeVar("Result")


class Solver(NamedTuple):
    """A function of a `Problem`, which cross-validation calls for each fold."""

    solve: Callable
    # If standardize=False, this finds the residuals from a path and a design.
    leave_one_out: Callable | None = None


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


def declare(public: Callable, solve: Any = None, **promises: Any) -> None:
    """Attach a `Solver` to a method, or add promises to the one that it has."""
    vars(public)["solver"] = Solver(solve or unwrap(public), **promises)


def solver_of(public: Callable) -> Solver | None:
    """Find a method's `Solver`. A wrapper may do more, so it has none."""
    if not isinstance(solver := getattr(public, "solver", None), Solver):
        return None
    is_own = getattr(public, "__wrapped__", solver.solve) is solver.solve
    return solver if is_own else None
