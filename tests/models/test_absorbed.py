"""A category of many levels gives what its dense dummies would."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy.sparse import issparse

import hatmatrix as hm
from hatmatrix import show
from hatmatrix.models.absorbed import Absorbed
from hatmatrix.tables import coding, formula
from methods_list import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
N, LEVELS = 6000, 220


def panel(levels=LEVELS, n=N, seed=0):
    """Firms of very unequal sizes, of which the last few have one row."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, levels - 4)
    drawn = rng.choice(levels - 5, n - levels, p=shares / shares.sum())
    firm = rng.permutation(np.append(drawn, np.arange(levels)))
    effect = rng.normal(0, 2, levels)[firm]
    table = pd.DataFrame(
        {
            "wage": np.exp(10 + effect / 9 + rng.normal(0, 0.5, n)),
            "firm": pd.Categorical([f"f{i:04}" for i in firm]),
            "stamp": 1.7e9 + rng.uniform(0, 3e5, n),
            "shift": rng.choice(["day", "late", "night"], n),
        }
    )
    signal = effect + table["wage"] / 1e4 + (table["shift"] == "late")
    return table.assign(y=5e3 + signal + rng.standard_t(5, n))


def with_levels(table, before=(), after=()):
    levels = [*before, *table["firm"].cat.categories, *after]
    return table.assign(firm=table["firm"].cat.set_categories(levels))


TABLE = panel()
WEIGHTS = np.random.default_rng(1).lognormal(0, 1, N)
NO_FIRM_7 = WEIGHTS * (TABLE["firm"] != "f0007")
NO_FIRM_0 = WEIGHTS * (TABLE["firm"] != "f0000")
CASES = {
    "plain": ("y ~ .", TABLE, {}),
    "alone": ("y ~ firm", TABLE, {}),
    "weights": ("y ~ .", TABLE, {"weights": WEIGHTS}),
    "a firm of no weight": ("y ~ .", TABLE, {"weights": NO_FIRM_7}),
    "a reference of no weight": ("y ~ .", TABLE, {"weights": NO_FIRM_0}),
    "no intercept": ("y ~ firm + wage + shift - 1", TABLE, {}),
    "another in its place": ("y ~ shift + firm + wage - 1", TABLE, {}),
    "an empty level": ("y ~ .", with_levels(TABLE, after=["z"]), {}),
    "an empty reference": ("y ~ .", with_levels(TABLE, ["a"], ["z"]), {}),
    "transforms": ("y ~ np.log(wage) * shift + C(firm)", TABLE, {}),
    "a spline": ("y ~ bs(wage, df=4) + firm + poly(stamp, 2)", TABLE, {}),
    "a copy": ("y ~ firm + wage + I(wage / 12)", TABLE, {}),
    "a firm's own": (
        "y ~ firm + wage + size",
        TABLE.assign(size=np.sqrt(TABLE["firm"].cat.codes + 0.1)),
        {},
    ),
    "nested": (
        "y ~ firm + wage + town",
        TABLE.assign(town=(TABLE["firm"].cat.codes % 7).astype("category")),
        {},
    ),
}


def densely(job):
    with pytest.MonkeyPatch.context() as patch:
        for module in coding, formula:
            patch.setattr(module, "SPARSE", np.inf)
        return job()


@pytest.fixture(scope="module", params=CASES)
def fits(request):
    text, table, options = CASES[request.param]
    fit = hm.ols(text, table, **options)
    dense = densely(lambda: hm.ols(text, table, **options))
    assert isinstance(fit.solution, Absorbed)
    assert not issparse(dense.data.X)
    return fit, dense, table


def assert_same(ours, theirs):
    check = assert_series_equal if ours.ndim == 1 else assert_frame_equal
    check(ours, theirs, rtol=1e-6, atol=1e-9)


