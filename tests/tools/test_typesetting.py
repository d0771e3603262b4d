import pytest

from shared.markup import parse, words
from website import lookup, numbering, typography

FIGURE = '<figure class="hm-figure"><figcaption>Look.</figcaption></figure>'
TABLE = "<table><tr><td>1</td></tr></table>"
MATHS = '<span class="math">x</span>'


def test_figures_and_tables_are_numbered_by_chapter():
    body = parse(
        f'<h1><span class="section-number">12. </span>A</h1>{FIGURE}{TABLE}'
        f'<div class="solution">{FIGURE}{TABLE}</div>{FIGURE}'
    )
    numbering.number(body)
    assert [words(c) for c in body.select("figcaption, caption")] == [
        "Figure 12.1. Look.",
        "Table 12.1",
        "Look.",
        "Figure 12.2. Look.",
    ]
    ids = [element["id"] for element in body.select("[id]")]
    assert ids == ["figure-12-1", "table-12-1", "figure-12-2"]


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("so {}, and", ["x,"]),
        ("so ({}). And", ["(x)."]),
        ("the {}th of {} things", ["xth"]),
        ("{},{}.", ["x,", "x."]),
    ],
)
def test_a_formula_keeps_its_punctuation(text, bound):
    body = parse(text.replace("{}", MATHS))
    typography.bind_punctuation(body)
    assert [words(span) for span in body.select(".hm-bound")] == bound
    assert words(body) == text.replace("{}", "x")


@pytest.mark.parametrize(
    "spoiler",
    ['div class="solution"', 'div class="hm-spoiler"', 'details class="hide"'],
)
def test_a_spoiler_is_neither_indexed_nor_previewed(spoiler, tmp_path):
    body = parse(
        '<article class="bd-article"><section id="top"><h1>Title</h1>'
        '<p><a href="#task">Task</a> <a href="#answer">Answer</a></p>'
        '<div class="exercise" id="task"><p class="admonition-title">One</p>'
        f'<p>Question</p><{spoiler} id="answer"><p>Secret</p><pre>Secret</pre>'
        f"</{spoiler.split()[0]}></div></section></article>"
    )
    lookup.anchor_passages(body)
    (tmp_path / "page.html").write_text(str(body))
    lookup.write(tmp_path, ["page"], [])
    for file in ["passages.js", "previews.js"]:
        data = (tmp_path / file).read_text()
        assert "Question" in data
        assert "Secret" not in data


def test_a_picture_keeps_its_shades_if_its_caption_names_them():
    body = parse(FIGURE + FIGURE.replace("Look", "Darker is better"))
    typography.keep_shades(body)
    kept = [words(figure) for figure in body.select("[data-shades]")]
    assert kept == ["Darker is better."]
