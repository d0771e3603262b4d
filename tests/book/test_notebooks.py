"""What every committed notebook promises, checked without running it."""

import json
import re

import nbformat
import pytest
import yaml

from hatmatrix.show.answer_key import FOLDER
from refresh import answers_file, tidy
from shared.exercises import LISTING, SOLUTION, checks, exercises
from shared.sources import ROOT, chapters, notebooks

OPTS_OUT = re.compile(
    r"nbval[-_]|PYTEST_VALIDATE_IGNORE|raises-exception|skip-execution", re.I
)
TRUNCATED = re.compile(
    r"\[\d+ rows x \d+ columns\]|Length: \d+|(?:^|\s)\.\.\.,?(?: |$)", re.M
)
BREAKS_IN_LAB = re.compile(
    r"\{(?:literalinclude|include|cite|glue|eval|doc|eval-rst)(?::\w+)?\}"
    r"|<details|\\(?:(?:re)?newcommand|def|DeclareMathOperator|require)\b"
    r"|\\(?:mbox|label|eqref)\b"  # its maths is set by KaTeX
)
CLAIMS = {"prf:theorem", "prf:lemma", "prf:proposition", "prf:corollary"}
CHAPTERS = chapters()
# The first states its target, and the second runs on the reader's own table.
OWN_TARGET = {"qr-ex-rescue", "own-ex-half"}


@pytest.fixture(params=notebooks(), ids=lambda path: path.stem)
def notebook(request):
    return nbformat.read(request.param, as_version=4)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    return "\n\n".join(cell.source for cell in cells)


def printed(cell):
    texts = (out.get("text") or out.data["text/plain"] for out in cell.outputs)
    return "\n".join(text.rstrip() for text in texts)


def directives(notebook):
    """List the name, argument and label of each directive, in order."""
    opening = r"^ *[:`]{3,}\{([\w:-]+)\} *(.*)(?:(?:\n:\w.*)*\n:label: (.+))?"
    return re.findall(opening, prose(notebook), re.M)


def test_every_numbered_chapter_is_in_the_contents():
    contents = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    entries = [c["file"] for p in contents["parts"] for c in p["chapters"]]
    chapters = [f"chapters/{path.stem}" for path in CHAPTERS]
    assert chapters
    assert [e for e in entries if re.match(r"chapters/\d", e)] == chapters


def test_every_cell_has_been_run_in_order(notebook):
    counts = [cell.execution_count for cell in code(notebook)]
    assert counts == list(range(1, len(counts) + 1))


def test_no_cell_opts_out_of_comparison(notebook):
    for cell in code(notebook):
        assert not OPTS_OUT.findall(cell.source + json.dumps(cell.metadata))


def test_outputs_are_plain_text_in_full(notebook):
    for cell in code(notebook):
        for output in cell.outputs:
            kinds = [*output.get("data", [output.get("name", "error")])]
            assert kinds in (["stdout"], ["text/plain"]), cell.source
        # Captions and listings may hold dots of their own.
        if not re.match(r"<Figure: |<Explorer: |def |class ", printed(cell)):
            assert not TRUNCATED.findall(printed(cell)), cell.source
        assert "<Figure size" not in printed(cell), "use show.figure"
    assert not any(cell.get("attachments") for cell in notebook.cells)


def test_nothing_breaks_in_jupyterlab(notebook):
    text = prose(notebook)
    assert BREAKS_IN_LAB.findall(text) == []
    labels = re.findall(r"^ *:(?:label|name): (\S+)", text, re.M)
    labels += re.findall(r"\$\$ *\((\S+)\)$", text, re.M)
    labels += re.findall(r"^\((\S+)\)=$", text, re.M)
    role = r"\{(?:eq|ref|numref|prf:ref)\}`(?:[^`<]*<)?([^`>]+)>?`"
    assert set(re.findall(role, text)) <= set(labels), "not in this notebook"


def test_cells_fold_in_jupyterlab_as_on_the_site(notebook):
    stored = [dict(cell.metadata) for cell in notebook.cells]
    wanted = [cell.metadata for cell in tidy(notebook).cells]
    assert stored == wanted, "run make refresh"


