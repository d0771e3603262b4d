"""Each fast path is taken, and gives what the plain path would."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
from designs import DESIGNS
from hatmatrix.core import linalg, rank
from hatmatrix.fast import (
    active_set,
    elastic_net,
    factors,
    subsets,
    svd,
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
        factors.reflect,
        (svd, "is_wide", nothing),
    ),
    "one fit for all rows": (
        lambda: (
            hm.cross_validate(
                hm.ridge, *correlated(30, 4), range(30), **UNSCALED
            ).mean
        ),
        svd.RidgePath.left_out_residuals,
        (svd.RidgePath, "left_out_residuals", None),
    ),
    "folds' triangles": (
        lambda: hm.cross_validate(hm.ridge, *correlated(1000, 60)).errors,
        factors.merge,
        (factors, "merge", lambda blocks: linalg.r_factor(np.vstack(blocks))),
    ),
    "sweeps": (
        lambda: hm.lasso(*TALL).coefs,
        active_set.SweptSet.change,
        (active_set, "BATCH", 0),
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


@pytest.mark.parametrize("folds", [2, 10, 25, 1000])
def test_each_training_factor_keeps_its_rows_inner_products(folds):
    X, y = correlated(1000, 60)
    X[:, 0] = X[:, 1] + X[:, 2]
    rows = np.split(np.c_[np.ones(1000), X, y], folds)
    blocks = [linalg.r_factor(A) if len(A) > 60 else A for A in rows]
    for k, R in enumerate(factors.training_factors(blocks, [])):
        A = np.vstack(rows[:k] + rows[k + 1 :])
        assert_allclose(R.T @ R, A.T @ A, atol=1e-8)
        assert not np.tril(R, -1).any()
    assert k == folds - 1


def test_folds_that_are_triangles_are_not_factored_again(monkeypatch):
    rows = np.split(np.column_stack(correlated(1000, 60)), 10)
    blocks = [linalg.r_factor(A) for A in rows]
    monkeypatch.setattr(factors, "r_factor", None)
    assert len([*factors.training_factors(blocks, [])]) == 10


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
    monkeypatch.setattr(elastic_net, "LEAST_RIDGE", 1e9)
    plain = hm.elastic_net(X, y)
    assert_allclose(quick.grid, plain.grid)
    limit = 1e-8 * abs(plain.coefs).max()
    assert_allclose(quick.coefs, plain.coefs, rtol=0, atol=limit)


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
    monkeypatch.setattr(active_set, "BATCH", 0)
    assert_allclose(quick, hm.lasso(X, y).predict(X), atol=1e-8 * y.std())


def test_the_lasso_gives_up_inner_products_only_when_it_must(monkeypatch):
    monkeypatch.setattr(active_set, "orthogonalise", None)
    assert_optimal(*TALL, hm.lasso(*TALL))
    with pytest.raises(TypeError, match="NoneType"):
        hm.lasso(*DESIGNS["near copies"])


@pytest.mark.parametrize("sweeps", [0, 1, 2, 17, 39])
def test_qr_takes_over_from_any_sweep(sweeps, monkeypatch):
    whole, swept = hm.lasso_knots(*TALL), active_set.SweptSet.knots
    monkeypatch.setattr(
        active_set.SweptSet, "knots", lambda *args: [*swept(*args)][:sweeps]
    )
    path = assert_runs(lambda: hm.lasso_knots(*TALL), linalg.orthogonalise)
    assert_allclose(path.grid, whole.grid, rtol=1e-8)
    assert_allclose(path.coefs, whole.coefs, atol=1e-9)


def test_sweeps_that_have_drifted_are_not_used(monkeypatch):
    daxpy = active_set.blas.daxpy
    monkeypatch.setattr(
        active_set.blas,
        "daxpy",
        lambda x, y, n, a: daxpy(x, y, n, 1.000001 * a),
    )
    assert_optimal(*TALL, hm.lasso(*TALL))
