"""Subset selection, against refitting every candidate with numpy's lstsq."""

import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
from hatmatrix.fast import subsets

SUBSETS = [hm.best_subset, hm.forward, hm.backward]
METHODS = [*SUBSETS, hm.stagewise]


def sample(seed, p, n=30):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) @ (np.eye(p) + rng.normal(size=(p, p)) / 2)
    beta = rng.normal(size=p) * (rng.random(p) < 0.5)
    return X, X @ beta + rng.normal(0, 2, n) + 3


def spoil(X, seed):
    """Shuffle in a constant, a multiple, a sum and a full set of dummies."""
    dummies = np.eye(3)[np.arange(len(X)) % 3]
    extra = [np.full(len(X), 2.0), -2 * X[:, 0], X[:, 1] + X[:, 2], dummies]
    X = np.column_stack([X, *extra])
    return X[:, np.random.default_rng(seed).permutation(X.shape[1])]


def rss(X, y, columns, intercept=True):
    A = np.column_stack([np.full(len(y), intercept), X[:, list(columns)]])
    return np.sum((y - A @ np.linalg.lstsq(A, y, rcond=1e-12)[0]) ** 2)


def brute_force(X, y, rank, intercept=True):
    every = range(X.shape[1])
    return [
        min(rss(X, y, S, intercept) for S in combinations(every, k))
        for k in range(rank + 1)
    ]


def supports(path):
    return [set(np.flatnonzero(coef).tolist()) for coef in path.coefs]


def assert_fits(path, X, y, expected):
    """Row k must have k columns, and the expected RSS on the real rows."""
    assert [len(S) for S in supports(path)] == list(range(len(expected)))
    e = y[:, None] - path.predict(X)
    assert_allclose(np.sum(e**2, axis=0), expected, rtol=1e-7, atol=1e-12)


def assert_forward(X, y, rank):
    path, every = hm.forward(X, y), range(X.shape[1])
    sets = supports(path)[:rank]
    steps = [min(rss(X, y, S | {j}) for j in every) for S in sets]
    assert all(map(set.issubset, sets, supports(path)[1:]))
    assert_fits(path, X, y, [rss(X, y, []), *steps])


def assert_backward(X, y):
    path = hm.backward(X, y)
    sets = supports(path)[1:]
    steps = [min(rss(X, y, S - {j}) for j in S) for S in sets]
    assert all(map(set.issubset, supports(path), sets))
    assert_fits(path, X, y, [*steps, rss(X, y, range(X.shape[1]))])


@pytest.mark.parametrize("seed", range(35))
def test_best_subsets_equal_brute_force(seed):
    p, intercept = seed % 12 + 1, seed % 5 > 0
    X, y = sample(seed, p)
    path = hm.best_subset(X, y, intercept=intercept)
    assert_fits(path, X, y, brute_force(X, y, p, intercept))


@pytest.mark.parametrize("seed", range(12))
def test_redundant_columns_stay_candidates(seed):
    X, y = sample(seed, 4)
    X = spoil(X, seed)
    assert_fits(hm.best_subset(X, y), X, y, brute_force(X, y, 6))
    assert_forward(X, y, 6)
    assert_backward(X, y)


@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_greedy_paths_equal_refitting(seed, safe, monkeypatch):
    monkeypatch.setattr(subsets, "MAX_SQUARED", np.inf if safe else 0)
    X, y = sample(seed, seed + 1)
    assert_forward(X, y, seed + 1)
    assert_backward(X, y)


@pytest.mark.parametrize("seed", range(3))
def test_nearly_dependent_columns(seed):
    X, y = sample(seed, 8)
    X[:, 3:5] = X[:, :2] + X[:, [2]] + 1e-7 * X[:, 3:5]
    assert_fits(hm.best_subset(X, y), X, y, brute_force(X, y, 8))
    assert_forward(X, y, 8)
    assert_backward(X, y)


@pytest.mark.parametrize("method", SUBSETS)
def test_rank_is_judged_against_rounding(method):
    X, y = sample(0, 3)
    a, b, c = X.T
    single = np.column_stack([a, b, a + b, c]).astype(np.float32)
    start = 1.7e9 + 1e5 * a
    times = np.column_stack([start, start + b, b, c])
    assert len(method(single, y)) == len(method(times, y)) == 4
    powers = np.vander(np.linspace(-9, -3, 30), 11)[:, :-1]  # as in Filip
    assert_allclose(method(powers, y).coefs[10], hm.ols(powers, y).coef, 1e-4)


