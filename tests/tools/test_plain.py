import pytest

from plain.markdown import Writer, blocks
from plain.needs import needed
from plain.numbers import Target

TARGETS = {
    "here": Target("chapters/02-b", "here", "Lemma 2.4"),
    "sum": Target("chapters/02-b", "equation-sum", "(2.1)"),
    "chapters/02-b#anns": Target("chapters/02-b", "ann-s", ""),
    "there": Target("chapters/01-a", "there", "Theorem 1.1"),
}


def plain(source, is_whole=True):
    writer = Writer("chapters/02-b", TARGETS, is_whole)
    return "\n".join(map(writer.write, blocks(source)))


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("$$\na\n$$ (sum)", "$$\na \\tag{2.1}\n$$"),
        ("{eq}`sum` and {prf:ref}`here`", "(2.1) and Lemma 2.4"),
        ("{prf:ref}`there`", "[Theorem 1.1](../chapters/01-a.html#there)"),
        ("[x](appendix/data.md#y)", "[x](../chapters/appendix/data.html#y)"),
        ("[x](#y)", "[x](../chapters/02-b.html#y)"),
        ("[x](#anns)", "[x](../chapters/02-b.html#ann-s)"),
        (":::{prf:proof}\nSo.\n:::", "*Proof.* So. ∎"),
        ("```\n% \\$ [x](#y)\n```", "```\n% \\$ [x](#y)\n```"),
        ('<span data-print="Look.">Drag.</span>', "Drag."),
    ],
)
def test_markup_has_a_plain_form(source, wanted):
    assert plain(source) == wanted


def test_a_lab_sheet_links_to_its_own_chapters_results():
    wanted = "[(2.1)](../chapters/02-b.html#equation-sum)"
    assert plain("{eq}`sum`", is_whole=False) == wanted


@pytest.mark.parametrize("source", [":::{note}\nHm.\n:::", "{cite}`x`"])
def test_unknown_markup_is_refused(source):
    with pytest.raises(ValueError, match="chapters/02-b has no plain form"):
        plain(source)


@pytest.mark.parametrize(
    ("code", "later", "kept"),
    [
        ("a = 1; b = 2; c = a", "c", "a = 1; c = a"),
        ("a = 1; a = 2", "a", "a = 2"),
        ("a = 1; a += 2", "a", "a = 1; a += 2"),
        ("a = 1", "a = 2\nprint(a)", ""),
        ("a = [1]; a[0] = 2; print(a)", "a", "a = [1]; a[0] = 2"),
        ("X = t; y = X.pop(0)", "X", "X = t; y = X.pop(0)"),
        ("rng = f(); a = rng.g()", "rng", "rng = f(); a = rng.g()"),
        ("a = 1; b = 2", "[a for b in c if b]", "a = 1"),
    ],
)
def test_a_sheet_keeps_just_what_is_needed(code, later, kept):
    assert "; ".join(needed(code.split("; "), [later])) == kept


def test_a_function_needs_the_globals_that_it_finds_when_called():
    cells = ["def f():\n    return a", "a = 1", "b = f()", "a = 2", "c = 3"]
    assert needed(cells, ["b, f()"]) == cells[:4]
