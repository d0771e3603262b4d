"""Attempt exercises and quick questions on the built site, with no kernel."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from refresh import answers_file
from roundings import ROUNDINGS
from shared.browser import SETTLE, ask
from shared.exercises import exercises
from shared.sources import ROOT, notebooks
from website.exercise_pages import answer_box

pytestmark = pytest.mark.site

SITE = ROOT / "_build/html"
FIRST = "chapters/01-least-squares.html"
KEYED = [path for path in notebooks() if answers_file(path).exists()]
# Reads the markup alone, so it costs no typesetting.
CONTENTS = """html => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const all = (selector) => [...page.querySelectorAll(`article ${selector}`)];
  const hidden = all(".hm-spoiler").map(e => (e.remove(), e.textContent));
  return {
    boxes: all(".hm-answer input").map(e => e.id),
    hidden: hidden.join(""),
    shown: page.querySelector("article").textContent,
  };
}"""


@pytest.fixture
def chapter(open_tab):
    tab, faults = open_tab(SITE.as_uri(), FIRST)
    ask(tab, SETTLE)
    yield tab
    assert faults == []


@pytest.fixture
def mark(browser):
    """Type into a box that expects the given answer, and read its verdict."""

    def mark(text, answer, tolerance=1e-6):
        entry = {"asks": "<b>it</b>", "answer": answer, "tolerance": tolerance}
        script = (ROOT / "_static/answers.js").read_text("utf-8")
        tab.set_content(f"{answer_box('a', entry)}<script>{script}</script>")
        box = tab.get_by_label("Your answer for <b>it</b>")
        box.fill(text)
        box.press("Enter")
        return tab.get_by_role("status").text_content()

    with browser.new_page() as tab:
        yield mark


def test_a_box_rounds_as_check_does(mark):
    for answer, expected, said in ROUNDINGS:
        assert mark(str(answer), expected).lower().endswith(f"{said}."), answer


def test_a_box_reads_what_people_type(mark):
    for text in ["0.4 -2", "[ .4 -2. ]", "(2 / 5, −2)", "40 %; -2E0"]:
        assert mark(text, [0.4, -2]) == "Correct.", text
    assert mark("1 2 3 4 5", [*range(1, 98)]) == "Correct."
    assert mark("104", 100, tolerance=0.05) == "Correct."
    assert mark("1 5", [1, 2]) == "Not yet: 5, in place 2, is too large."
    assert mark("1", [1, 2]).startswith("Give 2 numbers")
    for text in ["", "0,4"]:
        assert mark(text, 0.4).startswith("Give one number")
    for text in ["<i>x</i>", "1/0", "1e999", "0x0"]:
        assert mark(text, 0).startswith(f"“{text}” is not a number")


def test_every_stored_answer_passes_its_box(mark):
    for path in KEYED:
        for label, entry in json.loads(answers_file(path).read_bytes()).items():
            answer = entry["answer"]
            numbers = answer if isinstance(answer, list) else [answer]
            typed = numbers[:5] if len(numbers) > 12 else numbers
            text = " ".join(f"{number:.3g}" for number in typed)
            assert mark(text, answer, entry["tolerance"]) == "Correct.", label


@pytest.mark.parametrize("path", KEYED, ids=lambda path: path.stem)
def test_a_page_has_its_boxes_and_gives_nothing_away(path, browser):
    html = (SITE / f"chapters/{path.stem}.html").read_text("utf-8")
    with browser.new_page() as tab:
        page = tab.evaluate(CONTENTS, html)
    found = exercises(nbformat.read(path, as_version=4)).values()
    assert page["boxes"] == [f"{e.label}-answer" for e in found if e.check]
    for exercise in found:
        assert exercise.code in page["hidden"]
        assert exercise.printed.strip() in page["hidden"]
    for words in ["not attempted", "Start here:", "% answer"]:
        assert words not in page["shown"]


def test_an_exercise_can_be_done_by_keyboard(chapter):
    box = chapter.get_by_label("Your answer for new_slope")
    verdict = chapter.locator("#ls-ex-damage-answer ~ output")
    box.press_sequentially("0.72\n")
    expect(verdict).to_have_text("Not yet: 0.72 is too small.")
    box.press("Backspace")
    expect(verdict).to_be_empty()
    for key in ["6", "Tab", "Space"]:
        chapter.keyboard.press(key)
    expect(verdict).to_have_text("Correct.")

    solution = chapter.locator(".solution", has_text="new_slope")
    parts = [solution.locator(f".highlight-{k}") for k in ["python", "text"]]
    for part in parts:
        expect(part).to_be_hidden()
    for key in ["Tab", "Enter"]:
        chapter.keyboard.press(key)
    for part in parts:
        expect(part).to_be_visible()


def test_a_hint_opens_without_its_solution(chapter):
    hint = chapter.locator(".hm-answer + .hint.hm-spoiler").first
    expect(hint.locator("p").last).to_be_hidden()
    hint.get_by_role("button").press("Enter")
    expect(hint.locator("p").last).to_be_visible()
    expect(chapter.locator(".solution section p:visible")).to_have_count(0)


def test_a_quick_question_can_be_answered_by_keyboard(chapter):
    question = chapter.locator(".quick-question").first
    feedback = question.locator(".hm-spoiler:visible")
    options = question.locator("details")
    options.first.locator("summary").focus()
    for _ in range(options.count() - 1):
        chapter.keyboard.press("Tab")
    expect(feedback).to_have_count(0)
    for opened in range(1, options.count() + 1):  # from the last to the first
        chapter.keyboard.press("Enter" if opened % 2 else "Space")
        expect(feedback).to_have_count(opened)
        chapter.keyboard.press("Shift+Tab")
    verdicts = [text.split()[0] for text in feedback.all_inner_texts()]
    assert sorted(verdicts) == ["No."] * (options.count() - 1) + ["Yes."]
