"""Make decks from a small page, written as the site writes its own."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from refresh import tidy
from shared.markup import parse
from shared.sources import notebooks
from slides import exhibits
from slides.deck import write_decks
from slides.pieces import plain, read_section
from slides.sentences import paragraphs

NAME = "07-tiny"
EXPLORER = """<div class="cell"><figure class="hm-figure hm-explorer">
<form><div class="hm-slider"><span>Tilt</span></div></form>
<img width="600" height="300"><figcaption>A seesaw.</figcaption></figure></div>
"""
QUESTION = """<div class="quick-question admonition"><p>Quick question</p>
<p>Which end falls?</p><details class="hm-option"><summary>Left</summary>
<div class="hm-spoiler hm-right">Yes. Heavier.</div></details></div>"""
PAGE = rf"""<article class="bd-article"><section id="tiny"><h1>Tiny</h1>
<p>We weigh things. Do they balance?</p><p>An anecdote. Another anecdote.</p>
<section id="levers"><h2>Levers<a class="headerlink" href="#levers">#</a></h2>
<p>Bars bend. Put <span class="math">\(w = mg\)</span> here.</p>
<p>A bar may rest on a point. That is a <em>lever</em>. Levers are old.</p>
<div class="proof theorem admonition" id="law"><p class="admonition-title">
<span class="caption-number">Theorem 7.1 </span></p><section>
<p>Weights <span class="math">\(w\)</span> <a href="#levers">balance</a>.</p>
</section></div>
<details class="hm-proof"><summary>Proof.</summary>
<p>Shift one. Shift the other.</p></details>
<div class="cell"><div class="cell_input"><pre>weigh()</pre></div>
<div class="cell_output"><div class="highlight"><pre>3 kg</pre></div></div>
</div><p>Now look.</p>{EXPLORER}<p>It tips.</p></section>
<section id="pulleys"><h2>Pulleys (second reading)</h2>
<p>A wheel is a <em>pulley</em>.</p></section>
<section id="summary"><h2>Summary</h2><p>They balance.</p></section>
<section id="exercises"><h2>Exercises</h2><p>The <em>secret</em>.</p></section>
</section></article>"""


@pytest.fixture
def write(tmp_path):
    def write(page=PAGE, **marks):
        folder = tmp_path / "chapters"
        folder.mkdir(exist_ok=True)
        (folder / f"{NAME}.html").write_text(page, "utf-8")
        notebook = {"metadata": {"slides": marks}}
        (folder / f"{NAME}.ipynb").write_text(json.dumps(notebook))
        write_decks(tmp_path, tmp_path, [NAME])
        return parse((tmp_path / f"slides/{NAME}.html").read_text("utf-8"))

    return write


def shown(deck, selector="#topics"):
    """Give the words on the slides. Those of a template do not count."""
    return " ".join(" ".join(e.text for e in deck.select(selector)).split())


def notes(deck):
    return plain("".join(map(str, deck.select("template"))))


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<p>One. Two? 3 is next.</p>", ["One.", "Two?", "3 is next."]),
        ("<p>See R. Fisher on 0.5. Go.</p>", ["See R. Fisher on 0.5.", "Go."]),
        ("<p><i>A. B</i> is <i>x.</i> So.</p>", ["A. B is x.", "So."]),
        ("<p>If a &lt;b. Then.</p>", ["If a <b.", "Then."]),
        (
            r'<p>Go. So</p><div class="math">\[x,\]</div><p>where y. B.</p>',
            ["Go.", "So $x,$where y.", "B."],
        ),
        (
            r'<p>So</p><div class="math">\[x.\]</div><p>Next.</p>',
            ["So $x.$", "Next."],
        ),
    ],
)
def test_prose_parts_at_the_ends_of_sentences(html, wanted):
    found = paragraphs(parse(html).children)
    assert [plain(s) for sentences in found for s in sentences] == wanted


def test_the_defaults_show_the_mathematics_and_note_the_rest(write):
    deck = write()
    for words in [
        "We weigh things. Do they balance?",
        "w = mg",
        "A bar may rest on a point. That is a lever.",
        "Theorem 7.1",
        "It tips.",
        "They balance.",
    ]:
        assert words in shown(deck)
        assert words not in notes(deck)
    for words in ["An anecdote.", "Bars bend.", "Levers are old.", "3 kg"]:
        assert words in notes(deck)
        assert words not in shown(deck)
    for words in ["weigh()", "pulley", "secret"]:
        assert words not in str(deck)
    assert len(deck.select(".hm-reason.hm-waits")) == 2
    link = deck.select_one(".hm-box a")
    assert link["href"] == f"../chapters/{NAME}.html#levers"


def test_the_pages_notice_is_left_out_and_its_tables_are_not():
    notice = '<p class="hm-how">Download this.</p>'
    table = "<table><tbody><tr><td>A cell.</td></tr></tbody></table>"
    page = parse(f'<section id="a"><h1>A</h1>{notice}{table}</section>')
    kinds = [piece.kind for piece in read_section(page.section)]
    assert kinds == ["heading", "table"]


def test_a_solution_is_left_out_wherever_it_stands(write):
    solution = '<div class="solution hm-spoiler admonition"><p>S</p><p>42</p>'
    page = PAGE.replace("<p>Now look.", f"{solution}</div><p>Now look.")
    assert "42" not in str(write(page))


def test_an_explorer_follows_the_best_vote_that_there_is(write):
    def vote(*page, **marks):
        return shown(write(*page, **marks), ".hm-vote:has(+ .hm-figure)")

    assert "as we change Tilt?" in vote()
    assert "Will it tip?" in vote(PAGE.replace("Now look.", "Will it tip?"))
    written = vote(votes={"seesaw": ["Is $a<b$?", "<i>Yes", "No"]})
    assert written.endswith(r"Is \(a<b\)?A <i>YesB No")
    page = PAGE.replace(EXPLORER, QUESTION + EXPLORER)
    assert vote(page).endswith("Which end falls?Left")
    assert "Heavier" in shown(write(page), ".hm-figure + .hm-vote .fragment")


def test_marks_bring_in_and_leave_out(write):
    show = ["An anecdote. ... Another", "3 kg", "#pulleys"]
    deck = write(show=show, omit=["We weigh", "#proof-law"])
    for words in ["An anecdote. Another anecdote.", "3 kg", "pulley", "7.1"]:
        assert words in shown(deck)
    for words in ["We weigh", "Shift one."]:
        assert words in notes(deck)
        assert words not in shown(deck)
    assert "Shift" not in shown(write(omit=["#law"]))
    assert "Levers" not in str(write(omit=["#levers"]))


@pytest.mark.parametrize(
    ("marks", "complaint"),
    [
        ({"omit": ["unwritten"]}, "'unwritten'.* matches 0"),
        ({"omit": ["#lost"]}, "'#lost'.* matches 0"),
        ({"show": ["anecdote"]}, "'anecdote'.* matches 2"),
        ({"show": ["It tips ... We weigh"]}, "'We weigh'.* matches 0"),
        ({"votes": {"It tips": ["Why?"]}}, "'It tips'.* matches 0"),
        ({"votes": {"seesaw": "Why?"}}, "must be"),
        ({"omit": "We weigh"}, "must be"),
        ({"skip": []}, "skip"),
    ],
)
def test_a_bad_mark_is_refused(marks, complaint, write):
    with pytest.raises(ValueError, match=f"{NAME}.ipynb.*{complaint}"):
        write(**marks)


def test_long_exhibits_are_divided_and_lose_nothing():
    rows = "".join(f"<tr><td>{i}</td></tr>" for i in range(30))
    table = f"<table><thead><tr><th>n</th></tr></thead><tbody>{rows}</tbody>"
    parts = [parse(part) for part in exhibits.table(parse(table).table)]
    assert [len(part.select("tr")) for part in parts] == [11, 11, 11]
    cells = [int(cell.text) for part in parts for cell in part.select("td")]
    assert cells == list(range(30))
    lines = [f"x{i}" for i in range(30)]
    parts = exhibits.code(parse("<pre>" + "\n".join(lines) + "</pre>"), "code")
    assert [plain(part).split() for part in parts] == [lines[:15], lines[15:]]
    tall = parse('<figure><img width="666" height="749"></figure>').figure
    assert len(exhibits.figure(tall)) == 2


def test_marks_survive_a_refresh_and_editing_as_text(tmp_path):
    [source] = (path for path in notebooks() if path.stem.endswith("-lasso"))
    notebook = nbformat.read(source, as_version=4)
    marks = notebook.metadata.slides
    copy, text = tmp_path / "a.ipynb", tmp_path / "a.myst.md"
    nbformat.write(tidy(notebook), copy)
    jupytext = Path(sys.executable).with_name("jupytext")
    for form, old, new in [("md:myst", copy, text), ("ipynb", text, copy)]:
        subprocess.run([jupytext, "--to", form, "-o", new, old], check=True)
    assert marks.keys() == {"omit", "show", "votes"}
    assert tidy(nbformat.read(copy, as_version=4)).metadata.slides == marks
