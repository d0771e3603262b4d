"""Each fast path is taken, and gives what the plain path would."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
from designs import DESIGNS
from hatmatrix.assess import criteria
from hatmatrix.core import linalg, rank
from hatmatrix.fast import (
    active_set,
    elastic_net,
    factors,
    subsets,
    svd,
    sweep,
    working_set,
)
from hatmatrix.models import method
from problems import HARD, assert_optimal, assert_runs, correlated

TALL, WIDE = correlated(600, 40), correlated(40, 5200)
UNSCALED = {"standardize": False}


def nothing(*_):
    return None


FACTOR_EVERYTHING = method, "quick_problem", lambda data: data.problem()

# A job, the function that makes it quick, and a patch that bars the way there.
ROUTES = {
    "inner products": (
        lambda: hm.ridge(*TALL).coefs,
        factors.safe_cholesky,
        (factors, "safe_cholesky", nothing),
    ),
    "one reflection": (
        lambda: hm.ridge(*WIDE).coefs,
        factors.reflect,
        FACTOR_EVERYTHING,
    ),
    "square data as it is": (
        lambda: hm.lasso(*correlated(60, 60)).coefs,
        factors.reflect,
        FACTOR_EVERYTHING,
    ),
    "SVD by rows": (
        lambda: hm.pcr(*WIDE).coefs,
        svd.left_singular,
        (svd, "left_singular", nothing),
    ),
    "restored rows": (
        lambda: hm.ridge_scores(*WIDE)["loo"],
        svd.restore_rows,
        (criteria, "quick_problem", FACTOR_EVERYTHING[2]),
    ),
    "one fit for all rows": (
        lambda: (
            hm.cross_validate(
                hm.ridge, *correlated(30, 4), range(30), **UNSCALED
            ).mean
        ),
        svd.left_out_residuals,
        (hm.ridge, "solver", hm.ridge.solver._replace(leave_one_out=None)),
    ),
    "folds' inner products": (
        lambda: hm.cross_validate(hm.ridge, *correlated(1000, 60)).errors,
        factors.training_factors,
        (factors, "FEW_FOLDS", 0),
    ),
    "working set": (
        lambda: hm.lasso(*WIDE).coefs,
        working_set.likeliest,
        (working_set, "BLOCK_ENTRIES", float("inf")),
    ),
    "working set on tall data": (
        lambda: hm.lasso(*correlated(600, 460), [900, 500, 300]).coefs,
        working_set.likeliest,
        (working_set, "BLOCK_ENTRIES", float("inf")),
    ),
    "guessed signs": (
        lambda: hm.elastic_net(*TALL).coefs,
        elastic_net.guess_signs,
        (elastic_net, "MAX_COLUMNS", 0),
    ),
    "forward by Cholesky": (
        lambda: hm.forward(*TALL).coefs,
        subsets.InnerProducts.take,
        (subsets, "MAX_SQUARED", 0),
    ),
    "backward by Cholesky": (
        lambda: hm.backward(*TALL).coefs,
        subsets.InnerProducts.take,
        (subsets, "MAX_SQUARED", 0),
    ),
}


@pytest.mark.parametrize("name", ROUTES)
def test_a_fast_path_is_taken_and_changes_nothing(name, monkeypatch):
    job, function, patch = ROUTES[name]
    quick = assert_runs(job, function)
    monkeypatch.setattr(*patch)
    assert_allclose(quick, job(), rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize(("folds", "halves"), [(10, False), (25, True)])
def test_only_few_folds_add_up_their_inner_products(folds, halves, monkeypatch):
    calls, plain = [], factors._by_halves
    monkeypatch.setattr(
        factors, "_by_halves", lambda *a: calls.append(1) or plain(*a)
    )
    hm.cross_validate(hm.ridge, *correlated(2500, 80), folds, lambdas=1)
    assert bool(calls) == halves


def test_folds_try_unsafe_inner_products_only_once(monkeypatch):
    X, y = correlated(1000, 60)
    X[:, 0] = X[:, 1] + X[:, 2]
    blocks, calls = np.split(np.c_[np.ones(1000), X, y], 10), []
    monkeypatch.setattr(factors, "safe_cholesky", calls.append)
    for k, R in enumerate(factors.training_factors(blocks)):
        A = np.vstack(blocks[:k] + blocks[k + 1 :])
        assert_allclose(R.T @ R, A.T @ A, atol=1e-8)
    assert (k, len(calls)) == (9, 1)


@pytest.mark.parametrize("solver", [hm.lasso, hm.elastic_net])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(70, 70), (70, 100), (30, 400)])
def test_a_sparse_path_neither_factors_nor_judges_rank(
    solver, intercept, shape, monkeypatch
):
    X, y = correlated(*shape)
    monkeypatch.setattr(linalg.lapack, "dgeqrt", None)
    monkeypatch.setattr(rank, "doubts", None)
    assert len(solver(X - X.mean(axis=0), y, intercept=intercept)) == 100


@pytest.mark.parametrize("name", [*HARD, *DESIGNS])
def test_the_net_needs_neither_rank_nor_shared_products(name, monkeypatch):
    X, y = (HARD | DESIGNS)[name]
    monkeypatch.setattr(elastic_net, "MAX_COLUMNS", 0)
    quick = hm.elastic_net(X, y)
    monkeypatch.setattr(elastic_net, "is_wide", lambda _: True)
    monkeypatch.setattr(elastic_net, "TINY", 0)
    monkeypatch.setattr(elastic_net, "LEAST_RIDGE", 1e9)
    plain = hm.elastic_net(X, y)
    assert_allclose(quick.grid, plain.grid)
    limit = 1e-8 * abs(plain.coefs).max()
    assert_allclose(quick.coefs, plain.coefs, rtol=0, atol=limit)


def test_foreseeing_the_signs_saves_the_net_some_solving(monkeypatch):
    X, y = correlated(300, 150, rho=0)
    calls, solve = [], elastic_net.RefinedRidge.solve
    monkeypatch.setattr(
        elastic_net.RefinedRidge,
        "solve",
        lambda *a: calls.append(1) or solve(*a),
    )
    assert_optimal(X, y, hm.elastic_net(X, y, l1_ratio=0.5), 0.5)
    quick = len(calls)
    monkeypatch.setattr(elastic_net, "TINY", 0)
    hm.elastic_net(X, y, l1_ratio=0.5)
    assert 1.2 * quick < len(calls) - quick


@pytest.mark.parametrize("shape", [(70, 70), (71, 70), (70, 90)])
def test_only_a_triangle_is_not_factored_again(shape):
    A = np.triu(correlated(*shape)[0])
    assert np.shares_memory(linalg.r_factor(A), A)
    A[-1, min(len(A) - 2, shape[1] - 1)] = 1
    R = linalg.r_factor(A)
    assert not np.tril(R, -1).any()
    assert_allclose(R.T @ R, A.T @ A, atol=1e-10)


@pytest.mark.parametrize("name", [*HARD, *DESIGNS])
def test_inner_products_leave_the_lasso_as_it_was(name, monkeypatch):
    X, y = (HARD | DESIGNS)[name]
    quick = hm.lasso(X, y).predict(X)
    monkeypatch.setattr(sweep, "BATCH", 0)
    assert_allclose(quick, hm.lasso(X, y).predict(X), atol=1e-8 * y.std())


def test_the_lasso_gives_up_inner_products_only_when_it_must(monkeypatch):
    monkeypatch.setattr(active_set, "orthogonalise", None)
    assert_optimal(*TALL, hm.lasso(*TALL))
    with pytest.raises(TypeError, match="NoneType"):
        hm.lasso(*DESIGNS["near copies"])
