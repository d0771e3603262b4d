"""Formulas, against the formula interface of statsmodels."""

import re
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import hatmatrix as hm
from designs import survey
from methods_list import METHODS, predictions

TABLE = survey()
NEW = pd.DataFrame(
    {"code": [40, 20], "g": ["south", "north"], "x": [1, 2.5], "a": [-1, 0.3]}
)
FULL = "np.log(y) ~ a * g + bs(x, df=4)"

close = partial(assert_allclose, rtol=1e-8, atol=1e-10)


def matrix(formula):
    """Give the columns and the response that statsmodels makes."""
    model = smf.ols(formula, TABLE)
    return model.exog[:, 1:], model.endog


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (FULL, None),
        ("y ~ a + x - 1", None),
        ("y ~ g + a - 1", None),
        ("y ~ g + a:g", None),
        ("y ~ C(code) * g", None),
        ("y ~ code + I(a**2) + np.sqrt(x)", None),
        ("y ~ center(x) * a", None),
        ("y ~ poly(x, 3)", "y ~ x + I(x**2) + I(x**3)"),
        ("y ~ . - w", "y ~ a + x + g + code"),
        ("np.log(y) ~ . - w", "np.log(y) ~ a + x + g + code"),
    ],
)
def test_fits_and_forecasts_equal_statsmodels(ours, theirs):
    fit, right = hm.ols(ours, TABLE), smf.ols(theirs or ours, TABLE).fit()
    close(fit.fitted, right.fittedvalues)
    close([fit.df_resid, fit.rss], [right.df_resid, right.ssr])
    # Two rows would give other knots, means and levels, if those were relearnt.
    close(fit.predict(NEW), right.predict(NEW))
    bounds = fit.prediction_interval(NEW)[["lower", "upper"]]
    close(bounds, right.get_prediction(NEW).conf_int(obs=True))


@pytest.mark.parametrize("formula", ["y ~ a * g", "y ~ g - 1", "y ~ C(code)"])
def test_coefficients_are_named_as_in_a_plain_table(formula):
    table, right = hm.ols(formula, TABLE).table(), smf.ols(formula, TABLE).fit()
    names = right.params.index.str.replace("[T.", "[")
    names = names.str.replace("Intercept", "intercept")
    assert sorted(table.index) == sorted(names)
    close(table.loc[names, ["coef", "se"]], np.c_[right.params, right.bse])


def test_a_dot_is_every_other_column():
    fit = hm.ols("y ~ .", TABLE)
    plain = hm.ols(TABLE.drop(columns="y"), TABLE["y"])
    pd.testing.assert_frame_equal(fit.table(), plain.table())


@pytest.mark.parametrize(
    "method", [method for method in METHODS if method is not hm.stepwise]
)
def test_every_method_takes_a_formula(method):
    X, y = matrix(FULL)
    got, right = method(FULL, TABLE), method(X, y)
    close(
        predictions(got, TABLE[:5])[:, :50], predictions(right, X[:5])[:, :50]
    )


def test_a_formula_can_drop_the_intercept_of_a_path():
    right = hm.ridge(TABLE[["a", "x"]], TABLE["y"], 5, intercept=False)
    close(hm.ridge("y ~ a + x - 1", TABLE, 5).table(), right.table())


@pytest.mark.parametrize("method", [hm.ols, hm.forward, hm.lasso, hm.pls])
def test_cross_validation_takes_a_formula(method):
    formula = "np.log(y) ~ a * g + I(x**2)"
    X, y = matrix(formula)
    cv = hm.cross_validate(method, formula, TABLE, 4)
    right = hm.cross_validate(method, X, y, 4)
    close(cv.errors, right.errors)
    close(cv.best.predict(TABLE), right.best.predict(X))


def test_weights_may_name_a_column():
    right = smf.wls(FULL, TABLE, weights=TABLE["w"]).fit()
    for weights in "w", TABLE["w"]:
        close(hm.ols(FULL, TABLE, weights=weights).fitted, right.fittedvalues)
    cv = partial(hm.cross_validate, hm.ols, FULL, TABLE)
    close(cv(weights="w").errors, cv(weights=TABLE["w"]).errors)
    with pytest.raises(ValueError, match="'size'"):
        hm.ols(FULL, TABLE, weights="size")


