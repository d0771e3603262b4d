import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet

import hatmatrix as hm
from hatmatrix.fast import elastic_net
from hatmatrix.fast.elastic_net import solve_by_guessing
from hatmatrix.methods.sign_search import sign_search
from problems import HARD, assert_optimal, correlated, standardised, tied


@pytest.mark.parametrize("alpha", [0, 1e-3, 0.5, 0.99, 1 - 1e-9, 1])
@pytest.mark.parametrize("name", HARD)
def test_the_whole_path_is_optimal(name, alpha):
    X, y = HARD[name]
    for lambdas in None, [1e-7, 5, 0, 0.01]:
        path = hm.elastic_net(X, y, lambdas, l1_ratio=alpha)
        assert_optimal(X, y, path, alpha)


@pytest.mark.parametrize("shape", [(60, 10), (200, 40), (30, 60)])
def test_guessing_solves_most_rows_and_claims_no_others(shape):
    X, y = correlated(*shape)
    Z, centred = standardised(X), y - y.mean()
    lambdas = hm.elastic_net(X, y, l1_ratio=0.5).grid[1:]
    coefs, solved = solve_by_guessing(Z, centred, lambdas / 2, 1)
    assert solved.mean() > 0.9
    for lam, beta in zip(lambdas[solved], coefs[solved], strict=True):
        searched = sign_search(Z, centred, lam / 2, lam / 2, 0 * beta)
        assert_allclose(beta, searched, atol=1e-9)
    assert not np.signbit(coefs[coefs == 0]).any()


def test_guessing_serves_a_slight_ridge_only_if_the_columns_are_distinct():
    X, y = correlated(60, 10)
    Z, centred = standardised(X), y - y.mean()
    lambdas = np.geomspace(1e-8, 1e-12, 5)
    coefs, solved = solve_by_guessing(Z, centred, lambdas, 1)
    assert solved.all()
    for lam, beta in zip(lambdas, coefs, strict=True):
        searched = sign_search(Z, centred, lam, lam, 0 * beta)
        assert_allclose(beta, searched, atol=1e-12)
    twins = np.c_[Z, Z[:, 0]]
    assert not solve_by_guessing(twins, centred, lambdas, 1)[1].any()


@pytest.mark.parametrize("name", HARD)
def test_a_bad_guess_does_no_harm(name, monkeypatch):
    def at_random(G, g, l1, l2):
        return np.random.default_rng(0).choice([-1.0, 0, 1], (len(l1), len(g)))

    monkeypatch.setattr(elastic_net, "guess_signs", at_random)
    assert_optimal(*HARD[name], hm.elastic_net(*HARD[name], l1_ratio=0.5), 0.5)


@pytest.mark.parametrize("alpha", [0.5, 0.999])
@pytest.mark.parametrize("digits", [6, 9, 12])
def test_a_column_may_appear_in_two_rounded_units(digits, alpha):
    for seed in range(10):
        X, y = correlated(30, 20, seed=seed)
        X = np.c_[X, (2.54 * X).round(digits)]
        assert_optimal(X, y, hm.elastic_net(X, y, l1_ratio=alpha), alpha)


def test_ties_never_break_the_path():
    for seed in range(100):
        X, y = tied(4 + seed % 7, 2 + seed % 23, seed)
        path = hm.elastic_net(X, y, np.linspace(0, 4, 9))
        assert_optimal(X, y, path, 0.5)


@pytest.mark.parametrize("name", ["tall", "wide", "redundant"])
def test_agrees_with_scikit_learn(name):
    X, y = HARD[name]
    path = hm.elastic_net(X, y, [3, 40], l1_ratio=0.3, standardize=False)
    for lam, model in zip(path.grid, path, strict=True):
        peer = ElasticNet(lam / len(y), l1_ratio=0.3, tol=1e-14, max_iter=10**6)
        peer.fit(X, y)
        assert_allclose(model.coef, peer.coef_, atol=1e-9)
        assert model.intercept == pytest.approx(peer.intercept_, abs=1e-9)


@pytest.mark.parametrize("name", HARD)
def test_no_penalty_is_the_limit_of_small_ones(name):
    small, none = hm.elastic_net(*HARD[name], [1e-9, 0]).coefs
    assert_allclose(none, small, atol=1e-4)


def test_copies_of_a_column_share_its_coefficient():
    coefs = hm.elastic_net(*HARD["redundant"], [10, 1, 0]).coefs
    assert coefs[:, 0].all()
    assert_allclose(coefs[:, 0], coefs[:, 1])


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_default_grid_reaches_least_squares_in_any_units(unit):
    X, y = HARD["tall"]
    path = hm.elastic_net(X, y * unit)
    assert not path.coefs[0].any()
    assert path.rss[-1] < 1.01 * hm.ols(X, y * unit).rss


def test_df_is_the_divergence_of_the_fit():
    X, y = HARD["redundant"]

    def fitted(y):
        return hm.elastic_net(X, y, 8)[0].predict(X)

    nudged = np.array([fitted(y + 1e-6 * e) for e in np.eye(len(y))])
    divergence = np.trace(nudged - fitted(y)) / 1e-6
    assert hm.elastic_net(X, y, 8).df[0] + 1 == pytest.approx(divergence)


@pytest.mark.parametrize("alpha", [-0.1, 1.5, np.nan, [0.1, 0.5], "0.5"])
def test_the_mix_must_be_one_share(alpha):
    with pytest.raises(ValueError, match="l1_ratio"):
        hm.elastic_net(*HARD["tall"], l1_ratio=alpha)
