"""`make teach`, as a teacher runs it."""

import json
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from teach.__main__ import main
from teach.keys import hand_out

SECRET = "a long phrase that only I know"
NAME = "=<b>$x$</b> *Ann*"


def teach(folder, seed=SECRET):
    given = [f"--seed={seed}", f"--class-list={folder / 'class.csv'}"]
    main(["teach", *given, f"--out={folder}"])


def page(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teach")
    (folder / "class.csv").write_text(f"Name\n{NAME}\n")
    teach(folder)
    return folder / "class"


def test_the_contents_lead_to_every_page(made):
    linked = {made / unquote(a["href"]) for a in page(made / "index.html")("a")}
    assert all(file.exists() for file in linked)
    assert set(made.glob("*/**/*.html")) <= linked


def test_nothing_for_students_holds_an_answer_or_a_seed(made):
    papers = list(made.glob("students/**/paper.html"))
    assert len(papers) == (14 + 6 + 1) + (5 + 2 + 1)
    for paper in papers:
        course, name = paper.parent.parts[-2:]
        assert page(made / f"teacher/{course}/{name}.html").select(".answer")
        assert not page(paper).select(".answer")
        assert "$" not in page(paper).select_one("body").text.replace(r"\$", "")
    assert {f.suffix for f in made.glob("students/**/*.*")} == {".html", ".csv"}
    assert not any(SECRET.encode() in f.read_bytes() for f in made.rglob("*.*"))


def test_a_name_stays_text(made):
    (sheet,) = made.glob("teacher/marking-1/*")
    assert page(sheet).select_one("#student").string == NAME
    assert page(made / "index.html").find("td", string=NAME)


def test_another_seed_cannot_overwrite_a_class(made):
    with pytest.raises(SystemExit, match="made with another SEED"):
        teach(made.parent, SECRET + "!")


def test_a_class_needs_a_seed(made):
    with pytest.raises(SystemExit, match="SEED needs at least"):
        teach(made.parent, "")


def test_a_late_student_changes_nobody_elses_table(tmp_path):
    file = tmp_path / "keys-1.json"
    hand_out(1, {"bo": "Bo"}, SECRET, tmp_path, file)
    first, table = (
        json.loads(file.read_text()),
        (tmp_path / "bo.csv").read_text(),
    )
    hand_out(1, {"al": "Al", "bo": "Bo"}, SECRET, tmp_path, file)
    assert json.loads(file.read_text()).items() > first.items()
    assert (tmp_path / "bo.csv").read_text() == table
    assert (tmp_path / "al.csv").read_text() != table