@pytest.mark.parametrize(
    "heading", ["floor area (m²)", "a + x", "1 / 0", "print('ran')", "class"]
)
def test_a_heading_is_data_and_never_code(heading, capsys):
    table = TABLE[["y", "a", "x"]].assign(**{heading: TABLE["w"]})
    right = smf.ols("y ~ a + x + w", TABLE).fit()
    for formula in "y ~ .", f"y ~ a + x + `{heading}`":
        fit = hm.ols(formula, table)
        assert fit.names == ["a", "x", heading]
        close(fit.predict(table), right.fittedvalues)
    assert capsys.readouterr().out == ""


def test_a_heading_cannot_close_its_own_backticks(capsys):
    table = TABLE[["y", "a"]].assign(**{"a` + print('ran') + `a": TABLE["w"]})
    right = smf.ols("y ~ a + w", TABLE).fit()
    close(hm.ols("y ~ .", table).predict(table), right.fittedvalues)
    assert capsys.readouterr().out == ""


def test_a_spline_carries_its_end_pieces_past_its_range():
    cubic, beyond = np.polynomial.Polynomial([1, 2, -3, 1]), np.array([-1, 4.0])
    fit = hm.ols("y ~ bs(x, df=5)", TABLE.assign(y=cubic(TABLE["x"])))
    close(fit.predict({"x": beyond}), cubic(beyond))


@pytest.mark.parametrize(
    ("new", "named"),
    [
        (NEW.assign(g=["south", "west"]), "west"),
        (NEW.assign(code=[40, 55]), "55"),
        (NEW.drop(columns="x"), "'x'"),
        (NEW.assign(a=[1, np.nan]), "'a'"),
        (NEW.assign(x=[1, np.nan]), "'x'"),
        (NEW.assign(g=["south", None]), "'g'"),
    ],
)
def test_rows_that_cannot_be_predicted_are_refused_by_name(new, named):
    fit = hm.ols(FULL + " + C(code)", TABLE)
    with pytest.raises(ValueError, match=re.escape(named)):
        fit.predict(new)


@pytest.mark.parametrize("name", ["y", "a", "x", "g"])
def test_a_gap_or_an_absent_column_is_refused_by_name(name):
    gappy = TABLE.assign(**{name: TABLE[name].where(TABLE.index != 3)})
    for table in gappy, TABLE.drop(columns=name):
        with pytest.raises(ValueError, match=f"'{name}'"):
            hm.ols(FULL, table)


def test_a_gap_in_an_unused_column_does_no_harm():
    assert hm.ols(FULL, TABLE.assign(w=np.nan)).n == len(TABLE)


def step(terms, table):
    """Search by BIC as R's step does, never parting a term from its margins."""

    def bic(chosen):
        return smf.ols("y ~ " + " + ".join(["1", *chosen]), table).fit().bic

    def is_hierarchical(chosen):
        return all(set(term.split(":")) <= chosen for term in chosen)

    chosen = set(terms)
    while True:
        moves = filter(is_hierarchical, (chosen ^ {term} for term in terms))
        if (best := min(chosen, *moves, key=bic)) == chosen:
            return chosen
        chosen = best


@pytest.mark.parametrize("seed", range(3))
def test_stepwise_moves_whole_terms_and_keeps_their_hierarchy(seed):
    table, rng = survey(seed=seed), np.random.default_rng(seed + 10)
    # Neither a nor g matters, except through one column of their interaction.
    signal = table["a"] * (table["g"] == "north") + np.sin(2 * table["x"])
    table["y"] = signal + 0.3 * rng.normal(size=len(table))
    terms = ["a", "g", "w", "C(code)", "bs(x, df=4)", "a:g", "a:w"]
    chosen = step(terms, table)
    assert {"a", "g", "a:g"} < chosen < set(terms)
    right = smf.ols("y ~ " + " + ".join(chosen), table).fit()
    fit = hm.stepwise("y ~ " + " + ".join(terms), table, "bic")
    assert len(fit.names) == right.df_model
    close(fit.predict(table[:5]), right.fittedvalues[:5])


