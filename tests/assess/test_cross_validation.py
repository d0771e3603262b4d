from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GroupKFold, KFold

import hatmatrix as hm
from methods_list import METHODS
from problems import HARD, correlated

each_method = pytest.mark.parametrize("method", METHODS)


def plain_loop(method, X, y, labels, grid, **options):
    """Give each row's squared error under each model, the slow way."""
    errors = np.empty((len(y), len(grid)))
    for label in set(labels):
        test = labels == label
        fit = method(X[~test], y[~test], **options)
        guesses = fit.predict(X[test]).reshape(test.sum(), -1)
        columns = np.minimum(np.arange(len(grid)), guesses.shape[1] - 1)
        if method is hm.pcr and X.shape[1] < sum(~test):
            # Past the middle, leave out as many components as the whole does.
            m = guesses.shape[1]
            columns = [
                j if j <= m // 2 else max(m // 2, m - (len(grid) - j))
                for j in range(len(grid))
            ]
        errors[test] = (y[test, None] - guesses[:, columns]) ** 2
    return errors


def assert_equals_plain_loop(method, X, y, folds, **options):
    cv = hm.cross_validate(method, X, y, folds, **options)
    if cv.path.parameter == "lambda":
        options["lambdas"] = cv.grid
    if method is hm.elastic_net:
        options["l1_ratio"] = cv.path.l1_ratio
    errors = plain_loop(method, X, y, cv.folds, cv.grid, **options)
    by_fold = pd.DataFrame(errors).groupby(cv.folds).mean()
    assert_allclose(cv.mean, errors.mean(axis=0), rtol=1e-8)
    assert_allclose(cv.errors, by_fold, rtol=1e-7, atol=1e-12)
    squares = (by_fold.iloc[cv.folds] - errors.mean(axis=0)) ** 2
    se = np.sqrt(squares.mean() / (len(by_fold) - 1))
    assert_allclose(cv.se, se, rtol=1e-7)


@each_method
@pytest.mark.parametrize("intercept", [True, False])
def test_equals_a_plain_loop(method, intercept):
    X, y = correlated(83, 7)
    assert_equals_plain_loop(method, X, y, 5, intercept=intercept)


@pytest.mark.parametrize(
    "method", [hm.ridge, hm.lasso, hm.elastic_net, hm.pcr, hm.pls, hm.forward]
)
def test_equals_a_plain_loop_when_wide(method):
    X, y = HARD["wide"]
    # The last step of forward is a tie: any column would fit exactly.
    X = X[:, :18] if method is hm.forward else X
    assert_equals_plain_loop(method, X, y, 7)


@pytest.mark.parametrize("method", [hm.ridge, hm.pcr, hm.pls])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("flaw", [None, "repeated row", "outlier"])
def test_equals_a_plain_loop_when_very_wide(
    method, intercept, standardize, flaw
):
    X, y = correlated(24, 300)
    if flaw == "repeated row":
        X[5] = X[2]
    elif flaw == "outlier":
        X[:, 9] = 1e5 * (np.arange(24) == 3)
    options = {"intercept": intercept, "standardize": standardize}
    assert_equals_plain_loop(method, X, y, 4, **options)


@pytest.mark.parametrize("method", [hm.ridge, hm.lasso, hm.pcr, hm.forward])
@pytest.mark.parametrize("rest", [0, 1e-6, 1])
@pytest.mark.parametrize("n", [200, 900])
def test_one_fold_may_hold_nearly_all_of_a_column(method, rest, n):
    X, y = correlated(n, 35)
    folds = np.arange(n) % 4
    # Its inner products in one training set are then a small difference.
    X[folds != 2, 0] *= rest
    X[folds == 2, 0] -= X[folds == 2, 0].mean()
    assert_equals_plain_loop(method, X, y, folds)


@each_method
@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
def test_a_column_may_be_constant_in_one_training_set(method):
    X, y = correlated(40, 4)
    X[:, 2] = 0.1 + 0.7 * (np.arange(40) == 3)
    assert_equals_plain_loop(method, X, y, 4)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", HARD)
