"""Draw a course's homework, quizzes and examination from the bank."""

from itertools import chain, cycle, islice, zip_longest
from math import ceil
from typing import NamedTuple, TypeVar

from numpy.random import Generator

from teach import quick
from teach.apart import apart
from teach.plan import Week, weeks
from teach.problems import Problem, problems
from teach.quick import Quick, quick_questions
from teach.seeds import stream

HOMEWORK_PROBLEMS, QUIZ_QUESTIONS = 4, 3
EXAM_PROBLEMS, EXAM_DRAFTS = 8, 200
EXAM_QUESTIONS = {"first-course": 10, "part-v": 5}
EXAM_MINUTES = {"first-course": 120, "part-v": 90}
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

    @property
    def allowed(self) -> int:
        """The minutes to allow, in whole quarters of an hour."""
        return 15 * ceil(self.minutes / 15)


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
    spent = {q.question for quiz in quizzes for q in quiz.questions}
    exam = _examination(course, spent, stream(secret, course, "examination"))
    unseen = {p.numbers for p in exam.problems if p.level != "routine"}
    homework = [
        _homework(week, unseen, stream(secret, course, "homework", week.number))
        for week in term
    ]
    return [*homework, *quizzes, exam]


def _homework(week: Week, unseen: set, rng: Generator) -> Paper:
    """Take each chapter's routine problem, one analysis, and then the rest."""
    piles = [_usable(chapter) for chapter in week.chapters]
    rest = _dealt([_shuffled(pile[1:], rng) for pile in _shuffled(piles, rng)])
    analysis = _shuffled([p for p in rest if p.kind == "data"], rng)[0]
    others = [p for p in rest if p.kind != "data" and p.numbers not in unseen]
    free = apart([*(pile[0] for pile in piles), analysis, *others])
    chosen = sorted(free[:HOMEWORK_PROBLEMS], key=lambda p: p.minutes)
    title = f"Homework for week {week.number}: {week.subject}"
    drawn = [problem.draw(rng) for problem in chosen]
    return Paper(f"homework-{week.number:02}", title, OPEN, [], drawn)


def _quiz(week: int, chapters: list[int], rng: Generator) -> Paper:
    """Ask a few quick questions, and one routine problem."""
    problem = _usable(rng.choice(chapters))[0].draw(rng)
    questions = apart(_questions(chapters, rng), problem)[:QUIZ_QUESTIONS]
    title = f"Quiz in week {week}"
    return Paper(f"quiz-{week:02}", title, SHUT, questions, [problem])


def _examination(course: str, spent: set[str], rng: Generator) -> Paper:
    """Keep the first draft that has no clash and best fills the time."""
    term = weeks(course)
    chapters = [chapter for week in term for chapter in week.chapters]
    free = [q for q in _questions(chapters, rng) if q.question not in spent]

    def draft() -> Paper:
        chosen = _spread(term, rng)
        asked = apart(free, *chosen)[: EXAM_QUESTIONS[course]]
        asked.sort(key=lambda question: chapters.index(question.chapter))
        return Paper("examination", "Examination", SHUT, asked, chosen)

    def faults(paper: Paper) -> tuple[bool, int]:
        clash = apart(paper.problems) != paper.problems
        return clash, abs(paper.allowed - EXAM_MINUTES[course])

    best = min((draft() for _ in range(EXAM_DRAFTS)), key=faults)
    return best._replace(problems=[p.draw(rng) for p in best.problems])


def _spread(term: list[Week], rng: Generator) -> list[Problem]:
    """Take a problem from each stretch of weeks, with the kinds mixed."""
    count = min(EXAM_PROBLEMS, len(term))
    kinds = _shuffled([*islice(cycle(["hand", "output", "proof"]), count)], rng)
    pools: list[list[Problem]] = [[] for _ in kinds]
    for place, week in enumerate(term):
        stretch = place * count // len(term)
        usable = chain(*map(_usable, week.chapters))
        pools[stretch] += [p for p in usable if p.kind == kinds[stretch]]
    return [_shuffled(pool, rng)[0] for pool in pools]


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
