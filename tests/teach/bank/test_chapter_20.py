from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from draws import every_draw


def fit_line(x, y):
    return sm.OLS(y, np.vander(x, 2, increasing=True)).fit()


@every_draw
def test_two_readings(v):
    # Eight equally likely patients have exactly the moments that are given.
    signs = np.array(list(product([-1, 1], repeat=3))).T
    x = v.mean + np.sqrt(v.var_x) * signs[0]
    first, second = x + np.sqrt(v.var_w - v.var_x) * signs[1:]
    y = v.mean_y + v.cov / v.var_x * (x - v.mean)
    assert np.cov(first, y, ddof=0)[0] == pytest.approx([v.var_w, v.cov])
    assert np.polyfit(first, y, 1) == pytest.approx([v.slope, v.intercept])
    assert np.polyfit(x, y, 1)[0] == pytest.approx(v.true_slope)
    assert np.corrcoef(first, second)[0, 1] == pytest.approx(v.reliability)
    again = np.polyval(np.polyfit(first, second, 1), v.first)
    assert v.expected == pytest.approx(again)
    assert 0 <= v.expected - v.second < (v.first - v.second) / 2


@every_draw
def test_two_towns(v):
    fits = list(map(fit_line, v.degrees, v.use))
    for fit, x, town in zip(fits, v.degrees, v.shown, strict=True):
        thirds = np.split(fit.resid[np.argsort(x)], [67, 134])
        cold, middle, warm = map(np.mean, thirds)
        top = [x.mean(), fit.params[1], fit.bse[1], fit.HC3_se[1]]
        printed = v.shown[town].tolist()
        assert printed == pytest.approx([*top, cold, middle, warm], abs=6e-4)
        assert min(cold, warm) > 0 > middle
        assert fit.HC3_se[1] > 1.35 * fit.bse[1]
    north, south = fits
    interval = north.get_robustcov_results("HC3", use_t=False).conf_int()[1]
    assert (v.lower, v.upper) == pytest.approx(interval, abs=2e-3)
    # One fit with a line for each town tests the difference directly.
    x, town = v.degrees.ravel(), np.repeat([0, 1], 200)
    X = np.column_stack([x**0, x, town, x * town])
    both = sm.OLS(v.use.ravel(), X).fit(cov_type="HC3")
    found = both.params[3], both.bse[3], both.tvalues[3]
    assert (v.gap, v.se_gap, v.z) == pytest.approx(found, rel=0.01)
    assert (v.z > 1.96) == (both.pvalues[3] < 0.05)
    assert v.gap > 1.96 * np.hypot(north.bse[1], south.bse[1])
    assert v.degrees[1].mean() > v.degrees[0].mean()


@every_draw
def test_beyond_the_data(v):
    assert v.a < v.b < v.t
    grid = np.append(np.linspace(v.a, v.b, 200), v.t)
    x, curves = grid[:-1], [np.exp(-grid), grid**4, np.hypot(1, grid - v.b)]
    for mu, shape in product(curves, [(1, 1), (1, 9), (9, 1)]):
        density = stats.beta.pdf(np.linspace(0.01, 0.99, 200), *shape)
        line = np.polyfit(x, mu[:-1], 1, w=np.sqrt(density))
        eta = mu - np.polyval(line, grid)
        mean = np.average((x - v.t) * eta[:-1], weights=density)
        assert mean == pytest.approx(0, abs=1e-8)
        assert np.count_nonzero(np.diff(np.sign(eta))) <= 2
        assert eta[-1] > 0


@every_draw
def test_five_doses(v):
    # Ten cases make up the population, so HC0 on them is the exact sandwich.
    x = np.tile(np.arange(-2, 3), 2)
    y = np.tile(v.mu, 2) + np.repeat([-1, 1], 5) * np.sqrt(v.noise)
    fit = fit_line(x, y)
    assert (v.level, v.slope) == pytest.approx(fit.params)
    assert v.eta == pytest.approx(v.mu - fit.fittedvalues[:5])
    assert v.squares == pytest.approx(np.mean(fit.resid.reshape(2, 5) ** 2, 0))
    assert v.filling == pytest.approx(np.mean((x * fit.resid) ** 2))
    assert v.sandwich == pytest.approx(10 * fit.HC0_se[1] ** 2)
    assert v.usual == pytest.approx(fit.df_resid * fit.bse[1] ** 2)
    noises = np.sqrt(v.noise) * np.array(list(product([-1, 1], repeat=5)))
    slopes = np.polyfit(x[:5], (v.mu + noises).T, 1)[0]
    assert v.fixed == pytest.approx(5 * slopes.var())
    assert v.fixed < v.sandwich
    assert abs(v.usual - v.sandwich) > 0.1


@every_draw
def test_turbine(v):
    x, y = v.table["speed"].to_numpy(), v.table["power"].to_numpy()
    line = np.polyfit(x, y, 1)
    assert v.line.coef[0] == pytest.approx(line[0])
    assert v.by_line == pytest.approx(np.polyval(line, 28))
    assert v.windy == pytest.approx(np.polyfit(x[x >= 12], y[x >= 12], 1)[0])
    assert abs(v.windy) < line[0] / 2
    assert y.max() <= 2000 < v.by_line
    assert x.max() <= 16
    assert v.by_spline > 500

    # The penalty is 13 extra rows, and each case is really left out.
    at = np.append(x, 28)
    hinges = [(at - knot).clip(0) for knot in range(3, 16)]
    B = np.column_stack([at**0, at, *hinges])
    target, errors = np.append(y, np.zeros(13)), {}
    for lam, shown in zip([0.1, 1, 10, 100], v.scores.to_numpy(), strict=True):
        A = np.vstack([B[:-1], np.sqrt(lam) * np.eye(15)[2:]])
        others = A.T * (1 - np.eye(120, 133))[:, None]
        coefs = np.linalg.solve(others @ A, (others @ target)[..., None])
        errors[lam] = np.mean((y - np.sum(B[:-1] * coefs[..., 0], 1)) ** 2)
        df = np.sum(np.linalg.qr(A).Q[:120] ** 2)
        assert shown == pytest.approx([df, errors[lam]])
        if lam == v.best:
            storm = B[-1] @ np.linalg.lstsq(A, target)[0]
            assert v.by_spline == pytest.approx(storm)
    assert v.best == min(errors, key=errors.get)
