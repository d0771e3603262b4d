"""Slips that a newcomer makes, and edges that a newcomer reaches."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import lapack

import hatmatrix as hm
from hatmatrix import show
from methods_list import METHODS
from problems import HARD, correlated

X, y = correlated(30, 3)
POSTERIOR = partial(hm.gaussian_posterior, lam=1)
SCALED = [hm.ridge, hm.lasso, hm.elastic_net, hm.pcr, hm.pls, hm.ridge_scores]


@pytest.mark.parametrize("value", ["False", 2, None, [True]])
def test_a_switch_must_be_true_or_false(value):
    fit = hm.ols(X, y)
    calls = [
        *((partial(m, X, y), "intercept") for m in [*METHODS, POSTERIOR]),
        *((partial(m, X, y), "standardize") for m in [*SCALED, POSTERIOR]),
        (partial(hm.cross_validate, hm.ridge, X, y, 30), "standardize"),
        (partial(hm.studentized_residuals, fit), "external"),
        (partial(fit.confidence_interval, X), "simultaneous"),
    ]
    for call, name in calls:
        with pytest.raises(TypeError, match=f"{name} must be True or False"):
            call(**{name: value})


def test_a_switch_may_be_a_numpy_boolean():
    cv = partial(hm.cross_validate, hm.ridge, X, y)
    assert_allclose(cv(intercept=np.True_).mean, cv().mean)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hm.ols(y, X), "predictors come first"),
        (lambda: hm.ols(X, y).table("95%"), "level must"),
        (lambda: POSTERIOR(X, y).table("95%"), "level must"),
        (lambda: hm.prepare("homes.csv", "spend"), "read_csv"),
        (lambda: hm.fold_labels(X), "n must be a whole number"),
        (lambda: hm.cross_validate(hm.ridge, X, y, lambdas=1, df=2), "both"),
        (
            lambda: hm.cross_validate(hm.lasso, X, y, lambdas=1, budgets=2),
            "both",
        ),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("method", "option"), [(hm.ridge, "df"), (hm.lasso, "budgets")]
)
def test_folds_share_penalties_that_were_given_indirectly(method, option):
    cv = hm.cross_validate(method, X, y, **{option: [1, 2]})
    direct = hm.cross_validate(method, X, y, lambdas=cv.grid)
    assert_allclose(cv.mean, direct.mean)


@pytest.mark.parametrize(
    "diagnostic",
    [
        hm.leverage,
        hm.studentized_residuals,
        hm.cooks_distance,
        hm.vif,
        hm.robust_table,
        show.diagnostics,
    ],
)
def test_diagnostics_need_a_least_squares_fit(diagnostic):
    for other in X, hm.ridge(X, y, 1)[0]:
        with pytest.raises(TypeError, match=r"result of hm\.ols"):
            diagnostic(other)


@pytest.mark.parametrize(
    "method", [*METHODS, hm.lasso_knots, partial(hm.lasso, budgets=1)]
)
def test_no_columns_give_the_mean(method):
    assert_allclose(method(X[:, :0], y).predict(X[:, :0]), y.mean())


def test_series_in_a_dict_must_share_the_index_of_y():
    table, response = {"a": pd.Series(X[:, 0])}, pd.Series(y)
    assert_allclose(hm.ols(table, response).coef, hm.ols(X[:, 0], y).coef)
    with pytest.raises(ValueError, match="indexes of X and y disagree"):
        hm.ols(table, response[::-1])


def test_rounding_errors_are_not_taken_for_evidence():
    exact = 0.1 + 0.3 * X[:, 0]
    small, large = hm.ols(X[:, 0], exact), hm.ols(X, exact)
    assert "Exact to rounding" in repr(large)
    assert "Exact to rounding" not in repr(hm.ols(X, exact + 1e-9 * y**2))
    with pytest.raises(ValueError, match="fits y exactly"):
        hm.f_test(small, large)


def test_a_posterior_can_be_cross_validated_with_a_rare_category():
    table = pd.DataFrame(X).assign(g=["rare", " u", *"uv" * 14])
    found = hm.cross_validate(POSTERIOR, table, y)
    expected = hm.cross_validate(hm.ridge, table, y, lambdas=1)
    assert_allclose(found.mean, expected.mean)
    assert table["g"][1] == " u"


def test_the_elastic_net_keeps_its_zeros_at_no_penalty():
    small, none = hm.elastic_net(*HARD["wide"], [1e-7, 0]).coefs
    assert np.array_equal(none != 0, small != 0)


def test_the_elastic_net_fits_exactly_when_its_limit_is_slow_to_reach():
    rng = np.random.default_rng(7)
    A = rng.normal(size=(6, 12))
    b = A[:, 0] + 1e-9 * rng.normal(size=6)
    model = hm.elastic_net(A, b, 0)[0]
    assert_allclose(model.predict(A), b, atol=1e-10, rtol=0)


def test_a_failed_svd_is_reported(monkeypatch):
    real = lapack.dgejsv
    monkeypatch.setattr(
        lapack, "dgejsv", lambda *a, **k: (*real(*a, **k)[:-1], 1)
    )
    with pytest.raises(np.linalg.LinAlgError, match="similar units"):
        hm.ridge(X * [1e-6, 1, 1e6], y, standardize=False)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_numpy_matrices_are_read_as_arrays():
    fit = hm.ols(np.matrix(X), np.matrix(y).T)
    assert_allclose(fit.residuals, hm.ols(X, y).residuals)


@pytest.mark.parametrize("by_formula", [False, True])
@pytest.mark.parametrize(
    "job",
    [
        hm.ridge,
        hm.lasso,
        hm.stepwise,
        lambda X, y: hm.cross_validate(hm.ols, X, y),
        lambda X, y: hm.vif(hm.ols(X, y)),
    ],
)
def test_dummies_that_would_fill_the_memory_are_refused(job, by_formula):
    firms = pd.DataFrame({"firm": pd.Categorical(np.arange(200_000) % 5000)})
    y = np.arange(200_000.0)
    given = ("y ~ firm", firms.assign(y=y)) if by_formula else (firms, y)
    with pytest.raises(ValueError, match="'firm', with 5,000 levels.* 4 GB"):
        job(*given)
