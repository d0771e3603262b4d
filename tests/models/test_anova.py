"""What a fit says about its terms, and a path about its components."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.linalg import det, norm
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from statsmodels.stats.anova import anova_lm

import hatmatrix as hm
from designs import planted, survey
from problems import correlated

TABLE = survey()
X, Y = TABLE[["g", "a", "x"]], TABLE["y"]
PLAIN = "y ~ g + a + x"  # statsmodels always puts categories first
CLUSTERS = np.random.default_rng(1).choice(list("abcdefghijk"), len(TABLE))

close = partial(assert_allclose, rtol=1e-8, atol=1e-11)


@pytest.fixture(params=["unweighted", "weighted"])
def both(request):
    """Fit a formula here and in statsmodels."""
    options = {"weights": TABLE["w"]} if request.param == "weighted" else {}
    return lambda formula: (
        hm.ols(formula, TABLE, **options),
        smf.wls(formula, TABLE, **options).fit(),
    )


def assert_same_anova(fit, peer, sequential):
    got = hm.anova(fit, sequential=sequential)
    right = anova_lm(peer, typ=1 if sequential else 2)
    right = right.rename(index={"Residual": "residual"})
    assert list(got.columns) == ["df", "ss", "F", "p"]
    assert got.index[-1] == "residual"
    assert sorted(got.index) == sorted(right.index)
    close(got.loc[right.index], right[["df", "sum_sq", "F", "PR(>F)"]])


@pytest.mark.parametrize("sequential", [False, True])
def test_anova_of_a_plain_table_equals_statsmodels(sequential):
    assert_same_anova(hm.ols(X, Y), smf.ols(PLAIN, TABLE).fit(), sequential)


@pytest.mark.parametrize(
    "formula",
    ["y ~ g * C(code)", "np.log(y) ~ a * g + bs(x, df=4)", "y ~ a * x * g"],
)
def test_anova_of_a_formula_equals_statsmodels(both, formula):
    assert_same_anova(*both(formula), sequential=False)


def test_sequential_anova_equals_a_chain_of_nested_fits(both):
    # The type 1 table of statsmodels ignores weights, so compare its fits.
    steps = ["a", "a + g", "a * g"]
    fits, peers = zip(*(both(f"y ~ {step}") for step in steps), strict=True)
    weights = peers[0].model.weights
    right = anova_lm(smf.wls("y ~ 1", TABLE, weights=weights).fit(), *peers)
    got = hm.anova(fits[-1], sequential=True)
    assert list(got.index) == ["a", "g", "a:g", "residual"]
    close(got[["df", "ss", "F"]][:-1], right[["df_diff", "ss_diff", "F"]][1:])


def test_an_aliased_column_adds_no_degree_of_freedom():
    levels = ["east", "north", "south", "west"]
    with pytest.warns(hm.AliasWarning):
        fit = hm.ols(X.assign(g=pd.Categorical(X["g"], levels)), Y)
    assert_same_anova(fit, smf.ols(PLAIN, TABLE).fit(), sequential=False)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_printed_fit_has_the_overall_f(intercept):
    fit = hm.ols(X[["a", "x"]], Y, intercept)
    right = smf.ols(f"y ~ a + x + {intercept:d}", TABLE).fit()
    found = re.search(r"F\((\d+), (\d+)\) = ([\d.]+)", repr(fit))
    assert found
    assert_allclose(
        [float(number) for number in found.groups()],
        [right.df_model, right.df_resid, right.fvalue],
        rtol=5e-3,  # three figures
    )


@pytest.mark.parametrize("formula", [PLAIN, "y ~ a + x - 1"])
def test_clustered_errors_equal_statsmodels(both, formula):
    fit, peer = both(formula)
    groups = {"groups": pd.factorize(CLUSTERS)[0]}
    right = peer.model.fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    assert right.df_resid_inference == len(set(CLUSTERS)) - 1
    columns = [right.params, right.bse, right.tvalues, right.pvalues]
    close(
        hm.robust_table(fit, 0.9, clusters=CLUSTERS),
        np.column_stack([*columns, right.conf_int(0.1)]),
    )


@pytest.mark.parametrize(
    "labels",
    [CLUSTERS[1:], ["a"] * len(Y), [None, *CLUSTERS[1:]]],
    ids=["too few", "only one", "missing"],
)
def test_bad_clusters_are_refused_by_name(labels):
    with pytest.raises(ValueError, match="clusters"):
        hm.robust_table(hm.ols(X, Y), clusters=labels)


@pytest.mark.parametrize("reference", range(3))
def test_a_term_has_one_inflation_whatever_its_reference(reference):
    C = np.corrcoef(smf.ols(PLAIN, TABLE).exog[:, 1:].T)
    right = {}
    for term, own in {"g": [0, 1], "a": [2], "x": [3]}.items():
        rest = np.delete(range(4), own)
        gvif = det(C[np.ix_(own, own)]) * det(C[np.ix_(rest, rest)]) / det(C)
        right[term] = gvif ** (1 / len(own))
    levels = np.roll(["east", "north", "south"], reference)
    fit = hm.ols(X.assign(g=pd.Categorical(X["g"], levels)), Y)
    assert hm.vif(fit).to_dict() == pytest.approx(right, rel=1e-10)


def test_inflation_can_be_had_for_each_column():
    fit = hm.ols(X, Y)
    C = np.corrcoef(smf.ols(PLAIN, TABLE).exog[:, 1:].T)
    factors = hm.vif(fit, by_term=False)
    assert list(factors.index) == fit.names
    close(factors, np.linalg.inv(C).diagonal())


def test_a_sparse_model_shows_and_needs_only_the_columns_it_uses():
    values, y = planted(50, 4, [3, 0, -2], 0.1)
    table = pd.DataFrame(values, columns=["dose", "height", "age", "pulse"])
    table["ward"] = ["east", "west"] * 25
    model = hm.lasso(table, y, 20)[0]
    assert np.flatnonzero(model.coef).tolist() == [0, 2]
    assert [name for name in table if name in repr(model)] == ["dose", "age"]
    right = model.intercept + values @ model.coef[:4]
    close(model.predict(table[["age", "dose"]]), right)
    close(model.predict(table.assign(pulse=np.nan, ward="new")), right)
    with pytest.raises(ValueError, match="'age'"):
        model.predict(table.drop(columns="age"))


@pytest.mark.parametrize("shape", [(50, 6), (15, 90)], ids=str)
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("method", [hm.pcr, hm.pls])
def test_components_equal_scikit_learn(method, standardize, shape):
    X, y = correlated(*shape)
    Z = (X - X.mean(axis=0)) / (X.std(axis=0) if standardize else 1)
    peer = PCA(4) if method is hm.pcr else PLSRegression(4, scale=False)
    scores = peer.fit(Z, y).transform(Z)
    scores, yc = scores / norm(scores, axis=0), y - y.mean()
    path, loadings = method(X, y, 4, standardize=standardize), Z.T @ scores
    assert list(path.loadings.index) == path.names
    assert list(path.loadings.columns) == [1, 2, 3, 4]
    got = path.loadings.to_numpy()
    signs = np.sign(np.sum(got * loadings, axis=0))
    close(got * signs, loadings / norm(loadings, axis=0))
    shares = {
        "X": np.cumsum([0, *norm(loadings, axis=0) ** 2]) / norm(Z) ** 2,
        "y": np.cumsum([0, *(yc @ scores) ** 2]) / norm(yc) ** 2,
    }
    assert list(path.explained.index) == [0, 1, 2, 3, 4]
    close(path.explained[["X", "y"]], pd.DataFrame(shares))


def test_f_tests_are_equal_when_their_values_are():
    large = hm.ols(PLAIN, TABLE)
    smalls = (hm.ols(f"y ~ {term}", TABLE) for term in "xxg")
    first, again, other = (hm.f_test(small, large) for small in smalls)
    assert first == again != other
    assert len({first, again, other}) == 2
