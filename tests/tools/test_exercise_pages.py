import pytest
from docutils import nodes
from docutils.utils import new_document

from website import exercise_pages
from website.exercise_pages import answer_box, build_questions


@pytest.mark.parametrize(
    ("feedback", "sound"),
    [
        (["No. A", "Yes. B", "No. C"], True),
        (["No. A", "No. B", "No. C", "Yes. D"], True),
        (["Yes. A", "No. B"], False),
        (["No. A", "No. B", "No. C"], False),
        (["Yes. A", "Yes. B", "No. C"], False),
        (["Yes. A", "No. B", ""], False),
    ],
)
def test_a_faulty_question_stops_the_build(feedback, sound, monkeypatch):
    warnings = []
    monkeypatch.setattr(
        exercise_pages.logger, "warning", lambda *a, **_: warnings.append(a)
    )
    tree = new_document("page")
    tree += nodes.admonition(classes=["quick-question"])
    for text in feedback:
        parts = nodes.rubric(text="An option"), nodes.paragraph(text=text)
        tree[0] += nodes.container("", *parts, design_component="dropdown")
    build_questions(None, tree)
    assert len(warnings) == (not sound)


@pytest.mark.parametrize("answer", ["lasso", True, [1, float("inf")]])
def test_only_numbers_get_a_box(answer):
    assert answer_box("a", {"asks": "", "answer": answer, "tolerance": 0}) == ""
