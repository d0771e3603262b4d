"""`prepare` accounts for every row, and refuses what it cannot trust."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
from hatmatrix.core.prepare import prepare

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "x": rng.normal(size=20),
        "code": [1, 2, 2, np.nan] * 5,
        "side": ["left", " right", "right ", ""] * 5,
        "y": rng.normal(size=20),
    }
)
DAYS = pd.date_range("2025-01-01", periods=20)


def test_every_row_has_one_fate_and_the_table_is_unchanged():
    table = TABLE.copy()
    table.loc[[0, 1], "x"] = np.nan
    table.loc[[1, 2], "y"] = np.nan
    table.loc[3] = np.nan
    before = table.copy()
    data = prepare(table, "y", categories=["code"])
    pd.testing.assert_frame_equal(table, before)
    assert data.fate[:5].tolist() == [
        *["left out: no number in 'x'"] * 2,
        *("to predict: no response", "left out: empty", "to fit"),
    ]
    assert data.X.index.tolist() == data.y.index.tolist() == [*range(4, 20)]
    assert data.X_new.index.tolist() == [2]


def test_the_commonest_level_comes_first_and_a_blank_is_a_level():
    X = prepare(TABLE, "y", categories=["code"]).X
    assert X["code"].cat.categories.tolist() == ["2", "(missing)", "1"]
    assert X["side"].cat.categories.tolist() == ["right", "(missing)", "left"]


def test_headings_become_text():
    data = prepare(TABLE.set_axis([2020, 2021, " a  b ", 7], axis=1), 7)
    assert [*data.X, data.y.name] == ["2020", "2021", "a b", "7"]


@pytest.mark.parametrize("name", ["prostate", "diabetes", "longley", "stores"])
def test_the_books_tables_pass_unchanged(name):
    table = getattr(hm.datasets, name)()
    data = prepare(table, table.columns[0])
    assert np.array_equal(data.X, table.iloc[:, 1:].astype(float))


@pytest.mark.parametrize(
    "values", [[1.125, 2.5, 3, 4], [97.125, 100, 55.5, 3], [0.125, 250, 1, 2]]
)
def test_real_decimals_are_not_taken_for_thousands(values):
    assert (
        prepare(TABLE.assign(x=values * 5), "y", ["x"]).X["x"][0] == values[0]
    )


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {"ignore": ["X"]}, "ignore names 'X'"),
        (TABLE, {"categories": "code"}, r"a list, such as \['code'\]"),
        (TABLE, {"predictors": ["y"]}, "No column is left"),
        (TABLE[:14], {}, "At least 12.*3 left out: no number in 'code'"),
        (TABLE.assign(y=1), {}, "'y' never varies"),
        (TABLE.assign(x=[np.inf, 1] * 10), {}, "'x' is infinite in row 0"),
        (TABLE.assign(x=DAYS), {"predictors": ["x"]}, "'x' holds dates"),
        (TABLE.assign(x=np.nan), {"predictors": ["x"]}, "'x' has no values"),
        (TABLE.assign(y=np.nan), {}, "'y' has no values"),
        (TABLE.assign(y=TABLE["side"]), {}, "'y' must hold numbers"),
        (TABLE.assign(y=[*range(19), 171]), {}, "row 19, 'y' is a total"),
        (TABLE.assign(x=["a", "A"] * 10), {}, "letter case.*categories"),
        (TABLE.assign(x=["1.510", "2.345"] * 10), {}, "'x'.*decimal="),
        (TABLE.assign(**{"x ": 1}), {}, "more than one column named 'x'"),
        (TABLE.assign(y=[*"1" * 19, "Total"]), {}, "'y' has 'Total'"),
    ],
)
def test_a_refusal_names_its_cause(table, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        prepare(table, "y", **options)


def test_spaces_inside_a_category_are_all_alike():
    towns = ["St Gallen", "St\xa0Gallen", "St  Gallen", "Bern"] * 5
    assert hm.ols({"town": towns}, TABLE["y"]).names == ["town[St Gallen]"]


def test_all_problems_come_in_one_message():
    table = TABLE.assign(x=[np.inf, 1] * 10, side=["a", "A"] * 10, y=1)
    with pytest.raises(ValueError, match="(?s)'z'.*'y'.*'x'.*'side'"):
        prepare(table, "y", ignore=["z"])


def test_what_cannot_predict_is_set_aside_by_name():
    names = [f"flat {i}" for i in range(20)]
    extra = {"Id": range(20), "name": names, "day": DAYS, "let": "01/02/2025"}
    table = TABLE.assign(**extra, blank=np.nan, one=1, again=TABLE["y"])
    data = prepare(table, "y")
    assert list(data.X) == ["x", "code", "side"]
    assert data.aside == {
        "Id": "an identifier",
        "name": "too many labels",
        "day": "dates or times",
        "let": "dates or times",
        "blank": "no values",
        "one": "never varies",
        "again": "a copy of the response",
    }
    assert "Set aside 'Id': an identifier" in repr(data)
    assert data.table["let"][0] == "01/02/2025"
    asked = prepare(table, "y", ["Id", "one", "name"], categories=["name"])
    assert (list(asked.X), asked.aside) == (["Id", "one", "name"], {})


def test_a_measurement_or_a_declared_category_is_no_identifier():
    shops = pd.Categorical(np.arange(600) % 150)
    table = {"paid": range(600), "shop": shops, "y": rng.normal(size=600)}
    assert prepare(table, "y").aside == {}


@pytest.mark.parametrize(
    ("labels", "rows", "is_kept"),
    [
        (100, 2, True),
        (101, 9, False),
        (230, 10, True),
        (1000, 10, True),
        (1001, 20, False),
    ],
)
def test_labels_that_recur_often_are_no_identifier(labels, rows, is_kept):
    towns = [f"town {j}" for j in range(labels)] * rows
    y = np.arange(len(towns)) / 7
    data = prepare({"town": towns, "x": np.sin(y), "y": y}, "y")
    assert data.aside == ({} if is_kept else {"town": "too many labels"})


@pytest.mark.parametrize("index", [range(40, 0, -2), [0, 1] * 10, DAYS])
def test_rows_keep_their_labels(index):
    table = TABLE.assign(y=TABLE["y"].mask(TABLE.index < 2)).set_axis(index)
    data = prepare(table, "y", fill=True)
    assert data.X.index.equals(table.index[2:])
    assert "18 to fit" in repr(data)
    forecast = data.forecast(hm.ols(data.X[["x"]], data.y))
    assert forecast["prediction"].dropna().index.equals(table.index[:2])


def test_bands_are_categories_and_a_declared_reference_is_kept():
    side = pd.Categorical(["b", "b", "a", None] * 5, ["unused", "a", "b"])
    table = TABLE.assign(age=["25-29", "30-34"] * 10, side=side)
    X = prepare(table, "y", ["age", "side"]).X
    assert X["age"].cat.categories.tolist() == ["25-29", "30-34"]
    assert X["side"].cat.categories.tolist() == ["a", "b", "(missing)"]


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_a_blank_truth_value_is_a_level(dtype):
    lift = pd.Series([True, True, False, None] * 5, dtype=dtype)
    X = prepare(TABLE.assign(lift=lift), "y", ["lift"]).X
    assert X["lift"].tolist() == ["True", "True", "False", "(missing)"] * 5


def test_gaps_are_filled_from_the_rows_to_fit_alone():
    table = TABLE[["x", "y"]].assign(a=[np.nan, *range(1, 16), *[99] * 4])
    table.loc[16:, "y"] = np.nan
    data = prepare(table, "y", fill=True)
    assert list(data.X) == ["x", "a", "a (missing)"]
    assert data.X.loc[0, ["a", "a (missing)"]].tolist() == [8, 1]
    new = data.recode({"a": ["n/a", "1000", "many"], "x": [1, np.nan, 1]})
    expected = [[1, 8, 1], [table["x"][:16].median(), 1000, 0], [1, np.nan, 0]]
    assert_allclose(new, expected)


def test_every_new_row_has_a_prediction_or_a_reason():
    table = pd.DataFrame({"x": range(20), "zone": [1, 2] * 10})
    table["y"] = 2 * table["x"] + 10 * table["zone"]
    data = prepare(table, "y", categories=["zone"])
    fit = hm.ols(data.X, data.y)
    new = {
        "flat": ["001", "002", "003", "004", "005", "006"],
        "zone": [2.0, 1, 3, np.nan, 1, 1],
        "x": ["1", "2,5", "3", "4", "", "inf"],
        "reason": "moving",
    }
    forecast = data.forecast(fit, new)
    assert list(forecast) == ["flat", "reason_", "prediction", "reason"]
    assert forecast["flat"].tolist() == new["flat"]
    assert_allclose(forecast["prediction"], [22, 15, *[np.nan] * 4])
    assert forecast["reason"].tolist() == [
        *("", "", "no row to fit has 'zone' = 3"),
        "no row to fit has 'zone' = (missing)",
        *["no number in 'x'"] * 2,
    ]
    assert_allclose(fit.predict(data.recode(new).dropna()), [22, 15])
    assert data.forecast(fit).empty
    with pytest.raises(ValueError, match="Pass one model"):
        data.forecast(hm.ridge(data.X, data.y), new)
    with pytest.raises(ValueError, match="names 'zone', but the headings"):
        data.recode({"x": [1]})


def test_a_category_without_a_response_is_not_guessed():
    table = TABLE[["x", "side", "y"]].copy()
    table.loc[19, ["side", "y"]] = "up", np.nan
    data = prepare(table, "y")
    assert data.X_new.empty
    assert data.fate[19] == "left out: no row to fit has 'side' = up"


def weighed():
    x = np.arange(1.0, 31)
    return pd.DataFrame({"mass": [f"{v} kg" for v in x], "y": 2 * np.log(x)})


def test_new_rows_must_keep_their_units():
    data = hm.prepare(weighed(), "y")
    assert data.recode({"mass": ["2 kg"]})["mass"].tolist() == [2]
    with pytest.raises(ValueError, match="'mass' was in kg, not g"):
        data.recode({"mass": ["2000 g"]})


def test_a_row_that_the_model_refuses_gets_its_own_reason():
    data = hm.prepare(weighed(), "y")
    fit = hm.ols("y ~ np.log(mass)", data.table)
    out = data.forecast(fit, {"mass": [1, 0, np.e]})
    assert out["prediction"].round(9).fillna(-1).tolist() == [0, -1, 2]
    assert out["reason"][1] == "'np.log(mass)' is missing or infinite"


@pytest.mark.parametrize(
    "levels",
    [
        ("Market 10", "Market 11"),
        ("1a", "2a"),
        ("4wd", "fwd"),
    ],
)
def test_labels_with_digits_stay_categories(levels):
    table = weighed().assign(g=levels * 15)
    assert {*hm.prepare(table, "y").X["g"]} == {*levels}
    assert len(hm.ols("y ~ g", table).names) == 1


def test_a_few_values_with_one_unit_are_settled_as_numbers():
    table = weighed().assign(g=["36 months", "60 months"] * 15)
    assert {*hm.prepare(table, "y").X["g"]} == {36, 60}
    assert hm.ols("y ~ g", table).names == ["g[60 months]"]
