"""Draw a course's homework, quizzes and examination from the bank."""

from itertools import chain, cycle, islice, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from teach import quick
from teach.plan import Week, weeks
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


def course_papers(course: str, secret: str) -> list[Paper]:
    """List the homework, the quizzes and the examination.

    No quick question is asked twice. A routine problem may return with other
    numbers, but the examination's other problems are on no earlier paper.
    """
    term, quizzes, untested = weeks(course), [], list[int]()
    for week in term:
        if week.has_quiz:
            rng = stream(secret, course, "quiz", week.number)
            quizzes.append(_quiz(week.number, untested, rng))
            untested = []
        untested += week.chapters
    chapters = [chapter for week in term for chapter in week.chapters]
    spent = {q.question for quiz in quizzes for q in quiz.questions}
    exam = _examination(chapters, spent, stream(secret, course, "examination"))
    unseen = {p.numbers for p in exam.problems if p.level != "routine"}
    homework = [
        _homework(week, unseen, stream(secret, course, "homework", week.number))
        for week in term
    ]
    return [*homework, *quizzes, exam]


def _homework(week: Week, unseen: set, rng: Generator) -> Paper:
    """Take each chapter's routine problem, and then any of the rest."""
    piles = [
        [routine, *_shuffled(rest, rng)]
        for routine, *rest in map(_usable, week.chapters)
    ]
    free = [p for p in _dealt(piles) if p.numbers not in unseen]
    chosen = sorted(free[:HOMEWORK_PROBLEMS], key=lambda p: p.minutes)
    title = f"Homework for week {week.number}: {week.subject}"
    drawn = [problem.draw(rng) for problem in chosen]
    return Paper(f"homework-{week.number:02}", title, OPEN, [], drawn)


def _quiz(week: int, chapters: list[int], rng: Generator) -> Paper:
    """Ask a few quick questions, and one routine problem."""
    questions = _questions(chapters, rng)[:QUIZ_QUESTIONS]
    problem = _usable(rng.choice(chapters))[0].draw(rng)
    title = f"Quiz in week {week}"
    return Paper(f"quiz-{week:02}", title, SHUT, questions, [problem])


def _examination(chapters: list[int], spent: set[str], rng: Generator) -> Paper:
    """Take a problem from each stretch of the course, with the kinds mixed."""
    stretches = np.array_split(chapters, min(EXAM_PROBLEMS, len(chapters)))
    kinds = [*islice(cycle(["hand", "output", "proof"]), len(stretches))]
    free = [q for q in _questions(chapters, rng) if q.question not in spent]
    questions = free[: min(EXAM_QUESTIONS, len(chapters))]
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
