"""Laws that hold for any data, tried on problems that Hypothesis invents."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import hatmatrix as hm
from methods_list import METHODS
from problems import assert_optimal, correlated

pytestmark = pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
quickly = settings(max_examples=25, derandomize=True, deadline=None)


@st.composite
def degenerate(draw, tall=False):
    """Small whole numbers, which are full of ties, copies and constants."""
    p = draw(st.integers(1, 7))
    n = draw(st.integers(p + 2 if tall else 1, 12))
    entries = st.integers(-2, 2).map(float)
    X = draw(arrays(float, (n, p), elements=entries, fill=st.nothing()))
    return X, draw(arrays(float, n, elements=entries, fill=st.nothing()))


@pytest.mark.parametrize("method", METHODS)
@quickly
@given(data=st.data(), p=st.integers(1, 5), seed=st.integers(0, 10**6))
def test_order_shift_and_scale_do_not_matter(method, data, p, seed):
    X, y = correlated(18, p, seed=seed)
    folds = np.arange(18) % 3
    rows = data.draw(st.permutations(range(18)))
    columns = data.draw(st.permutations(range(p)))
    scale = 10.0 ** data.draw(arrays(int, p, elements=st.integers(-9, 9)))
    scale *= data.draw(arrays(int, p, elements=st.sampled_from([-1, 1])))
    shift = data.draw(arrays(float, p, elements=st.floats(-1e3, 1e3)))
    Z = ((X + shift) * scale)[rows][:, columns]
    before = hm.cross_validate(method, X, y, folds)
    after = hm.cross_validate(method, Z, y[rows], folds[rows])
    fitted = before.path.predict(X)[rows]
    assert_allclose(after.path.predict(Z), fitted, atol=1e-7)
    coefs = before.path.coefs[:, columns]
    assert_allclose(after.path.coefs * scale[columns], coefs, atol=1e-7)
    assert_allclose(after.errors, before.errors, rtol=1e-6)


@quickly
@given(degenerate())
def test_residuals_are_orthogonal_to_every_column(problem):
    X, y = problem
    assert_allclose(hm.ols(X, y).residuals @ np.c_[X, y * 0 + 1], 0, atol=1e-10)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@settings(quickly, max_examples=100)
@given(degenerate())
def test_penalised_fits_are_optimal(alpha, problem):
    path = hm.elastic_net(*problem, [4, 2, 1, 0.5, 1e-3, 0], l1_ratio=alpha)
    assert_optimal(*problem, path, alpha)


@pytest.mark.parametrize("method", METHODS)
@quickly
@given(degenerate(tall=True))
def test_every_solver_ends_no_worse_than_the_mean(method, problem):
    X, y = problem
    fitted = method(X, y).predict(X).reshape(len(y), -1)
    assert (np.mean((y - fitted.T) ** 2, axis=1) <= y.var() + 1e-9).all()
