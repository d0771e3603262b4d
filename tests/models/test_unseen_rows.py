"""Rows that the training data cannot speak for."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import hatmatrix as hm
from designs import survey

TABLE = survey(60)
LEVELS = ["east", "north", "south", "west"]  # no row is in the west
NEW = pd.DataFrame({"a": [0.5, -1, 2, 1], "g": LEVELS})
INTERVALS = [hm.Fit.confidence_interval, hm.Fit.prediction_interval]


def declared(table, first, columns=("a", "g")):
    """Declare every level, starting from the given one."""
    levels = np.roll(LEVELS, -LEVELS.index(first))
    return table.assign(g=pd.Categorical(table["g"], levels))[list(columns)]


def aliased_fit(X, **options):
    with pytest.warns(hm.AliasWarning):
        return hm.ols(X, TABLE["y"], **options)


def expected(train, new):
    """Fit each level seen, and give any other the average of their rows."""
    dummies = pd.get_dummies(train["g"], dtype=float)
    slope, *heights = np.linalg.lstsq(np.c_[train["a"], dummies], train["y"])[0]
    height = new["g"].map(dict(zip(dummies, heights, strict=True)))
    return slope * new["a"] + height.fillna(dummies.mean() @ heights)


def assert_only_the_last_is_unbounded(interval, fit, new, formula):
    got = interval(fit, new)[["lower", "upper"]].to_numpy()
    right = smf.ols(formula, TABLE).fit().get_prediction(new[:-1])
    is_one_response = interval is hm.Fit.prediction_interval
    assert_allclose(got[:-1], right.conf_int(obs=is_one_response), rtol=1e-9)
    assert got[-1].tolist() == [-np.inf, np.inf]
    assert_allclose(interval(fit, new)["fit"], fit.predict(new), rtol=1e-12)


@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("reference", LEVELS)
def test_an_empty_level_has_an_infinite_interval(reference, interval):
    fit = aliased_fit(declared(TABLE, reference))
    assert_only_the_last_is_unbounded(interval, fit, NEW, "y ~ a + g")


@pytest.mark.parametrize("columns", ["ag", "ga"])
@pytest.mark.parametrize("reference", LEVELS)
def test_an_empty_level_is_predicted_as_the_average(reference, columns):
    fit = aliased_fit(declared(TABLE, reference, columns))
    assert_allclose(fit.predict(NEW), expected(TABLE, NEW), rtol=1e-10)


@pytest.mark.parametrize("reference", LEVELS)
def test_the_warning_names_the_empty_level(reference):
    with pytest.warns(hm.AliasWarning, match="west"):
        hm.ols(declared(TABLE, reference), TABLE["y"])


def totals(unit):
    """Give training rows with a total, and new rows, the last one wrong."""
    new = pd.DataFrame({"a": [0.5, -300, 1], "x": [1, 700, 2]})
    train = TABLE[["a", "x"]].assign(total=unit * (TABLE["a"] + TABLE["x"]))
    return train, new.assign(total=unit * (new["a"] + new["x"] + [0, 0, 0.01]))


@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_row_that_breaks_an_alias_has_an_infinite_interval(unit, interval):
    train, new = totals(unit)
    fit = aliased_fit(train)
    assert_only_the_last_is_unbounded(interval, fit, new, "y ~ a + x")
    assert np.isfinite(interval(fit, train)).all(axis=None)


@pytest.mark.parametrize("interval", INTERVALS)
def test_a_constant_column_says_nothing_of_other_values(interval):
    fit = aliased_fit(TABLE[["a"]].assign(dose=0.1))
    new = pd.DataFrame({"a": [1, 2, 1], "dose": [0.1, 0.1, 0.2]})
    assert_only_the_last_is_unbounded(interval, fit, new, "y ~ a")


def test_a_broken_alias_is_predicted_alike_in_any_order_of_columns():
    train, new = totals(1)
    first, *others = (
        aliased_fit(train[list(order)]).predict(new)
        for order in permutations(train)
    )
    assert np.isfinite(first).all()
    assert_allclose(others, [first] * 5, rtol=1e-9)


@pytest.mark.parametrize("reference", LEVELS)
def test_cross_validation_with_a_rare_level_equals_a_plain_loop(reference):
    table, labels = TABLE.copy(), np.arange(60) % 5
    table.loc[[0, 5], "g"] = "west"  # both are in the first fold
    cv = hm.cross_validate(
        hm.ols, declared(table, reference), table["y"], labels
    )
    right = [
        np.mean((test["y"] - expected(table.drop(test.index), test)) ** 2)
        for _, test in table.groupby(labels)
    ]
    assert_allclose(cv.errors[:, 0], right, rtol=1e-10)


@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
def test_an_empty_level_is_the_average_when_no_term_stands_for_the_intercept():
    kind = pd.Categorical(["b", "b", "c", "c"] * 9, ["a", "b", "c", "d"])
    table = pd.DataFrame({"noise": ["p", "q"] * 18, "kind": kind})
    y = np.where(kind == "b", 5, 9) + np.repeat(np.linspace(-1, 1, 9), 4)
    fit = hm.stepwise(table, y, intercept=False)
    assert fit.names == ["kind[b]", "kind[c]", "kind[d]"]
    assert fit.predict({"kind": ["b", "c", "d"]}) == pytest.approx([5, 9, 7])
