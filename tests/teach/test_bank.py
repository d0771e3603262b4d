"""What every problem must be, for any seed. bank/ checks each one's answers."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

from draws import streams
from teach.problems import KINDS, chapters, problems
from teach.quick import quick_questions

EVERY = [problem for chapter in chapters() for problem in problems(chapter)]
# Signs that collide, numbers that failed, and Python or MyST showing through.
SLIPS = re.compile(
    r"[-+] ?[-+] ?\d|-0(\.0+)?(?![.\d])|\b(nan|inf|None)\b|\de-\d|\d\.\d{8}"
    r"|np\.float|array\(|dtype|<<|>>|\{(prf:ref|eq)\}|\.ipynb"
)


def texts(problem):
    return [problem.setting, *(t for p in problem.parts for t in p[1:])]


def asked(problem):
    return " ".join([problem.setting, *(p.question for p in problem.parts)])


@pytest.mark.parametrize("chapter", chapters(), ids="{:02}".format)
def test_a_chapter_has_every_kind_and_a_routine_start(chapter):
    usable = [p for p in problems(chapter) if not p.optional]
    assert {problem.kind for problem in usable} == set(KINDS)
    assert (usable[0].kind, usable[0].level) == ("hand", "routine")
    assert usable[0].minutes <= 8  # so that it fits in a quiz


@pytest.mark.parametrize("chapter", chapters(), ids="{:02}".format)
def test_a_chapters_quick_questions_need_no_book(chapter):
    assert quick_questions(chapter)
    for quick in quick_questions(chapter):
        assert sum(option.is_right for option in quick.options) == 1
        words = " ".join([quick.question, *map(" ".join, quick.options)])
        assert not re.search(r"\{(prf:ref|eq)\}|slider|explorer", words)


@pytest.mark.parametrize(
    "problem", EVERY, ids=lambda p: f"{p.chapter:02}-{p.name}"
)
def test_a_problem_reads_well_for_any_seed(problem):
    drawn = [problem.draw(rng) for rng in streams(problem)]
    for one in drawn:
        assert not SLIPS.findall(text := "\n".join(texts(one))), text
        assert text.count("$") % 2 == 0
        for marks, _, answer in one.parts:
            steps = re.findall(r"(?<!\S)\[(\d)\]", answer)
            assert sum(map(int, steps)) == marks, answer
        if problem.kind == "hand":
            given = re.findall(r"\d[\d.]*\d", asked(one))
            assert all(len(n.replace(".", "").strip("0")) <= 4 for n in given)
        if problem.kind == "data":  # the answers are for the file as it is read
            file = io.StringIO(one.table.to_csv(index=False))
            assert pd.read_csv(file).shape == one.table.shape
            assert one.file in one.setting
    assert problem.marks == 10
    assert problem.kind == "data" or problem.minutes <= 20
    if problem.kind != "proof":
        keys = {tuple(part.answer for part in one.parts) for one in drawn}
        assert len(keys) > len(drawn) / 2


@pytest.mark.parametrize("chapter", chapters(), ids="{:02}".format)
def test_every_problem_of_a_chapter_is_checked(chapter):
    file = Path(__file__).parent / f"bank/test_chapter_{chapter:02}.py"
    checked = re.findall(
        r"@every_draw\ndef test_(\w+)", file.read_text("utf-8")
    )
    assert set(checked) == {problem.name for problem in problems(chapter)}


def test_no_two_tables_share_a_name():
    files = [problem.file for problem in EVERY if problem.kind == "data"]
    assert len(set(files)) == len(files)