def noisy(n, p=3):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, X[:, 0] + rng.normal(size=n), rng.uniform(0.2, 5, n)


def test_a_formula_knows_that_32_bit_columns_are_rounded():
    X, y, _ = noisy(60, 2)
    table = pd.DataFrame(X, columns=["a", "b"], dtype="float32")
    table = table.assign(total=table["a"] + table["b"], y=y)
    with pytest.warns(hm.AliasWarning, match="total"):
        hm.ols("y ~ a + b + total", table)


def people(n=90):
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.uniform(1, 5, (n, 2)).round(1), columns=["x", "z"])
    g, h = rng.choice([*"abc"], n), rng.choice([*"uv"], n)
    y = np.sin(table["x"]) + 2 * (g == "b") * (h == "v") + rng.normal(size=n)
    return table.assign(g=g, h=h, y=y)


@pytest.mark.parametrize("kind", ["int64", "int32", "float32", Decimal])
def test_numbers_are_multiplied_as_64_bit_floats(kind):
    table = people().assign(x=lambda t: (1e6 * t["x"]).round())
    x = table["x"].map(kind) if callable(kind) else table["x"].astype(kind)
    fit, plain = (
        hm.ols("y ~ x + I(x**3)", t) for t in (table.assign(x=x), table)
    )
    assert_allclose(fit.coef, plain.coef)
    assert_allclose(
        fit.predict({"x": [3_000_000]}), plain.predict({"x": [3e6]})
    )


@pytest.mark.parametrize(
    "names",
    [
        ("tax ($)", "tax (%)"),
        ("Sepal.Length", "Sepal"),
        ("area (m²)", "class"),
        ("Intercept", "1"),
        ("C", "np"),
        ("df", "bs"),
    ],
)
def test_any_headings_give_the_same_fit(names):
    table = people()[["x", "z", "y"]]
    odd = table.set_axis([*names, "y"], axis=1)
    text = "y ~ bs({}, df=4) + bs({}, df=4) + np.exp({})"
    a, b = (f"`{name}`" for name in names)
    fit = hm.ols(text.format(a, b, a), odd)
    assert_allclose(fit.predict(odd), hm.ols(text.format(*"xzx"), table).fitted)
    assert hm.ols("y ~ .", odd).names == [*names]


def test_a_dotted_heading_needs_no_backticks():
    table = people().rename(columns={"x": "a.b", "z": "a", "y": "y.1"})
    assert hm.ols("y.1 ~ np.log(a.b) + a", table).names == ["np.log(a.b)", "a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ I(x - x.mean())", "depends on the other rows"),
        ("y ~ x^2", "inside I"),
        ("y ~ x + x**2", "inside I"),
        ("y ~ x | g", "response ~ terms"),
        ("y ~ sqrt(x)", "np.sqrt"),
    ],
)
def test_a_formula_that_would_mislead_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        hm.ols(text, people())


def test_a_dot_leaves_out_the_weights_and_c_tidies_its_labels():
    table = people()
    assert "z" not in hm.ols("y ~ .", table, weights="z").names
    padded = table.assign(h=table["h"] + np.resize(["", " "], len(table)))
    assert hm.ols("y ~ C(h)", padded).names == ["C(h)[v]"]


@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ("y ~ g * h", "g == 'a' and h == 'v'"),
        ("y ~ g * x", "g == 'a'"),
        ("y ~ 0 + h + g", "g == 'a'"),
    ],
)
def test_an_empty_cell_is_predicted_alike_from_any_reference(text, gone):
    table, found = people(), []
    unseen = table.eval(gone).to_numpy()
    folds = np.where(unseen, 0, np.arange(len(table)) % 3)
    for order in "abc", "bca", "cab":
        table["g"] = pd.Categorical(table["g"].astype(str), [*order])
        fit, cv = (
            hm.ols(text, table[~unseen]),
            hm.cross_validate(hm.ols, text, table, folds),
        )
        assert np.isinf(fit.confidence_interval(table[unseen])["se"]).all()
        found.append([*fit.predict(table), *cv.mean])
        own = hm.cross_validate(lambda f, t: hm.ols(f, t), text, table, folds)
        assert_allclose(cv.errors, own.errors)
    assert_allclose(found[1:], [found[0]] * 2, atol=1e-10)


