import json
import re

import pytest

from teach.plan import COURSES, rubric, weeks
from teach.problems import chapters
from teach.quick import CHAPTERS

PLAN = (CHAPTERS / "appendix/course.md").read_text(encoding="utf-8")
BOOK = sorted(CHAPTERS.glob("[0-9]*.ipynb"))


def test_the_courses_teach_each_chapter_once_and_the_bank_has_it():
    assert [len(weeks(course)) for course in COURSES] == [14, 5]
    taught = [
        c for course in COURSES for w in weeks(course) for c in w.chapters
    ]
    assert sorted(taught) == chapters() == [*range(1, len(BOOK) + 1)]


@pytest.mark.parametrize("file", BOOK, ids=lambda file: file.stem)
def test_the_plan_sets_real_exercises_by_their_numbers(file):
    cells = json.loads(file.read_bytes())["cells"]
    text = "".join(line for cell in cells for line in cell["source"])
    real = re.findall(r"\{exercise\} (.*) ·", text)
    assert f"(../{file.name}#exercises):" in PLAN
    named = re.findall(rf"\s{int(file.name[:2])}\.(\d+)\s\*([^*]+)\*", PLAN)
    assert named
    for number, title in named:
        assert real[int(number) - 1] == " ".join(title.split())


@pytest.mark.parametrize("project", [1, 2, 3, 4])
def test_a_rubric_adds_up_to_100(project):
    assert sum(points for _, points in rubric(project)) == 100