def test_the_ridge_shortcut_equals_refitting(name, intercept):
    X, y = HARD[name]
    options = {"standardize": False, "intercept": intercept}
    X = np.c_[X, np.arange(len(y)) == 2]  # a row with leverage 1
    lambdas = [3, 0, 1e-9, 100]
    assert_equals_plain_loop(hm.ridge, X, y, len(y), lambdas=lambdas, **options)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", HARD)
def test_ridge_scores_equal_refitting_on_scaled_columns(name, intercept):
    X, y = HARD[name]
    X = np.c_[X, np.arange(len(y)) == 2]  # a row with leverage 1
    scale = hm.ridge(X, y, 1, intercept=intercept).training.scale()
    options = {"lambdas": [30, 0.1, 1e-6], "intercept": intercept}
    rows, grid = np.arange(len(y)), options["lambdas"]
    errors = plain_loop(
        hm.ridge, X / scale, y, rows, grid, standardize=False, **options
    )
    scores = hm.ridge_scores(X, y, **options)
    assert_allclose(scores["loo"], errors.mean(axis=0), rtol=1e-6)


def test_ridge_scores_keep_the_scale_of_all_the_rows():
    X, y = HARD["tall"]
    Z, lambdas = X / X.std(axis=0), [20, 0, 1]
    scores = hm.ridge_scores(X, y, lambdas)
    options = {"lambdas": lambdas, "standardize": False}
    errors = plain_loop(hm.ridge, Z, y, np.arange(80), lambdas, **options)
    assert_allclose(scores["loo"], errors.mean(axis=0))
    Z = Z - Z.mean(axis=0)
    S = 1 / 80 + Z @ np.linalg.solve(Z.T @ Z + 20 * np.eye(12), Z.T)
    gcv = np.mean((y - S @ y) ** 2) / (1 - np.trace(S) / 80) ** 2
    assert scores["gcv"][20] == pytest.approx(gcv)


@pytest.mark.parametrize("method", [hm.lasso, hm.forward, hm.ols])
def test_a_readers_own_function_gets_the_same_answer(method):
    X, y = HARD["tall"]

    def own(X, y, lambdas=None):
        return method(X, y) if lambdas is None else method(X, y, lambdas)

    expected = hm.cross_validate(method, X, y).mean
    for data in (X, y), (pd.DataFrame(X), pd.Series(y)):
        assert_allclose(hm.cross_validate(own, *data).mean, expected)


def test_a_function_that_hides_its_penalties_is_refused():
    with pytest.raises(ValueError, match="argument called lambdas"):
        hm.cross_validate(lambda X, y: hm.lasso(X, y), *HARD["tall"])


def test_options_reach_the_method():
    X, y = HARD["tall"]
    cv = hm.cross_validate(partial(hm.ridge, standardize=False), X, y, df=[4])
    assert_allclose(
        cv.path.coefs, hm.ridge(X, y, df=4, standardize=False).coefs
    )
    with pytest.raises(TypeError, match="alpha"):
        hm.cross_validate(hm.ridge, X, y, alpha=1)


def test_one_se_is_the_simplest_model_whatever_the_order():
    X, y = HARD["tall"]
    grid = np.random.default_rng(0).permutation(np.geomspace(0.01, 100, 40))
    cv = hm.cross_validate(hm.lasso, X, y, lambdas=grid)
    best = cv.mean.argmin()
    chosen = grid[cv.mean <= cv.mean[best] + cv.se[best]].max()
    assert chosen > grid[best]
    assert_allclose(cv.best.coef, hm.lasso(X, y, grid[best]).coefs[0])
    assert_allclose(cv.one_se.coef, hm.lasso(X, y, chosen).coefs[0])
    sizes = hm.cross_validate(hm.forward, X, y)
    limit = (sizes.mean + sizes.se)[sizes.mean.argmin()]
    assert sizes.one_se_index == np.flatnonzero(sizes.mean <= limit)[0]


