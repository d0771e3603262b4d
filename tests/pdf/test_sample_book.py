"""Typeset the book in sample/, and then spoil it in each way that must fail."""

import re

import nbformat
import pytest
from pypdf import PdfReader

import printed
from printed import NAME, squeeze

pytestmark = pytest.mark.pdf

SECOND = "chapters/02-second"


@pytest.fixture(scope="module")
def texts(built):
    return printed.pages(built.root)


def page_with(texts, words):
    [page] = (page for page, text in texts.items() if squeeze(words) in text)
    return page


def test_the_numbers_are_those_of_the_site(built, texts):
    site, recorded = printed.on_site(built.root), printed.labels(built.root)
    assert sorted(site.values()) == [
        *["(1)", "(2.1)", "Exercise 2.1", "Figure 2.1", "Figure 2.2"],
        *["Lemma 2.1", "Table 1.1", "Table 2.1", "Theorem 1.1"],
    ]
    assert printed.disagreements(site, recorded, texts) == []
    for wrong in ["Lemma 2.2", "Theorem 2.1"]:
        site[f"{SECOND}:later"] = wrong
        found = printed.disagreements(site, recorded, texts)
        assert found == [f"{SECOND}:later"]


def test_a_page_opens_each_part(texts):
    assert re.fullmatch(r"PartIBeginnings1First\.+3", texts["1"])
    assert page_with(texts, "is defined here") == "3"


def test_paper_has_its_own_words_and_the_site_has_not(built, texts):
    words = "Both media keep this. Only paper has this (Figure 2.1)."
    text = texts[page_with(texts, words)]
    assert "Comparetheframes" in text
    assert not re.search("Drag|Click|drawingcode", "".join(texts.values()))
    page = printed.parse((built.site / f"{SECOND}.html").read_text("utf-8"))
    assert "Drag the slider. Both" in page.get_text()
    assert "Click anywhere." in page.get_text()
    assert not re.search("Compare the frames|Only paper", page.get_text())


def test_an_explorer_becomes_labelled_vector_frames(built, texts):
    page_with(texts, "(a) Angle: 30° Side: left (b) Angle: 60° Side: right")
    pages = PdfReader(built.site / NAME).pages
    drawings = [p["/Resources"].get("/XObject", {}) for p in pages]
    assert sum(map(len, drawings)) == 3
    assert not any(len(page.images) for page in pages)


def test_awkward_text_stays_text(texts):
    for words in ["XᵀX ★ {50%} \\end", "cost $ & # a_b −1.50 [c] 2.25"]:
        page_with(texts, words)
    page_with(texts, "100% of a_b")
    page_with(texts, "https://example.org/a_b%20c#d")


def test_answers_are_at_the_back_with_pages_both_ways(texts):
    question, exercise = "Which is even?", "Count the sides."
    for asked, kind, heading, answer in [
        (question, "Answer", "Quick question 2.1", "B Yes. It is twice one."),
        (exercise, "Hint", "Hint for 2.1", "Start at a corner."),
        (exercise, "Solution", "Solution to 2.1", "There are four."),
    ]:
        front, back = page_with(texts, asked), page_with(texts, answer)
        assert int(front) < int(page_with(texts, "A thing.")) < int(back)
        assert f"{kind},p.{back}" in texts[front]
        assert squeeze(f"{heading} p. {front}") in texts[back]


def test_the_indexes_give_pages(texts):
    defined = page_with(texts, "A widget is defined here")
    page_with(texts, f"Gadget, see Widget Widget, {defined}")
    page_with(texts, f"Also: gadget. Chapter 1, p. {defined}")
    stated = page_with(texts, "Lemma 2.1 (A later result)")
    index = texts[page_with(texts, "Lemma 2.1. A later result")]
    assert re.search(rf"Alaterresult\.+{stated}", index)


def test_the_site_links_to_the_pdf_only_when_it_has_one(built):
    home = built.site / "chapters/index.html"
    assert NAME not in built.before
    assert home.read_text("utf-8").count(f'href="../{NAME}"') == 1
    built.build_site()
    assert home.read_text("utf-8").count(f'href="../{NAME}"') == 1


def test_a_chapter_alone_keeps_its_numbers_and_runs_no_other(book):
    first = book.root / "chapters/01-first.ipynb"
    notebook = nbformat.read(first, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("1 / 0"))
    nbformat.write(notebook, first)
    book.typeset(f"{SECOND}.ipynb")
    pages = PdfReader(book.root / "_build/latex-02-second/book.pdf").pages
    text = squeeze("".join(page.extract_text() for page in pages))
    for words in ["Chapter 2", "Figure 2.2", "Theorem 1.1", "There are four."]:
        assert squeeze(words) in text
    assert "widget" not in text


@pytest.mark.parametrize(
    "faults",
    [
        {
            "Now drag the\npoint.": '"drag" means nothing on paper',
            "Use *Run All*.": '"Run All" means nothing on paper',
            '<span data-print="">$x$</span>': "loses maths inside a span",
            '<span data-print="x">Left open.': "This cannot be printed: <span",
            f"```python\nx = {'1' * 120}\n```": "Too wide to print: x = 111",
        },
        {
            "A 龍.": "Missing character: There is no 龍",
            r"$\ref{nowhere}$": "Reference `nowhere' on page",
            f"$$ {'x' * 120} $$": "Overfull \\hbox",
        },
        {r"$\nonsense$": "! Undefined control sequence"},
    ],
    ids=["before TeX", "in the log", "that stops TeX"],
)
def test_a_fault_fails_the_build_and_publishes_nothing(book, faults):
    page = book.root / "chapters/appendix/facts.md"
    page.write_text("\n\n".join(["# Facts", *faults]), "utf-8")
    book.site.mkdir(parents=True)
    with pytest.raises(RuntimeError) as failure:
        book.typeset()
    for complaint in faults.values():
        assert complaint in str(failure.value)
    assert not (book.site / NAME).exists()