def test_search_of_many_stacks_in_little_memory():
    X, y = sample(3, 34, n=100)
    tracemalloc.start()
    best = hm.best_subset(X, y).rss
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert_allclose(hm.best_subset(X[:, ::-1], y).rss, best)
    bound = np.minimum(hm.forward(X, y).rss, hm.backward(X, y).rss)
    assert (best <= bound * (1 + 1e-12)).all()
    assert (best < 0.999 * bound).any()


def test_forward_on_wide_data():
    X, y = sample(0, 40, n=12)
    assert_forward(X, y, 11)
    assert_forward(X[[*range(6)] * 2], y, 5)
    assert_allclose(hm.forward(X, y, 3).coefs, hm.forward(X, y).coefs[:4])
    X = np.random.default_rng(0).normal(size=(12, 5000))
    tracemalloc.start()
    hm.forward(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * X.nbytes


def test_stagewise_steps_and_limit():
    X, y = sample(0, 5)
    path, centred = hm.stagewise(X, y), X - X.mean(axis=0)
    coef = np.zeros(5)
    for row in path.coefs[1:30]:
        e = y - centred @ coef
        j = np.argmax([abs(np.corrcoef(x, e)[0, 1]) for x in X.T])
        coef[j] += np.polyfit(X[:, j], e, 1)[0]
        assert_allclose(row, coef)
    assert_allclose(path.coefs[-1], hm.ols(X, y).coef, atol=1e-5)
    assert hm.stagewise(X, y, 7).grid.tolist() == list(range(8))


@pytest.mark.parametrize("method", METHODS)
def test_units_offsets_copies_and_constants_change_nothing(method):
    X, y = sample(0, 5)
    moved = (X + [0, 1e6, 0, 0, 0]) * [1e-100, 1, 1e100, -1e9, 1e-9]
    moved = np.column_stack([np.full(30, 0.1), moved, moved[:, :2]])
    path = method(moved, 1e-50 * y)
    expected = method(X, y).predict(X)[:, :20]
    assert_allclose(1e50 * path.predict(moved)[:, :20], expected, atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_exact_fits_and_constants(method):
    X, y = sample(1, 6)
    exact = 1 + X[:, 0] - X[:, 3]
    for A in X, spoil(X, 0):
        assert_allclose(method(A, exact)[-1].predict(A), exact, atol=1e-5)
        assert_allclose(method(A, np.full(30, 0.1)).predict(A), 0.1)
    assert_allclose(method(np.ones((30, 2)), y).intercepts, [y.mean()])


@pytest.mark.parametrize("method", METHODS)
def test_cross_validation_equals_a_loop(method):
    X, y = sample(2, 4)
    X = pd.DataFrame(X).assign(rare=np.arange(30) == 0)
    fast = hm.cross_validate(method, X, y, 3)
    slow = hm.cross_validate(lambda X, y: method(X, y), X, y, 3)
    assert_allclose(fast.errors, slow.errors, rtol=1e-5)


def test_refusals():
    with pytest.raises(ValueError, match="50 columns.*forward or hm.lasso"):
        hm.best_subset(*sample(0, 51, n=60))
    for method in hm.best_subset, hm.backward:
        with pytest.raises(ValueError, match=r"needs n > p \+ 1"):
            method(*sample(0, 5, n=6))
        assert len(method(*sample(0, 5, n=6), intercept=False)) == 6
    X, y = sample(0, 3)
    with pytest.raises(ValueError, match="max_size"):
        hm.forward(X, y, -1)
    with pytest.raises(TypeError, match="max_steps"):
        hm.stagewise(X, y, 0.5)


def test_too_much_redundancy_is_refused(monkeypatch):
    monkeypatch.setattr("hatmatrix.fast.subsets.MAX_ROOTS", 20)
    X, y = sample(0, 4)
    with pytest.raises(ValueError, match="too many redundant"):
        hm.best_subset(X @ sample(1, 12, n=4)[0], y)