def test_equal_folds_have_the_usual_standard_error():
    cv = hm.cross_validate(hm.lasso, *HARD["tall"])
    assert_allclose(cv.se, pd.DataFrame(cv.errors).sem())


def test_folds_are_seeded_shuffled_and_even():
    labels = hm.fold_labels(103, 10, seed=1)
    assert set(np.bincount(labels)) == {10, 11}
    assert (labels == hm.fold_labels(103, 10, seed=1)).all()
    assert (labels != hm.fold_labels(103, 10, seed=2)).any()


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (81, "only 80 row"),
        (1, "at least 2"),
        (2.5, "whole number"),
        ([0, 1], "each of the 80 rows"),
        (["a"] * 80, "only one label"),
        ([None, 0, 1, 1] * 20, "missing"),
        (pd.Series([0, 1] * 40, range(80, 0, -1)), "X and folds disagree"),
    ],
)
def test_bad_folds_are_named(folds, message):
    X, y = HARD["tall"]
    with pytest.raises((TypeError, ValueError), match=message):
        hm.cross_validate(hm.ols, pd.DataFrame(X), y, folds)


def test_the_method_must_be_a_function_that_fits():
    X, y = HARD["tall"]
    with pytest.raises(TypeError, match="no brackets"):
        hm.cross_validate(hm.lasso(X, y), X, y)
    with pytest.raises(TypeError, match="path or model"):
        hm.cross_validate(lambda X, y: y.mean(), X, y)


def noisy(n, p=3):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, X[:, 0] + rng.normal(size=n), rng.uniform(0.2, 5, n)


@pytest.mark.parametrize(("n", "p", "folds"), [(300, 3, 300), (900, 45, 10)])
def test_folds_that_share_a_merged_factor_equal_a_plain_loop(n, p, folds):
    X, y, _ = noisy(n, p)
    cv = hm.cross_validate(hm.ols, X, y, folds)
    A, expected = np.column_stack([np.ones(n), X]), []
    for k in range(folds):
        out = cv.folds == k
        coef = np.linalg.lstsq(A[~out], y[~out])[0]
        expected.append(np.mean((y[out] - A[out] @ coef) ** 2))
    assert_allclose(cv.errors[:, 0], expected, atol=1e-10)


def test_repeating_the_folds_does_not_shrink_the_standard_error():
    X, y = HARD["tall"]
    pairs = [list(pair) for pair in KFold(5).split(X)]
    once, again = (hm.cross_validate(hm.ols, X, y, pairs * k) for k in (1, 4))
    assert_allclose([again.mean, again.se], [once.mean, once.se])
    with pytest.raises(ValueError, match="make folds their labels"):
        hm.cross_validate(hm.ols, X, y, GroupKFold(3))


@pytest.mark.parametrize("noise", [1e-4, 0])
def test_a_growing_grid_ends_on_a_tall_smooth_basis(noise):
    rng = np.random.default_rng(0)
    x = rng.random(150)
    X = np.exp(-(((x[:, None] - np.linspace(0, 1, 100)) / 0.1) ** 2))
    y = np.sin(7 * x) + noise * rng.normal(size=150)
    assert hm.cross_validate(hm.lasso, X, y).mean.min() < 3 * noise**2 + 1e-8


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("wrapped", [False, True])
def test_pcr_keeps_its_last_components_beside_rare_levels(seed, wrapped):
    rng = np.random.default_rng(seed)
    town = pd.factorize(rng.choice(100, 400))[0]
    area, age = rng.normal(size=(2, 400))
    X = pd.DataFrame({"area": area, "age": age, "town": pd.Categorical(town)})
    mean = 4 * area - age + rng.normal(size=100)[town]
    y = rng.normal(mean)
    method = (lambda X, y: hm.pcr(X, y)) if wrapped else hm.pcr
    cv = hm.cross_validate(method, X, y, 5)
    misses = np.mean((cv.path.predict(X) - mean[:, None]) ** 2, axis=0)
    assert misses[cv.best_index] < 1.5 * misses.min()