@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
def test_a_readers_own_function_copes_with_a_level_of_one_row():
    table = people()
    table.loc[0, "g"] = "rare"
    own = hm.cross_validate(lambda f, t: hm.ols(f, t), "y ~ g + x", table)
    assert_allclose(
        own.mean, hm.cross_validate(hm.ols, "y ~ g + x", table).mean
    )


@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
def test_stepwise_is_scored_on_an_empty_cell_as_it_would_predict_it():
    rng, text = np.random.default_rng(0), "y ~ z + g * h"
    table = pd.DataFrame({"g": [*"abc"] * 40, "h": [*"uuuvvv"] * 20})
    table["z"], noise = rng.normal(size=(2, 120))
    table["y"] = 9 * table.eval("g == 'b' and h == 'v'") + noise
    unseen = table.eval("g == 'c' and h == 'v'")
    folds = np.where(unseen, 0, np.arange(120) // 40)
    cv = hm.cross_validate(hm.stepwise, text, table, folds)
    own = hm.cross_validate(lambda f, t: hm.stepwise(f, t), text, table, folds)
    assert_allclose(cv.errors, own.errors)


def test_a_lone_number_is_a_column_and_a_columns_mean_is_refused():
    men = hm.datasets.prostate()
    own = hm.ols("lpsa ~ 0 + I(1) + lcavol", men)
    assert_allclose(own.table(), hm.ols("lpsa ~ lcavol", men).table())
    with pytest.raises(ValueError, match="depends on the other rows"):
        hm.ols("lpsa ~ lcavol + log(age.mean())", men)


@pytest.mark.parametrize("log", ["log", "np.log", "log10"])
def test_a_usual_formula_is_coded_only_once(log, monkeypatch):
    monkeypatch.setattr("hatmatrix.tables.formula._require_row_by_row", None)
    text = f"{log}(age) ~ C(svi) + I(2 * lcp) + {log}(lweight)"
    assert hm.ols(text, hm.datasets.prostate()).rank == 4


@pytest.mark.parametrize("ones", ["", " - 1"])
def test_bare_columns_are_coded_as_formulaic_would(ones):
    homes = hm.datasets.households().assign(visits=np.arange(801) % 17)
    terms = f"visits + age + income{ones}"
    bare = hm.ols(f"np.log(spend) ~ {terms}", homes)
    coded = hm.ols(
        f"np.log(spend) ~ {terms}".replace("visits", "I(visits)"), homes
    )
    assert bare.coding.terms == ["visits", "age", "income"]
    assert bare.names[1:] == coded.names[1:]
    assert_allclose(bare.table(), coded.table(), atol=1e-9)
    new = homes.iloc[:9, ::-1]
    assert_allclose(bare.predict(new), coded.predict(new))


@pytest.mark.parametrize("text", ["y ~ x + z", "y ~ x + np.log(z)"])
@pytest.mark.parametrize("name", ["y", "z"])
def test_a_gap_is_named_by_its_heading_and_row(text, name):
    table = pd.DataFrame(np.exp(np.eye(5, 3)), columns=["y", "x", "z"])
    table.loc[3, name] = np.nan
    with pytest.raises(ValueError, match=f"'{name}' is missing.* position 3"):
        hm.ols(text, table)


@pytest.mark.parametrize("text", ["y ~ z + x", "y ~ I(z) + x"])
def test_a_formula_never_reads_new_rows_by_position(text):
    table = pd.DataFrame({"x": [1, 2, 3, 5], "z": [0, 4, 1, 1], "y": range(4)})
    with pytest.raises(TypeError, match="columns have names"):
        hm.ols(text, table).predict(table[["x", "z"]].to_numpy())
