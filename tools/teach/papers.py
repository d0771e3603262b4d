"""Draw a course's homework, quizzes and examination from the bank."""

from collections.abc import Iterator
from itertools import chain, cycle, islice, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from teach import quick
from teach.plan import weeks
from teach.problems import Problem, problems
from teach.quick import Quick, quick_questions
from teach.seeds import stream

HOMEWORK_PROBLEMS, QUIZ_QUESTIONS = 4, 3
EXAM_PROBLEMS, EXAM_QUESTIONS, EXAM_MINUTES = 8, 10, 120
OPEN = "Use the book and a computer as you like, and show your working."
SHUT = "Books are shut. You may use a calculator. Show your working."
Item = TypeVar("Item")


class Paper(NamedTuple):
    """Something to sit or to take home, with its numbers drawn."""

    name: str
    title: str
    rules: str
    questions: list[Quick]
    problems: list[Problem]

    @property
    def marks(self) -> int:
        """The marks on offer."""
        quick_marks = quick.MARKS * len(self.questions)
        return quick_marks + sum(problem.marks for problem in self.problems)

    @property
    def minutes(self) -> int:
        """An estimate of the time that it takes."""
        quick_minutes = quick.MINUTES * len(self.questions)
        return quick_minutes + sum(problem.minutes for problem in self.problems)


def course_papers(course: str, secret: str) -> Iterator[Paper]:
    """Yield the examination, and then each week's papers.

    No quick question is asked twice. A routine problem may return with other
    numbers, but the examination's other problems are on no earlier paper.
    """
    term = weeks(course)
    chapters = [chapter for week in term for chapter in week.chapters]
    exam = _examination(chapters, stream(secret, course, "examination"))
    yield exam
    unseen = {
        (p.chapter, p.name) for p in exam.problems if p.level != "routine"
    }
    untested: list[int] = []
    for week in term:
        rng = stream(secret, course, week.number)
        if week.has_quiz:
            yield _quiz(week.number, untested, exam.questions, rng)
            untested = []
        untested += week.chapters
        # Each chapter's routine problem comes first, and then any of the rest.
        piles = [
            [routine, *_shuffled(rest, rng)]
            for routine, *rest in map(_usable, week.chapters)
        ]
        free = [p for p in _dealt(piles) if (p.chapter, p.name) not in unseen]
        chosen = sorted(free[:HOMEWORK_PROBLEMS], key=lambda p: p.minutes)
        title = f"Homework for week {week.number}: {week.subject}"
        drawn = [problem.draw(rng) for problem in chosen]
        yield Paper(f"homework-{week.number:02}", title, OPEN, [], drawn)


def _quiz(
    week: int, chapters: list[int], taken: list[Quick], rng: Generator
) -> Paper:
    """Ask a few quick questions, and one routine problem."""
    spent = {question.question for question in taken}
    free = [q for q in _questions(chapters, rng) if q.question not in spent]
    problem = _usable(rng.choice(chapters))[0].draw(rng)
    name, title = f"quiz-{week:02}", f"Quiz in week {week}"
    return Paper(name, title, SHUT, free[:QUIZ_QUESTIONS], [problem])


def _examination(chapters: list[int], rng: Generator) -> Paper:
    """Take a problem from each stretch of the course, with the kinds mixed."""
    stretches = np.array_split(chapters, min(EXAM_PROBLEMS, len(chapters)))
    kinds = [*islice(cycle(["hand", "output", "proof"]), len(stretches))]
    questions = _questions(chapters, rng)[: min(EXAM_QUESTIONS, len(chapters))]
    questions.sort(key=lambda question: chapters.index(question.chapter))
    while True:
        chosen = []
        for kind, part in zip(_shuffled(kinds, rng), stretches, strict=True):
            pool = [p for c in part for p in _usable(c) if p.kind == kind]
            chosen.append(_shuffled(pool, rng)[0])
        paper = Paper("examination", "Examination", SHUT, questions, chosen)
        if paper.minutes <= EXAM_MINUTES:
            return paper._replace(problems=[p.draw(rng) for p in chosen])


def _usable(chapter: int) -> list[Problem]:
    return [p for p in problems(int(chapter)) if not p.optional]


def _questions(chapters: list[int], rng: Generator) -> list[Quick]:
    """Shuffle the quick questions, with one from each chapter at the front."""
    piles = [_shuffled(quick_questions(c), rng) for c in chapters]
    return [q.shuffled(rng) for q in _dealt(_shuffled(piles, rng))]


def _shuffled(items: list[Item], rng: Generator) -> list[Item]:
    return [items[i] for i in rng.permutation(len(items))]


def _dealt(piles: list[list[Item]]) -> list[Item]:
    """Take the top item of each pile in turn, until none is left."""
    return [item for item in chain(*zip_longest(*piles)) if item is not None]
