import re
from collections import Counter

import pytest

from teach.apart import PAIRS, label
from teach.papers import course_papers
from teach.plan import COURSES, weeks
from teach.problems import chapters, problems
from teach.quick import quick_questions
from teach.seeds import read_secret


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("secret", ["one", "two", "three"])
def test_papers_keep_to_the_plan_and_spoil_no_other(course, secret):
    *weekly, exam = course_papers(course, secret)
    term = {week.number: week for week in weeks(course)}
    assert exam.allowed == {"first-course": 120, "part-v": 90}[course]
    assert exam.marks == {"first-course": 100, "part-v": 60}[course]
    assert {p.kind for p in exam.problems} == {"hand", "output", "proof"}
    unseen = {p.title for p in exam.problems if p.level != "routine"}
    for paper in weekly:
        kind, week = paper.name.split("-")
        read = {item.chapter for item in [*paper.questions, *paper.problems]}
        assert unseen.isdisjoint(p.title for p in paper.problems)
        assert not any(p.optional for p in paper.problems)
        if kind == "quiz":
            before = term[int(week) - 2].chapters + term[int(week) - 1].chapters
            assert read <= set(before)
            assert len(paper.questions) == 3
            assert paper.minutes <= 15
        else:
            assert read == set(term[int(week)].chapters)
            assert len(paper.problems) in (3, 4)
            assert [p.kind for p in paper.problems].count("data") == 1
    for paper in [exam, *weekly]:
        labels = [label(item) for item in [*paper.questions, *paper.problems]]
        for pair in PAIRS:
            assert sum(words.startswith(pair) for words in labels) < 2
    asked = [q.question for paper in [exam, *weekly] for q in paper.questions]
    assert set(Counter(asked).values()) == {1}


def test_each_half_of_a_pair_names_one_item():
    bank = [x for c in chapters() for x in [*problems(c), *quick_questions(c)]]
    for start in {start for pair in PAIRS for start in pair}:
        assert sum(label(item).startswith(start) for item in bank) == 1, start


@pytest.mark.parametrize("secret", ["one", "two", "three"])
def test_the_examination_always_has_the_heart_of_the_course(secret):
    exam = course_papers("first-course", secret)[-1]
    for core in {1, 2}, {3, 4}, {8}, {10, 11}:
        assert core & {problem.chapter for problem in exam.problems}


@pytest.mark.parametrize(
    "kept",
    [range(1, 9), [1, 2, 3, 4, *range(6, 12)], [1, 2, 3, 6, 7, 9, 10, 11]],
)
def test_a_shorter_course_is_examined_on_its_own_weeks(kept, monkeypatch):
    term = [week for week in weeks("first-course") if week.number in kept]
    monkeypatch.setattr("teach.papers.weeks", lambda course: term)
    papers = course_papers("first-course", "one")
    asked = {x.chapter for p in papers for x in [*p.questions, *p.problems]}
    assert asked == {chapter for week in term for chapter in week.chapters}
    assert (papers[-1].marks, papers[-1].allowed) == (100, 120)


def test_the_seed_decides_the_examination():
    def exam(secret):
        paper = course_papers("first-course", secret)[-1]
        return paper.questions, [(p.title, p.parts) for p in paper.problems]

    assert exam("one") == exam("one")
    assert dict(exam("one")[1]).keys() != dict(exam("two")[1]).keys()


@pytest.mark.parametrize("seed", ["", "2027", " " * 20 + "x"])
def test_a_seed_that_could_be_guessed_is_refused_with_a_better_one(seed):
    with pytest.raises(ValueError, match="at least 16") as error:
        read_secret(seed)
    offered = re.search(r"SEED=(\w+)", str(error.value))[1]
    assert read_secret(offered) == offered