def test_the_fit(fits):
    fit, dense, _ = fits
    for name in "n", "rank", "df_resid", "aliased", "names", "is_exact":
        assert getattr(fit, name) == getattr(dense, name)
    for name in "rss", "r2", "adj_r2", "sigma", "fitted":
        assert_allclose(getattr(fit, name), getattr(dense, name), 1e-9)
    assert_allclose(fit.residuals, dense.residuals, atol=1e-8)
    assert_same(fit.table(), dense.table())
    unit = np.outer(*[np.sqrt(dense.cov.diagonal())] * 2)
    assert_allclose(fit.cov / unit, dense.cov / unit, atol=1e-8)
    assert repr(fit).splitlines()[:2] == repr(dense).splitlines()[:2]


@pytest.mark.parametrize("rows", [slice(1), slice(300), slice(None)])
def test_new_rows(fits, rows):
    fit, dense, table = fits
    new = table[rows].assign(firm=np.roll(table["firm"], 1)[rows])
    new.iloc[0, 1] = table["firm"].cat.categories[0]
    assert_allclose(fit.predict(new), dense.predict(new), 1e-9)
    assert_same(fit.confidence_interval(new), dense.confidence_interval(new))
    ours, theirs = (f.prediction_interval(new, weights=2) for f in fits[:2])
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "measure", [hm.leverage, hm.studentized_residuals, hm.cooks_distance]
)
def test_what_each_row_does(fits, measure):
    assert_allclose(measure(fits[0]), measure(fits[1]), 1e-6, 1e-9)


@pytest.mark.parametrize(
    "report",
    [
        hm.anova,
        lambda fit: hm.anova(fit, sequential=True),
        hm.vif,
        hm.criteria,
        hm.robust_table,
        lambda fit: hm.robust_table(fit, clusters=TABLE["firm"]),
        lambda fit: hm.robust_table(fit, clusters=np.arange(N) % 40),
    ],
)
def test_tables(fits, report):
    assert_same(report(fits[0]), report(fits[1]))


def test_statsmodels_agrees():
    text = "y ~ firm + shift + np.log(wage)"
    theirs = smf.wls(text, TABLE, weights=WEIGHTS).fit()
    ours = hm.ols(text, TABLE, weights=WEIGHTS).table()
    assert_allclose(ours["coef"], theirs.params, 1e-7)
    assert_allclose(ours["se"], theirs.bse, 1e-7)


@pytest.mark.parametrize("less", ["y ~ wage + shift", "y ~ firm + wage"])
def test_nested_models(less):
    def test():
        return hm.f_test(hm.ols(less, TABLE), hm.ols("y ~ .", TABLE))

    assert test().df == densely(test).df
    assert_allclose(test().statistic, densely(test).statistic, 1e-8)


def test_a_column_that_the_levels_span_is_the_one_left_out():
    table = CASES["a firm's own"][1]
    with pytest.warns(hm.AliasWarning, match="Left out 'size'"):
        fit = hm.ols("y ~ size + wage + firm", table)
    assert_allclose(fit.fitted, hm.ols("y ~ wage + firm", table).fitted)


@pytest.mark.parametrize("case", ["an empty level", "an empty reference"])
def test_empty_levels_are_predicted_with_no_dense_factor(case, monkeypatch):
    text, table, _ = CASES[case]
    new = table.assign(firm=table["firm"].mask(table.index % 97 == 0, "z"))
    dense = densely(lambda: hm.ols(text, table).confidence_interval(new))
    monkeypatch.delattr(Absorbed, "problem")
    assert_same(found := hm.ols(text, table).confidence_interval(new), dense)
    assert_allclose(np.isinf(found["se"]), new["firm"] == "z")


@pytest.mark.parametrize("case", ["a copy", "a firm's own", "nested"])
def test_rows_that_obey_an_alias_need_no_dense_factor(case, monkeypatch):
    text, table, _ = CASES[case]
    monkeypatch.delattr(Absorbed, "problem")
    fit = hm.ols(text, table)
    assert_allclose(fit.predict(table), fit.fitted)
    assert np.isfinite(fit.confidence_interval(table)["se"]).all()


def test_anova_does_not_go_back_to_the_rows(monkeypatch):
    fit = hm.ols("y ~ .", TABLE)
    monkeypatch.delattr(type(fit.data), "stack")
    assert hm.anova(fit)["df"].tolist()[:4] == [1, LEVELS - 1, 1, 2]