def test_each_theorem_is_followed_by_its_proof(notebook):
    found = [d for d in directives(notebook) if d[0] in {*CLAIMS, "prf:proof"}]
    following = [name for name, *_ in found[1:]] + [None]
    for (name, title, _), after in zip(found, following, strict=False):
        assert name not in CLAIMS or after == "prf:proof", title


def test_each_exercise_has_a_folded_solution(notebook):
    exercises = [d[2] for d in directives(notebook) if d[0] == "exercise"]
    folded = r"\{solution\} (\S+)(?:\n:\w.*)*\n:class: dropdown"
    assert re.findall(folded, prose(notebook)) == exercises


def test_a_hint_is_folded_above_its_solution(notebook):
    names = [name for name, *_ in directives(notebook)]
    for name, after in zip(names, [*names[1:], None], strict=False):
        assert name != "hint" or after in ("hint", "solution")
    assert not re.findall(r"\{hint\}(?!\n:class: dropdown)", prose(notebook))


def test_each_keyboard_exercise_has_a_starter_and_a_solution(notebook):
    for label, exercise in exercises(notebook).items():
        if "· keyboard" in exercise.title:
            assert exercise.starter, label
            assert exercise.printed, f"{label} shows no result"
        assert max(map(len, exercise.code.split("\n"))) <= 80, label


def test_a_solution_prints_the_decimals_that_it_quotes(notebook):
    found, unpinned = exercises(notebook), []
    for solution in SOLUTION.finditer(prose(notebook)):
        exercise = found[solution[2]]
        shown = re.findall(r"\d+\.?\d*", exercise.printed + exercise.code)
        shown = [scale * float(x) for x in shown for scale in (1, 100)]
        words = LISTING.sub("", solution[0]) if exercise.code else ""
        for quoted, places in re.findall(r"(\d+\.(\d+))", words):
            slack = 0.501 * 10 ** -len(places)
            is_result = len(quoted.lstrip("0.")) > 1  # unlike 0.5 or 0.05
            if is_result and all(abs(float(quoted) - x) > slack for x in shown):
                unpinned.append(f"{exercise.label}: {quoted}")
    assert not unpinned


def test_a_starter_holds_no_answer(notebook):
    for label, exercise in exercises(notebook).items():
        if exercise.starter and label not in OWN_TARGET:
            [call] = checks(exercise.check)
            assert len(call.args) == 1, label
            assert f"exercise={label!r}" in exercise.check


def test_run_all_reveals_nothing_and_overwrites_no_answer(notebook):
    starters = [e for e in exercises(notebook).values() if e.starter]
    assert len({e.asks for e in starters}) == len(starters)
    among_exercises = False
    for cell in notebook.cells:
        among_exercises |= bool(re.search("^## Exercises", cell.source, re.M))
        if cell.cell_type == "code" and among_exercises:
            assert cell.source in [e.starter for e in starters]
            assert printed(cell).endswith("not attempted")
            assert not cell.metadata, "a fold would hide an answer"
        assert "hide-cell" not in cell.metadata.get("tags", [])


def test_the_stored_answers_are_those_of_the_chapters():
    wanted, labels = {}, []
    for path in notebooks():
        found = exercises(nbformat.read(path, as_version=4))
        if checked := [label for label in found if found[label].check]:
            wanted[answers_file(path)] = checked
            labels += checked
    stored = {f: [*json.loads(f.read_bytes())] for f in FOLDER.iterdir()}
    assert stored == wanted
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_opens_on_its_question_and_says_how_to_run(path):
    notebook = nbformat.read(path, as_version=4)
    title, notice, question, *_ = notebook.cells
    assert re.fullmatch("# .+", title.source)
    assert "Run All" in notice.source
    assert notice.metadata.tags == ["remove-cell"]  # the site has no menu
    assert question.cell_type == "markdown"
    [imports] = [c for c in code(notebook) if "use_style()" in c.source]
    assert imports.metadata.tags == ["hide-input", "imports"]
