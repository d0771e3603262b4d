"""Solutions are run, stored and tested, and each of those tests can fail."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import refresh
from hatmatrix.show import answer_key, check
from shared.exercises import exercises
from shared.solutions import verify

STARTER = """
def double(x):
    return x + 2

result = None
check(result, exercise="bug")
"""
SOLUTIONS = """
:::{solution} bug
:class: dropdown

```python
def double(x):
    return 2 * x

x = result = double(x) / 3
print(f"{result:.3f}")
```
:::

:::{exercise} By hand
:label: hand
:::

:::{solution} hand
% answer (x (as given) and a half): [x, 1 / 2]
:::
"""


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    """Refresh a small chapter, beside the answers of another."""
    folder = tmp_path_factory.mktemp("book")
    (folder / "other.json").write_text("{}")
    cells = [
        new_code_cell("from hatmatrix.show import check\nx = 7"),
        new_markdown_cell(":::{exercise} Find the bug\n:label: bug\n:::"),
        new_code_cell(STARTER),
        new_markdown_cell(SOLUTIONS),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "03-tiny.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refresh, "FOLDER", folder)
        refresh.refresh(folder / "03-tiny.ipynb")
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def verify_edited(refreshed, tmp_path, monkeypatch):
    def verify_edited(old="", new=""):
        for name, text in refreshed.items():
            (tmp_path / name).write_text(text.replace(old, new))
        monkeypatch.setattr(answer_key, "FOLDER", tmp_path)
        chapter = {"x": 7}
        notebook = nbformat.read(tmp_path / "03-tiny.ipynb", as_version=4)
        for exercise in exercises(notebook).values():
            verify(chapter, exercise)
        return chapter

    return verify_edited


def test_refresh_stores_the_output_and_only_its_own_answers(refreshed):
    notebook = nbformat.reads(refreshed["03-tiny.ipynb"], as_version=4)
    assert len(notebook.cells) == 4
    assert exercises(notebook)["bug"].printed == "4.667\n"
    assert refreshed["other.json"] == "{}"
    key = json.loads(refreshed["tiny.json"])
    assert {label: (e["asks"], e["answer"]) for label, e in key.items()} == {
        "bug": ("result", 4.66666667),
        "hand": ("x (as given) and a half", [7, 0.5]),
    }


def test_a_solution_leaves_the_chapter_as_it_was(verify_edited):
    assert verify_edited() == {"x": 7}


def test_reusing_a_name_does_not_spoil_a_check(verify_edited, capsys):
    verify_edited()
    exec("x = 0; check(4.67, exercise='bug')", {"check": check})
    assert capsys.readouterr().out == "correct\n"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("4.667", "4.668", "it prints\n4.667"),
        ("4.66666667", "4.6667", "the answer has changed"),
        ('"hand":', '"foot":', "no answer is stored"),
        ("1e-06", "0.01", "run make refresh"),
        (r"exercise=\"bug\"", r"exercise=\"hand\"", "solution is refused"),
        ("return x + 2", "return x + x", "unrepaired bug is accepted"),
    ],
)
def test_a_faulty_exercise_fails(old, new, complaint, verify_edited):
    with pytest.raises(AssertionError, match=complaint):
        verify_edited(old, new)


def test_a_check_that_takes_anything_fails(refreshed, verify_edited):
    key = refreshed["tiny.json"].replace("1e-06", "0.5", 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(refreshed, "tiny.json", key)
        with pytest.raises(AssertionError, match=r"\d is accepted"):
            verify_edited("(result, ", "(result, tolerance=0.5, ")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("[x, 1 / 2]", "[x] * 101", "at most 100 numbers"),
        ("[x, 1 / 2]", "None", "solution of hand must set"),
        ("result = None", "check(1, 1)", "bug has two checks"),
        ("```text", "```python", "bug has two blocks"),
    ],
)
def test_a_badly_written_exercise_is_named(old, new, complaint, verify_edited):
    with pytest.raises(ValueError, match=complaint):
        verify_edited(old, new)
