"""Run a test of a problem from the bank on many draws of its numbers."""

from teach.problems import problems
from teach.seeds import stream

# Data analyses take longer to draw and to check.
DRAWS = {"hand": 40, "output": 20, "proof": 10, "data": 8}


def streams(problem):
    return [stream("test", draw) for draw in range(DRAWS[problem.kind])]


def every_draw(check):
    """Give test_NAME, in test_chapter_NN.py, the numbers of that problem."""
    chapter, name = int(check.__module__[-2:]), check.__name__[len("test_") :]

    def test():
        (problem,) = [p for p in problems(chapter) if p.name == name]
        for rng in streams(problem):
            check(problem.numbers(rng))

    return test
