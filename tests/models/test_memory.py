"""Memory grows with the data, and never with n² or p²."""

import gc
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest

import hatmatrix as hm
from methods_list import METHODS
from problems import correlated

WIDE = [hm.ols, hm.forward, hm.ridge, hm.lasso, hm.elastic_net, hm.pcr, hm.pls]


def peak(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", METHODS)
def test_tall(method):
    X, y = correlated(100_000, 12)
    assert peak(lambda: hm.cross_validate(method, X, y)) < 2 * X.nbytes


@pytest.mark.parametrize("method", [hm.ridge, hm.lasso, hm.pcr, hm.forward])
def test_a_path_makes_no_copy_of_tall_data(method):
    X, y = correlated(100_000, 40)
    assert peak(lambda: method(X, y)) < X.nbytes / 4


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("intercept", [True, False])
def test_a_result_neither_changes_nor_keeps_the_data(method, intercept):
    X, y = correlated(50, 4)
    X.flags.writeable = y.flags.writeable = False
    _results = (
        method(X, y, intercept=intercept),
        hm.cross_validate(method, X, y, intercept=intercept),
    )
    arrays = weakref.ref(X), weakref.ref(y)
    del X, y
    gc.collect()
    assert [array() for array in arrays] == [None, None]


@pytest.mark.filterwarnings("ignore::hatmatrix.AliasWarning")
@pytest.mark.parametrize("method", WIDE)
def test_wide(method):
    X, y = correlated(100, 5000)  # a p × p matrix would be 50 times X
    assert peak(lambda: method(X, y)) < 9 * X.nbytes


@pytest.mark.parametrize("text", ["y ~ .", "y ~ . - firm + C(firm)"])
def test_least_squares_never_writes_out_a_large_category(text):
    X, y = correlated(200_000, 5)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    table["firm"] = pd.Categorical(np.arange(len(y)) % 5000)  # 8 GB of dummies
    fit = hm.ols(text, table)
    for job in (
        lambda: hm.ols(text, table).table(),
        lambda: fit.predict(table),
        lambda: hm.cooks_distance(fit),
        lambda: hm.robust_table(fit, clusters=table["firm"]),
    ):
        assert peak(job) < 10 * table.memory_usage().sum()


def test_a_gap_beside_a_large_category_is_found_without_its_dummies():
    firm = pd.Categorical(np.arange(200_000) % 5000)
    table = pd.DataFrame({"x": np.r_[np.nan, np.ones(199_999)], "firm": firm})

    def job():
        with pytest.raises(ValueError, match="'x' is missing.* position 0"):
            hm.ols(table, firm.codes)

    assert peak(job) < 20 * table.memory_usage().sum()
