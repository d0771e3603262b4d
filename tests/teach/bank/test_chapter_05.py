import numpy as np
import pytest
from statsmodels.regression.linear_model import GLS, OLS, WLS

from draws import every_draw


def multipliers(X, cov):
    """Find the best rules by fitting each unit vector in turn."""
    return np.transpose([GLS(y, X, cov).fit().params for y in np.eye(len(X))])


@every_draw
def test_two_rules(v):
    fair, unfair = v.rules[v.fair] / 10, v.rules[v.unfair] / 10
    line = 17 + 3 * v.x
    assert (fair @ line, unfair @ line) == pytest.approx((3, 3 * v.scale))
    assert (fair.sum(), unfair.sum()) == pytest.approx((0, 0))
    assert v.scale != 1
    assert v.length == pytest.approx(fair @ fair)
    best = np.polyfit(v.x, np.eye(4), 1)[0]
    assert 10 * best == pytest.approx([-3, -1, 1, 3])
    assert v.d == pytest.approx(10 * (fair - best))
    assert v.d @ best == pytest.approx(0)


@every_draw
def test_contest(v):
    def errors(theta):
        average = theta + noise
        return [np.mean((s * average - theta) ** 2) for s in (1, v.s)]

    noise = v.errors.mean(axis=1)
    average, shrunk = errors(v.theta)
    assert (v.mse_average, v.mse_shrunk) == pytest.approx(
        (average, shrunk), rel=0.01
    )
    assert abs(shrunk / average - 1) > 0.1
    assert np.divide(*errors(v.limit)) == pytest.approx(1, abs=0.01)
    assert v.shown["sd"].idxmax() == "average"
    assert v.shown["sd"]["tapered"] < 0.92 * v.errors.std() / np.sqrt(v.n)


@every_draw
def test_shared_error(v):
    X = np.c_[np.ones(6), np.random.default_rng(0).normal(size=(6, 2))]
    cov, C = np.eye(6) + v.k, np.linalg.pinv(X)
    assert np.allclose(multipliers(X, cov), C)
    assert np.trace((np.eye(6) - X @ C) @ cov) == pytest.approx(6 - 3)
    shortfall = C @ cov @ C.T - np.linalg.inv(X.T @ X)
    assert np.allclose(shortfall, np.diag([v.k, 0, 0]))
    X = np.array([[1], [v.x]])
    assert v.best == pytest.approx(multipliers(X, cov[:2, :2])[0])
    assert v.ordinary == pytest.approx(np.linalg.pinv(X)[0])
    assert v.best[0] < v.ordinary[0] - 0.01


@every_draw
def test_wells(v):
    depth, samples, y = v.table.to_numpy().T
    X = np.c_[np.ones(30), depth]
    ordinary, weighted = OLS(y, X).fit(), WLS(y, X, samples).fit()
    assert (v.ordinary.coef[0], v.weighted.coef[0]) == pytest.approx(
        (ordinary.params[1], weighted.params[1])
    )
    assert v.weighted.sigma**2 == pytest.approx(weighted.scale)
    unit_errors = np.diag(samples**-0.5)
    sds = [
        np.linalg.norm(np.polyfit(depth, unit_errors, 1, w=w)[0])
        for w in (None, samples**0.5)
    ]
    assert [v.sd_ordinary, v.sd_weighted] == pytest.approx(sds)
    assert v.ratio > 1.05
    assert (v.printed, v.honest) == pytest.approx(
        (ordinary.bse[1], sds[0] * np.sqrt(weighted.scale))
    )
    assert (v.printed < v.honest) == v.noisy_ends
    lever = abs(depth - depth.mean())
    few, many = lever[samples < 3].mean(), lever[samples >= 3].mean()
    assert (few > many) == v.noisy_ends
    assert y.min() > 0


@every_draw
def test_weighings(v):
    X = np.array([[1, 0], [0, 1], [1, 1]])
    fit = WLS(np.array(v.y), X, 1 / v.variances).fit()
    assert (v.estimate, v.least) == pytest.approx(
        (fit.params[0], fit.normalized_cov_params[0, 0])
    )
    assert v.t == pytest.approx(
        fit.model.pinv_wexog[0, 2] / v.variances[2] ** 0.5
    )
    c = np.linalg.pinv(X)[0]
    assert (1 / 3, v.ordinary) == pytest.approx((c[2], c**2 @ v.variances))
    assert abs(v.ordinary - v.variances[0]) > 0.1
    assert v.ordinary > v.least + 1e-3
