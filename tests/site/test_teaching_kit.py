"""The teacher's pages, as a browser typesets and prints them."""

import pytest

from teach.material import write_paper
from teach.pages import Folder
from teach.papers import Paper
from teach.problems import chapters, problems
from teach.quick import quick_questions
from teach.seeds import stream

pytestmark = pytest.mark.site

A4 = {"width": 657, "height": 986}  # in pixels, within margins of 18 mm
FAULTS = r"""async () => {
  await MathJax.startup.promise;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const edge = document.documentElement.clientWidth + 1;
  const isWide = (e) => e.getBoundingClientRect().right > edge;
  const isCut = (e) => e.scrollWidth > e.clientWidth;
  const isStray = (node) =>
    node instanceof Text && /\$|\\[a-z]|\*\*|`/.test(node.data);
  const faults = {
    "bad TeX": all("[data-mml-node=merror], svg [fill=red]"),
    "not typeset": all(".math:not(:has(svg))"),
    "too wide": [
      ...all("mjx-container > svg, table, code").filter(isWide),
      ...all("pre").filter(isCut),
    ],
    "stray markup": all("body :not(code)")
      .filter((e) => [...e.childNodes].some(isStray)),
  };
  const where = (e) => e.closest("section")?.querySelector("h2").innerText;
  return Object.entries(faults).flatMap(
    ([fault, found]) => found.map((e) => [fault, where(e)]));
}"""


def faults(browser, file):
    with browser.new_page(viewport=A4) as tab:
        tab.emulate_media(media="print")
        tab.goto(file.as_uri(), timeout=0)
        return tab.evaluate(FAULTS)


def test_every_question_and_answer_typesets_and_fits(browser, tmp_path):
    """A key holds all that its paper does, and one long page loads quickest."""
    rng = stream("typesetting")
    questions = [q for chapter in chapters() for q in quick_questions(chapter)]
    drawn = [p.draw(rng) for chapter in chapters() for p in problems(chapter)]
    paper = Paper("all", "Everything", "", questions, drawn)
    write_paper(Folder(tmp_path), paper, "papers", "keys")
    assert faults(browser, tmp_path / "keys/all.html") == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (r"$\nonsense$", "bad TeX"),
        ("$x^1^2$", "bad TeX"),
        ("Let $x be small.", "stray markup"),
        (f"$${'x + ' * 40}x$$", "too wide"),
        (f"```\n{'1.00 ' * 30}\n```", "too wide"),
    ],
    ids=["macro", "syntax", "dollar", "formula", "output"],
)
def test_each_fault_would_be_seen(browser, tmp_path, text, fault):
    Folder(tmp_path).write("page.html", "page", title="A fault", text=text)
    assert [fault, None] in faults(browser, tmp_path / "page.html")
