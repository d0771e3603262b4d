from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize_scalar
from sklearn.linear_model import (
    Lasso,
    LinearRegression,
    lars_path,
    lasso_path,
    ridge_regression,
)

from draws import every_draw

# Gauss-Hermite quadrature: exact for quadratics of a standard normal variable.
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(2)
WEIGHTS /= WEIGHTS.sum()


@every_draw
def test_five_cases(v):
    paired, apart = stats.ttest_rel(v.L, v.M), stats.ttest_ind(v.L, v.M)
    assert v.gap == pytest.approx(v.L.mean() - v.M.mean())
    assert (v.t, v.se) == pytest.approx(
        (paired.statistic, stats.sem(v.L - v.M))
    )
    assert v.var_gap == pytest.approx(stats.tvar(v.L - v.M))
    assert (abs(v.t) > 2.78) == (paired.pvalue < 0.05)
    assert v.unpaired == pytest.approx(v.gap / apart.statistic)
    assert v.r == pytest.approx(stats.pearsonr(v.L, v.M).statistic)
    assert min(*v.L, *v.M) > 0


@every_draw
def test_between_knots(v):
    alphas, active, coefs = lars_path(v.X, v.y, method="lasso")
    knots = np.c_[20 * alphas, coefs.T][:3]
    assert v.shown.to_numpy() == pytest.approx(knots, abs=0.0051)
    assert active[2] == 2
    assert coefs[2, 3] != 0
    assert 0 < v.way < 1
    lasso = Lasso(v.lam / 20, fit_intercept=False, tol=1e-10).fit(v.X, v.y)
    assert v.lasso == pytest.approx(lasso.coef_, abs=0.01)
    refit = np.linalg.lstsq(v.X[:, :2], v.y)[0]
    assert v.relaxed == pytest.approx([*refit, 0], abs=0.02)
    first, other, third, noise = np.transpose([*product(NODES, repeat=4)])
    second = v.rho * first + np.sqrt(1 - v.rho**2) * other
    new = np.c_[first, second, third]
    for coef, error in zip([v.lasso, v.relaxed], v.errors, strict=True):
        misses = new @ v.truth + 2 * noise - new @ coef
        assert error == pytest.approx(np.mean(misses**2))


def oracles(beta):
    """Find the best ridge risk by search, and the best subset's by trial."""

    def risks(factor):
        return (factor * (beta[:, None] + NODES) - beta[:, None]) ** 2 @ WEIGHTS

    ridge = minimize_scalar(lambda f: risks(f).sum(), bounds=(0, 1)).fun
    return ridge, np.minimum(risks(0), risks(1)).sum()


@every_draw
def test_two_oracles(v):
    for square in 0.1, 1, 0.99 * v.edge, 1.01 * v.edge, 50:
        beta = np.sqrt(square) * (np.arange(v.p) < v.k)
        (R, S), B = oracles(beta), beta @ beta
        assert pytest.approx((v.p * B / (v.p + B), v.k * min(square, 1))) == (
            R,
            S,
        )
        assert (R < S) == (square < v.edge)
        assert S <= 2 * R
    R, S = oracles(np.random.default_rng(0).normal(size=v.p))
    assert S <= 2 * R
    assert oracles(np.sqrt(v.p) * np.eye(v.p)[0]) == pytest.approx((v.p / 2, 1))


def losses(name, X, y, train, lambdas):
    """Give every row's squared error, for each of these falling penalties."""
    Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    y = y - y[train].mean()
    if name == "lasso":
        options = {"tol": 1e-10, "max_iter": 100_000}
        alphas = lambdas / train.sum()
        coefs = lasso_path(Z[train], y[train], alphas=alphas, **options)[1]
    else:
        copies = np.tile(y[train, None], len(lambdas))
        coefs = ridge_regression(Z[train], copies, lambdas).T
    return (y[:, None] - Z @ coefs.reshape(20, -1)) ** 2


@every_draw
def test_orchards(v):
    *columns, y, fold = v.table.to_numpy().T
    X, lambdas = np.transpose(columns), np.geomspace(128, 1, 8)
    blocks, tests = [np.arange(200) // 40 == b for b in range(5)], {}
    for name in "ridge", "lasso":
        cv = sum(
            losses(name, X, y, (fold > 0) & (fold != f), lambdas)[fold == f]
            for f in range(1, 6)
        )
        best = lambdas[[cv.sum(axis=0).argmin()]]
        assert v.chosen[name] == pytest.approx(best[0])
        tests[name] = np.array(
            [losses(name, X, y, b, best)[~b, 0] for b in blocks]
        )
        assert v.errors[name] == pytest.approx(tests[name][0].mean())
    assert list(blocks[0]) == list(fold > 0)
    paired = tests["ridge"] - tests["lasso"]
    assert v.gaps == pytest.approx(paired.mean(axis=1), abs=1e-6)
    assert (v.gap, v.se) == pytest.approx((v.gaps[0], stats.sem(paired[0])))
    p = stats.ttest_1samp(paired[0], 0).pvalue
    assert (abs(v.gap) > 2 * v.se) == (p < 0.05)
    for name, design in {"least squares": X, "baseline": 0 * X}.items():
        fit = LinearRegression().fit(design[:40], y[:40])
        error = np.mean((y[40:] - fit.predict(design[40:])) ** 2)
        assert v.errors[name] == pytest.approx(error)
