import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import Lasso, lars_path

import hatmatrix as hm
from hatmatrix.fast.active_set import knots as follow_carefully
from hatmatrix.methods.coordinate_descent import (
    coordinate_descent,
    kkt_violation,
)
from hatmatrix.methods.homotopy import homotopy
from problems import HARD, assert_optimal, correlated, standardised, tied


@pytest.mark.parametrize("name", HARD)
def test_the_whole_path_is_optimal(name):
    X, y = HARD[name]
    knots = hm.lasso_knots(X, y)
    between = (knots.grid[1:] + knots.grid[:-1]) / 2
    for path in knots, hm.lasso(X, y, between), hm.lasso(X, y):
        assert_optimal(X, y, path)


@pytest.mark.parametrize("digits", range(5, 15))
@pytest.mark.parametrize("shape", [(100, 10), (30, 20), (12, 40), (30, 2400)])
def test_a_column_may_appear_in_several_rounded_units(shape, digits):
    for seed in range(20 if shape[1] < 100 else 2):
        X, y = correlated(*shape, seed=seed)
        X = np.c_[X, (2.54 * X).round(digits), (-X / 12).round(digits)]
        assert_optimal(X, y, hm.lasso(X, y))


@pytest.mark.parametrize("digits", [7, 9, 11])
def test_near_copies_do_not_spoil_the_fit_at_the_last_knots(digits):
    for seed in range(20):
        X, y = correlated(30, 20, seed=seed)
        path = hm.lasso_knots(np.c_[X, (2.54 * X).round(digits)], y)
        assert np.diff(path.rss).max() < 1e-3 * path.rss[0]


def test_ties_never_break_the_path():
    for seed in range(300):
        X, y = tied(4 + seed % 7, 2 + seed % 23, seed)
        assert_optimal(X, y, hm.lasso_knots(X, y))
        assert_optimal(X, y, hm.lasso(X, y, np.linspace(0, 4, 17)))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", ["tall", "wide"])
def test_agrees_with_scikit_learn(name, intercept):
    X, y = HARD[name]
    lambdas = [3, 40, 10]
    path = hm.lasso(X, y, lambdas, standardize=False, intercept=intercept)
    for lam, model in zip(lambdas, path, strict=True):
        peer = Lasso(lam / len(y), tol=1e-14, max_iter=10**6)
        peer.set_params(fit_intercept=intercept).fit(X, y)
        assert_allclose(model.coef, peer.coef_, atol=1e-9)
        assert model.intercept == pytest.approx(peer.intercept_, abs=1e-9)


def test_the_diabetes_knots_are_those_of_lars():
    table = hm.datasets.diabetes()
    y = table.pop("progression").to_numpy(float)
    X = table.to_numpy(float)
    alphas, _, coefs = lars_path(standardised(X), y - y.mean(), method="lasso")
    path = hm.lasso_knots(X, y)
    assert_allclose(path.grid, len(y) * alphas, atol=1e-7)
    assert_allclose(path.coefs * X.std(axis=0), coefs.T, atol=1e-8)
    assert_allclose(path.df, np.sum(abs(coefs) > 1e-9, axis=0))


@pytest.mark.parametrize("name", HARD)
def test_the_homotopy_can_resume_from_any_solution(name):
    X, y = HARD[name]
    Z, centred = standardised(X), y - y.mean()
    knots, solutions = zip(*follow_carefully(Z, centred), strict=True)
    for i in 0, len(knots) // 2, len(knots) - 2:
        start = knots[i], solutions[i]
        later = list(follow_carefully(Z, centred, knots[i] / 3, start))
        assert [later[0][0], later[-1][0]] == [knots[i], knots[i] / 3]
        for lam, beta in later:
            assert kkt_violation(Z, centred, beta, lam) < 1e-11 * knots[0]
        plain = homotopy(Z, centred, knots[i] / 3, start)[1][-1]
        assert_allclose(Z @ plain, Z @ later[-1][1], atol=1e-9)


@pytest.mark.parametrize("name", HARD)
def test_the_plain_equations_give_the_same_fits(name):
    X, y = HARD[name]
    Z = standardised(X)
    knots, solutions = homotopy(Z, y - y.mean())
    assert knots[-1] == 0
    fitted = hm.lasso(X, y, knots).predict(X) - y.mean()
    assert_allclose(Z @ solutions.T, fitted, atol=1e-8)


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_columns_leave_the_path_in_any_units(unit):
    X, y = HARD["wide"]
    path = hm.lasso_knots(X, y, standardize=False)
    scaled = hm.lasso_knots(X * unit, y, standardize=False)
    assert (np.diff(path.df) < 0).any()
    assert_allclose(scaled.coefs * unit, path.coefs, atol=1e-9)


def test_the_default_grid_starts_where_the_first_column_is_about_to_join():
    path = hm.lasso(*HARD["tall"])
    assert (np.diff(path.grid) < 0).all()
    assert not path.coefs[0].any()
    assert hm.lasso(*HARD["tall"], path.grid[0] * (1 - 1e-9)).coefs.any()


def test_no_penalty_gives_the_exact_fit_of_least_norm():
    X, y = HARD["wide"]
    Z = standardised(X)
    peer = linprog(np.ones(240), A_eq=np.hstack([Z, -Z]), b_eq=y - y.mean())
    model = hm.lasso(X, y, 0)[0]
    assert_allclose(model.predict(X), y)
    assert abs(model.coef) @ X.std(axis=0) == pytest.approx(peer.fun)


def test_a_budget_is_spent_until_least_squares_fits_in_it():
    X, y = HARD["tall"]
    full = abs(hm.ols(X, y).coef) @ X.std(axis=0)
    path = hm.lasso(X, y, budgets=full * np.array([0.4, 0, 0.9, 2]))
    spent = abs(path.coefs) @ X.std(axis=0)
    assert_allclose(spent / full, [0.4, 0, 0.9, 1], atol=1e-12)
    assert_optimal(X, y, path)
    with pytest.raises(ValueError, match="lambdas or budgets"):
        hm.lasso(X, y, 1, budgets=1)


@pytest.mark.parametrize("name", ["tall", "redundant", "tied"])
def test_coordinate_descent_finds_the_same_fit(name):
    X, y = HARD[name]
    Z, centred = standardised(X), y - y.mean()
    beta = coordinate_descent(Z, centred, 1.5)
    fitted = hm.lasso(X, y, 1.5)[0].predict(X)
    assert_allclose(Z @ beta + y.mean(), fitted, atol=1e-7)
    assert kkt_violation(Z, centred, beta + 0.1, 1.5) > 0.1


def test_coordinate_descent_says_when_it_has_not_converged():
    X, y = correlated(30, 8, rho=0.99)
    with pytest.raises(RuntimeError, match="3 sweeps"):
        coordinate_descent(X, y, 0.01, max_sweeps=3)


@pytest.mark.parametrize("digits", [6, 7, 8, 10])
def test_going_on_to_zero_changes_no_earlier_fit_beside_a_near_copy(digits):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        A = rng.normal(size=(50, 4))
        X = np.c_[A, (2.54 * A[:, :2]).round(digits)]
        y = A[:, :3].sum(axis=1) + rng.normal(0, 0.3, 50)
        short = hm.lasso(X, y, [5, 1], standardize=False)
        long = hm.lasso(X, y, [5, 1, 0], standardize=False)
        assert long.coefs[:2] == pytest.approx(short.coefs, abs=1e-6)
        spent = abs(short.coefs).sum(axis=1)
        same = hm.lasso(X, y, budgets=spent, standardize=False)
        assert same.rss == pytest.approx(short.rss, 1e-6)
