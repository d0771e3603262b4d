from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
import nist
from hatmatrix.core.problem import design
from hatmatrix.fast.factors import merge, stand_in
from hatmatrix.fast.svd import svd
from problems import assert_optimal, correlated

SHAPES = [(1, 9), (9, 1), (10, 50), (60, 40), (900, 40)]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_route_keeps_the_inner_products(shape, intercept):
    X, y = correlated(*shape)
    shift = np.linspace(-1, 1, X.shape[1] + 1)
    A = np.c_[np.ones(len(y)), np.c_[X, y] - shift][:, 1 - intercept :]
    rows = replace(design(X, y, intercept=intercept), shift=shift)
    for F in merge([stand_in(rows)]), merge([rows.stack()]):
        assert_allclose(F.T @ F, A.T @ A, atol=1e-9)
        assert not F[1:, 0].any()


def test_ill_conditioned_data_is_not_squared():
    filip = nist.load("Filip")
    X, y = np.tile(filip.X, (10, 1)), np.tile(filip.y, 10)
    for path in hm.ridge(X, y, 0), hm.lasso(X, y, 0), hm.forward(X, y):
        assert nist.digits(path.coefs[-1], filip.coef[1:]) >= 6


def test_a_nearly_exact_fit_keeps_its_rss():
    X, y = correlated(900, 40)
    y = X.sum(axis=1) + 1e-7 * y
    assert hm.forward(X, y).rss[-1] == pytest.approx(
        hm.ols(X, y).rss, rel=1e-5, abs=0
    )


@pytest.mark.parametrize("rho", [0.5, 0.99, 1 - 1e-8])
@pytest.mark.parametrize("shape", [(900, 45), (50, 300)])
def test_solutions_are_as_accurate_on_either_side_of_the_limit(shape, rho):
    X, y = correlated(*shape, rho)
    assert_optimal(X, y, hm.lasso(X, y))
    assert_optimal(X, y, hm.elastic_net(X, y, l1_ratio=0.5), 0.5)
    assert_optimal(X, y, hm.ridge(X, y, [100, 1, 0.01]), 0)
    U, d, Vt = svd(X[:40])
    assert_allclose(d, np.linalg.svd(X[:40], compute_uv=False), rtol=1e-9)
    assert_allclose(U * d @ Vt, X[:40], atol=1e-10)


def test_wide_data_with_repeated_rows_has_lower_rank():
    X, y = correlated(20, 100)
    X[7] = X[3]
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ y
    assert_allclose(hm.ridge(X, y, 0, standardize=False).coefs[0], shortest)
    assert len(hm.pcr(X, y)) == len(hm.forward(X, y)) == 19


@pytest.mark.parametrize("unit", [1e-130, 1e130])
def test_wide_ridge_works_in_any_units(unit):
    X, y = correlated(12, 200)
    scaled = hm.ridge(X * unit, y / unit, standardize=False).coefs
    plain = hm.ridge(X, y, standardize=False).coefs
    assert_allclose(scaled * unit**2, plain, atol=1e-12)
