import re
from collections import Counter

import pytest

from teach.papers import course_papers
from teach.plan import COURSES, weeks
from teach.seeds import read_secret


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("secret", ["one", "two", "three"])
def test_papers_keep_to_the_plan_and_spoil_no_other(course, secret):
    *weekly, exam = course_papers(course, secret)
    term = {week.number: week for week in weeks(course)}
    assert exam.minutes <= 120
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
    asked = [q.question for paper in [exam, *weekly] for q in paper.questions]
    assert set(Counter(asked).values()) == {1}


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
