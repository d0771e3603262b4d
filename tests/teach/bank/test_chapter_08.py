import numpy as np
import pytest
from scipy import stats

from draws import every_draw


def residuals(X, y):
    return y - X @ np.linalg.lstsq(X, y)[0]


def misses(X, y, folds):
    """Really refit without each fold."""
    d = np.empty(y.shape)
    for out in np.unique(folds)[:, None] == folds:
        d[out] = y[out] - X[out] @ np.linalg.lstsq(X[~out], y[~out])[0]
    return d


@every_draw
def test_two_ovens(v):
    designs = np.ones((5, 1)), np.eye(2)[[0, 0, 1, 1, 1]]
    e = np.array([residuals(X, v.y) for X in designs])
    d = np.array([misses(X, v.y, np.arange(5)) for X in designs])
    assert np.array([v.e_one, v.e_two, v.d_two]) == pytest.approx(
        np.r_[e, d[1:]]
    )
    assert [*v.err, *v.cv] == pytest.approx(np.mean(np.r_[e, d] ** 2, axis=1))
    assert [v.mean, *v.means] == pytest.approx((v.y - e)[[0, 1, 1], [0, 0, 2]])


@every_draw
def test_fold_errors(v):
    printed = v.shown.to_numpy()[:, :5]
    for degree, row in enumerate(printed, 1):
        d = misses(np.vander(v.speed, degree + 1), v.fuel, v.folds)
        assert row == pytest.approx(np.bincount(v.folds, d**2) / 8, abs=0.0051)
        assert v.cv[degree - 1] == pytest.approx(np.mean(d**2), abs=0.0051)
    se = stats.sem(printed[v.best - 1])
    assert [v.se, v.squares] == pytest.approx([se, 20 * se**2])
    cv = v.cv.round(2)
    assert v.best == cv.argmin() + 1
    assert v.simple == np.argmax(cv <= cv.min() + se) + 1
    assert v.shown.isna().sum().sum() == 3


@every_draw
def test_expected_press(v):
    # A linear map's mean squares are those of its answers to the unit vectors.
    I, cases = np.eye(v.n), np.arange(v.n)
    X = np.random.default_rng(0).normal(size=(v.n, v.k))
    H = I - residuals(X, I)
    squares = np.sum(misses(X, I, cases) ** 2, axis=1)
    assert squares == pytest.approx(1 / (1 - H.diagonal()))
    assert (
        squares.mean()
        > v.bound
        > v.inside
        == pytest.approx(1 + np.sum(H**2) / v.n)
    )
    angles = 2 * np.pi * np.outer(cases, np.arange(1, v.k // 2 + 1)) / v.n
    even = np.c_[np.cos(angles), np.sin(angles), np.ones(v.n)][:, : v.k]
    assert np.sum(misses(even, I, cases) ** 2) / v.n == pytest.approx(v.bound)


@every_draw
def test_vineyards(v):
    X = np.c_[np.ones(72), v.table.loc[:, "sun":"s8"]]
    y, fold, site = v.table[["sugar", "fold", "vineyard"]].to_numpy().T
    for j, A in enumerate([X[:, :2], X]):
        errors = residuals(A, y), misses(A, y, fold), misses(A, y, site)
        assert [v.err[j], v.dealt[j], v.whole[j]] == pytest.approx(
            np.mean(np.square(errors), axis=1)
        )
    assert v.dealt[1] < v.dealt[0]
    assert v.whole[1] > 2 * v.whole[0]


@every_draw
def test_neighbours(v):
    S = np.array([np.convolve(row, [1, 2, 1], "same") / 4 for row in np.eye(6)])
    S[[0, 5]] = np.eye(6)[[0, 5]]
    line = np.vander(np.arange(6), 2)
    assert v.fitted == pytest.approx(S @ v.y)
    assert S @ line == pytest.approx(line)
    assert (np.trace(S), np.sum(S**2)) == (4, 3.5)
    assert v.expected == pytest.approx(
        v.variance * np.sum(np.c_[np.eye(6), S] ** 2) / 6
    )
    err = np.mean(np.square([v.y - S @ v.y, residuals(line, v.y)]), axis=1)
    assert [v.rss, v.line_rss] == pytest.approx(6 * err, abs=0.5)
    optimism = 2 * v.variance * np.array([np.trace(S), 2]) / 6
    assert v.scores == pytest.approx(err + optimism, abs=0.09)
