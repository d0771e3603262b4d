import re
from pathlib import Path
from unittest.mock import Mock

import pytest

from shared.markup import parse, words
from website import glossary
from website.glossary import Term

ROOT = Path(__file__).parents[2]
HAT = Term("Hat matrix (H)", ["influence matrix"], "chapters/02-b", "s", "")
BOX = '<div class="proof {}"><p class="admonition-title">{}</p></div>'
WAYS = [  # the best first
    BOX.format("definition", "Definition 2.1 (The hat matrix)"),
    "<p>We call it the <em>influence\nmatrix</em>.</p>",
    BOX.format("theorem", "Theorem 2.1 (Trace of a hat matrix)"),
    "<h2>The hat matrix</h2>",
]


@pytest.mark.parametrize("best", range(len(WAYS)))
def test_the_best_definition_gets_the_anchor(best):
    ways = "".join(reversed(WAYS[best:]))
    body = parse(f'<em>hat matrix</em><section id="s">{ways}</section>')
    glossary.apply(body, HAT.page, [HAT])
    anchor = body.find(id="term-hat-matrix")
    assert words(anchor.parent) == words(parse(WAYS[best]))


@pytest.mark.parametrize(
    "html",
    [
        '<section id="s"><p>A mere mention of the hat matrix.</p></section>',
        '<section id="s"><em class="hm-spoiler">hat matrix</em></section>',
        '<section id="renamed"><em>hat matrix</em></section>',
    ],
)
def test_a_term_with_no_definition_is_reported(html, monkeypatch):
    monkeypatch.setattr(glossary, "logger", logger := Mock())
    glossary.apply(parse(html), HAT.page, [HAT])
    assert "does not define 'Hat matrix (H)'" in logger.warning.call_args[0][0]


def test_only_the_first_use_in_prose_is_linked():
    first = Term("Predictor", [], "chapters/01-a", "", "")
    body = parse(
        '<h1><span class="section-number">3.</span> Hat matrix</h1>'
        "<p><code>hat matrix</code> That matrix, a predictor, "
        "the Hat\nmatrix &lt;b&gt; and the hat matrix.</p>"
    )
    before = body.get_text()
    glossary.apply(body, "chapters/03-c", [first, HAT])
    [link] = body.select("a")
    assert link.string == "Hat\nmatrix"
    assert link["href"] == "appendix/glossary.html#hat-matrix-h"
    assert body.get_text() == before


def test_no_two_entries_share_a_name():
    terms = glossary.read(ROOT)
    names = [glossary.key(name) for term in terms for name in term.names]
    assert len(terms) > 100
    assert [name for name in names if names.count(name) > 1] == []


def test_each_link_names_the_chapter_that_it_leads_to():
    text = (ROOT / f"{glossary.PAGE}.md").read_text("utf-8")
    links = re.findall(r"\[Chapter (\d+)\]\(\.\./(\d+)", text)
    assert links
    assert [link for link in links if int(link[0]) != int(link[1])] == []
