"""The parts of the typesetter that need no TeX."""

import pytest

from pdf.maths import halves
from pdf.typeset import faults
from pdf.wording import SCREEN_WORDS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a + b + c ", "= d + e + f"),
        (r"\left( a = b = c \right) ", "+ d + e + f"),
        (r"\frac{a + b + c}{d + e + f}", ""),
    ],
)
def test_a_formula_breaks_outside_its_groups(first, second):
    assert halves(first + second) == (first, second)


def test_a_formula_breaks_between_clauses_if_it_can():
    assert halves(r"a = 1,\qquad b = c = d = e") == ("a = 1,", " b = c = d = e")


@pytest.mark.parametrize(("excess", "count"), [("1.9", 0), ("2.1", 1)])
def test_only_a_visible_excess_is_a_fault(excess, count):
    log = f"Overfull \\hbox ({excess}pt too wide) in paragraph\nwords\n"
    assert len(faults(log)) == count


def test_the_folds_of_cross_validation_are_not_screen_words():
    assert not SCREEN_WORDS.search("Each fold drags the fit, which slides.")
    for words in ["Open the fold.", "It is folded.", "Hover here.", "Click."]:
        assert SCREEN_WORDS.search(words)
