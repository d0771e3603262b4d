"""Look things up as a reader would, by searching and by previews."""

import re

import pytest
from playwright.sync_api import expect

from served import DESKTOP, PAGES, PHONE, SITE, each, page_named
from shared.browser import SETTLE, ask
from shared.markup import SPOILERS, parse, remove, select, words

pytestmark = pytest.mark.site

# What a reader types, and words of the definition at which they must arrive.
TERMS = {
    "degrees of freedom": "degrees of freedom",
    "multicollinearity": "collinearity",
    "Gauss-Markov": "Gauss–Markov",
    "leverage": "leverage",
    "hat matrix": "hat matrix",
    "p value": "p-value",
    "OLS": "least squares",
    "R squared": "coefficient of determination",
    "VIF": "variance inflation factor",
    "heteroskedasticity": "heteroscedastic",
    "Cooks distance": "Cook’s distance",
    "QQ plot": "normal quantile plot",
    "cross validation": "cross-validation",
    "AIC": "information criterion",
    "Tikhonov regularization": "ridge regression",
    "LASSO": "lasso",
    "soft-thresholding": "soft thresholding",
    "SVD": "singular value decomposition",
    "dummy variables": "dummy",
    "studentized residuals": "studentised residual",
}
RESULTS = "#search-results > li"


def first_result(tab, query):
    tab.get_by_role("searchbox").locator("visible=true").fill(query)
    return tab.locator(RESULTS).first


def arrived(tab):
    ask(tab, SETTLE)
    place = tab.locator(":is(p, h2, h3):has(:target), p:target")
    expect(place).to_be_in_viewport(ratio=1)
    header = tab.locator(".bd-header-article").bounding_box()
    assert header["y"] + header["height"] <= place.bounding_box()["y"] < 200
    return place


def test_twenty_terms_lead_to_their_definitions(open_tab, server):
    tab, faults = open_tab(server, "search.html")
    for query, defined in TERMS.items():
        link = first_result(tab, query).locator("a").get_attribute("href")
        page, anchor = link.split("#")
        assert anchor.startswith("term-"), query
        html = (SITE / page).read_text("utf-8")
        marked = re.search(
            rf'<span id="{anchor}">(.*?)</(em|p|h\d)>', html, re.S
        )
        assert defined.lower() in words(parse(marked[1])).lower(), query
    assert faults == []


@pytest.mark.parametrize(
    ("size", "query"),
    [(DESKTOP, "degrees of freedom"), (PHONE, "SVD")],
    ids=["desktop", "phone"],
)
def test_a_search_lands_with_the_definition_in_view(
    size, query, open_tab, server
):
    tab, faults = open_tab(server, "chapters/index.html", viewport=size)
    tab.locator("button.search-button__button:visible").last.click()
    tab.locator("input[type=search]:visible").fill(query)
    tab.keyboard.press("Enter")
    tab.locator(f"{RESULTS} a").first.click()
    tab.wait_for_url("**#term-*")
    expect(arrived(tab)).to_contain_text(TERMS[query], use_inner_text=True)
    assert faults == []


def test_the_search_finds_more_than_terms(open_tab, server):
    tab, faults = open_tab(server, "search.html")
    expect(first_result(tab, "Stamey")).to_contain_text("Stamey")
    expect(first_result(tab, "cross_validate")).to_contain_text("hm.cross_v")
    expect(first_result(tab, "Theorem 2.1")).to_contain_text("Theorem 2.1 (")
    expect(first_result(tab, "table 3.1")).to_contain_text("Table 3.1")
    expect(first_result(tab, "t-test")).to_contain_text("t statistic")
    expect(first_result(tab, "hetero")).to_contain_text("Heteroscedastic")
    expect(first_result(tab, "<img src=zzz>")).to_have_count(0)
    expect(tab.get_by_role("status")).to_contain_text("Nothing was found")
    assert faults == []


def test_an_excerpt_shows_maths_and_not_tex(open_tab, server):
    tab, _ = open_tab(server, "search.html?q=degrees+of+freedom")
    expect(tab.locator(f"{RESULTS} mjx-container").first).to_be_visible()
    expect(tab.locator("mjx-merror")).to_have_count(0)
    assert "\\" not in "".join(each(tab, RESULTS, "e.innerText"))


def test_no_solution_can_be_searched_or_previewed():
    data = "".join(
        (SITE / f).read_text("utf-8") for f in ["passages.js", "previews.js"]
    )
    hidden, shown = set(), []
    for page in PAGES:
        body = parse((SITE / page).read_text("utf-8"))
        for text in select(
            body, f":is({SPOILERS}) :is(p, pre)", ".admonition-title"
        ):
            hidden.update(re.findall(r"[\w ,.=()]{60,}", words(text)))
        shown.append(" ".join(remove(body, SPOILERS).get_text().split()))
    visible = " ".join(shown)
    assert len(hidden) > 100
    assert [
        text for text in hidden if text in data and text not in visible
    ] == []


def test_a_link_previews_its_theorem_equation_or_term(open_tab, server):
    tab, faults = open_tab(server, page_named("lasso"), viewport=DESKTOP)
    ask(tab, SETTLE)
    card, prose = tab.locator(".hm-preview"), tab.locator("article p:visible")
    theorem = prose.get_by_role("link", name=re.compile("^Theorem")).first
    theorem.hover()
    expect(card).to_contain_text(f"{theorem.inner_text()} (")
    expect(card).to_be_in_viewport(ratio=1)

    equation = prose.locator("a[href^='#equation-']").first
    equation.hover()
    expect(card.locator(".eqno")).to_have_text(equation.inner_text())
    expect(card.locator("mjx-container")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(card).to_be_hidden()

    term = prose.locator(".hm-term").first
    term.focus()
    name = re.compile(term.inner_text().split()[0][:-1], re.I)
    expect(card.locator(".hm-preview-title")).to_have_text(name)
    expect(card).to_be_in_viewport(ratio=1)
    assert faults == []


def test_a_finger_previews_a_term_and_then_follows_it(open_tab, server):
    page = page_named("lasso")
    tab, _ = open_tab(server, page, viewport=PHONE, has_touch=True)
    ask(tab, SETTLE)
    tab.locator("section > p .hm-term").first.tap()
    expect(tab.locator(".hm-preview")).to_be_in_viewport(ratio=1)
    assert tab.url.endswith(page)
    tab.get_by_role("link", name="Go there").tap()
    tab.wait_for_url("**/glossary.html#*")