def test_a_huge_offset_does_not_blur_the_firms_of_one_row():
    table = TABLE.assign(stamp=1.7e12 + (TABLE["stamp"] - 1.7e9) / 3e4)
    se = hm.robust_table(hm.ols("y ~ .", table))["se"]
    assert se.isna().sum() == (TABLE["firm"].value_counts() == 1).sum()


def test_scaled_dummies_are_not_taken_for_plain_ones():
    twice, once = (hm.ols(f"y ~ {t} + wage", TABLE) for t in ["firm:2", "firm"])
    assert_allclose(twice.fitted, once.fitted)


def test_labels_that_recur_often_need_no_declaring():
    names = TABLE["firm"].cat.codes.map("firm {}".format)
    fit = hm.ols("y ~ wage + firm", TABLE.assign(firm=names))
    assert_allclose(fit.fitted, hm.ols("y ~ wage + firm", TABLE).fitted)


def test_an_exact_fit_is_known_as_one():
    y = TABLE["firm"].cat.codes / 7 + TABLE["wage"] / 3
    assert hm.ols(TABLE[["wage", "firm"]], y).is_exact


def test_the_diagnostic_plots_are_drawn():
    ours = show.diagnostics(hm.ols("y ~ .", TABLE))
    theirs = densely(lambda: show.diagnostics(hm.ols("y ~ .", TABLE)))
    for a, b in zip(ours.axes, theirs.axes, strict=True):
        assert_allclose(a.dataLim.bounds, b.dataLim.bounds, 1e-6, 1e-9)


@pytest.mark.parametrize("text", ["y ~ .", "y ~ np.log(wage) + firm"])
@pytest.mark.parametrize("gap", ["wage", "firm"])
def test_a_gap_is_named(text, gap):
    table = TABLE.assign(**{gap: TABLE[gap].mask(TABLE.index == 17)})
    with pytest.raises(ValueError, match=f"'{gap}' is missing.* position 17"):
        hm.ols(text, table)


@pytest.mark.parametrize(
    "term", ["I(1)", "np.log(2):wage", "I(wage.mean())", "I([1, 2])"]
)
def test_a_term_that_is_no_column_is_refused(term):
    with pytest.raises(ValueError, match="must be a column"):
        hm.ols(f"y ~ firm + {term}", TABLE)


def test_a_term_that_depends_on_other_rows_is_refused():
    with pytest.raises(ValueError, match="depends on the other rows"):
        hm.ols("y ~ firm + I(wage - wage.mean())", TABLE)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_sparse_dummies(method, monkeypatch):
    table = panel(12, 300)

    def job():
        cv = hm.cross_validate(method, "y ~ .", table, 3, weights=WEIGHTS[:300])
        return cv.mean, method("y ~ .", table).predict(table)

    dense = job()
    monkeypatch.setattr(coding, "SPARSE", 0)
    for ours, theirs in zip(job(), dense, strict=True):
        assert_allclose(ours, theirs, 1e-7)


@pytest.mark.parametrize(
    "job",
    [
        lambda t: hm.ridge_scores("y ~ .", t, [0, 1, 30]),
        lambda t: hm.ridge_scores("y ~ .", t[:14], [1, 30]),
        lambda t: hm.gaussian_posterior("y ~ .", t, 3).table(),
        lambda t: hm.project(t[["firm", "wage"]], t["y"]),
        lambda t: hm.ols("y ~ firm * wage", t).predict(t),
        lambda t: hm.cross_validate(hm.ols, "y ~ firm * shift", t).mean,
        lambda t: hm.leverage(hm.ols("y ~ .", t)),
        lambda t: hm.robust_table(hm.ols("y ~ .", t), clusters=t["shift"]),
    ],
)
def test_other_jobs_take_sparse_dummies(job, monkeypatch):
    dense = job(table := panel(12, 300))
    for module in coding, formula:
        monkeypatch.setattr(module, "SPARSE", 0)
    assert_allclose(job(table), dense, 1e-6, 1e-9)
