import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from draws import every_draw


def line(x, y, **options):
    return sm.OLS(np.asarray(y), sm.add_constant(np.asarray(x))).fit(**options)


def studentised(fit):
    y, X = fit.model.endog, fit.model.exog
    dummies = (np.column_stack([X, u]) for u in np.eye(len(y)))
    rss = np.array([np.linalg.lstsq(A, y)[1][0] for A in dummies])
    return np.sqrt((fit.ssr - rss) / rss * (fit.df_resid - 1))


@every_draw
def test_far_case(v):
    # Make 25 real cases that have the printed summary.
    spread = np.sqrt((v.sxx - v.dx**2 * 25 / 24) / 24)
    rest = v.x_bar - v.dx / 24 + spread * np.tile([1, -1], 12)
    noise = np.tile([1, 1, -1, -1], 6) * np.sqrt(v.rss_without / 24)
    x = np.append(rest, v.x)
    y = v.slope_without * x + np.append(noise, v.d)
    fit, without = line(x, y), line(rest, y[:-1])
    assert (x.mean(), 25 * x.var()) == pytest.approx((v.x_bar, v.sxx))
    assert abs(x - v.x_bar).argmax() == 24
    assert (fit.params[1], fit.ssr) == pytest.approx((v.slope, v.rss))
    assert (fit.resid[-1], without.scale) == pytest.approx((v.e, v.sigma**2))
    assert fit.get_influence().hat_matrix_diag[-1] == pytest.approx(v.h)
    assert (v.slope > without.params[1]) == (v.d * v.dx > 0)
    t = line(np.column_stack([x, np.eye(25)[-1]]), y)
    assert t.tvalues[-1] == pytest.approx(v.r_star)
    assert v.is_outlier == (25 * t.pvalues[-1] < 0.05)
    assert studentised(fit).argmax() == 24
    assert stats.t.isf([0.025, 0.001], 22) == pytest.approx(
        [2.07, 3.5], abs=0.005
    )


@every_draw
def test_fish_tanks(v):
    by_tank = {"cov_type": "cluster", "cov_kwds": {"groups": v.tank}}
    fits = [
        line(v.x, v.y, use_t=True, **options)
        for options in [{}, {"cov_type": "HC3"}, by_tank]
    ]
    assert [*v.shown["se"]] == pytest.approx(
        [f.bse[1] for f in fits], abs=0.0051
    )
    assert (v.low, v.high) == pytest.approx(fits[2].conf_int()[1], abs=0.05)
    assert (v.low > 0) == (fits[2].pvalues[1] < 0.05)
    assert fits[0].pvalues[1] < 0.05
    assert 0 < v.rho < 1

    def variance(x, k, rho):
        c = np.linalg.pinv(sm.add_constant(x.repeat(k)))[1].reshape(-1, k)
        return np.sum(c @ (rho + (1 - rho) * np.eye(k)) * c)

    x = v.x[:: v.k]
    now = variance(x, v.k, v.rho)
    assert now / variance(x, v.k, 0) == pytest.approx(v.ratio)
    assert variance(x, 2 * v.k, v.rho) / now == pytest.approx(v.shrink**2)
    assert variance(x.repeat(2), v.k, v.rho) / now == pytest.approx(0.5)


@every_draw
def test_company(v):
    # Place the copies so that their leverage is the one in the question.
    rest = np.tile([-1.0, 1.0], 4)
    far = np.sqrt(8 * v.h / (1 - v.k * v.h) - 1)
    x = np.append(np.full(v.k, far), rest)
    y = np.random.default_rng(0).normal(size=len(x))
    fit, b = line(x, y), line(rest, y[v.k :]).params
    assert fit.get_influence().hat_matrix_diag[0] == pytest.approx(v.h)
    size = fit.resid[: v.k].sum() / (1 - v.k * v.h)
    assert fit.params - b == pytest.approx(
        size * fit.normalized_cov_params @ [1, far]
    )
    y[: v.k] = 50
    full = line(x, y).params
    assert full - b == pytest.approx(
        v.ratio * (full - line(x[1:], y[1:]).params)
    )
    x[: v.k] = 1000
    assert line(x, y).get_influence().hat_matrix_diag[0] < 1 / v.k


@every_draw
def test_braking(v):
    trial, speed, distance = v.table.sort_values("speed").to_numpy().T
    fit, logged = line(speed, distance), line(np.log(speed), np.log(distance))
    assert (v.line.intercept, *v.line.coef) == pytest.approx(fit.params)
    thirds = np.split(fit.resid, 3)
    assert v.means == pytest.approx([e.mean() for e in thirds])
    assert v.spreads == pytest.approx([stats.tstd(e) for e in thirds])
    assert [*np.sign(v.means), v.spreads.argmax()] == [1, -1, 1, 2]
    size = studentised(fit)
    assert 120 * stats.t.sf(v.limit, 57) == pytest.approx(0.05)
    assert [*trial[size > v.limit]] == [v.trial]
    assert fit.resid[size.argmax()] > 0
    assert v.worst == pytest.approx(size.max())
    assert v.limit > v.worst_logged == pytest.approx(studentised(logged).max())
    assert (v.low, v.high) == pytest.approx(logged.conf_int()[1])
    assert v.plain == pytest.approx(
        fit.get_prediction([1, 30]).conf_int(obs=True)[0]
    )
    ends = logged.get_prediction([1, np.log(30)]).conf_int(obs=True)[0]
    assert v.scaled == pytest.approx(np.exp(ends))
    assert v.plain[0] < 0
    assert np.ptp(v.plain) > 4 * np.ptp(v.scaled)


@every_draw
def test_unequal_groups(v):
    # A quadratic form's mean is its sum over the errors, taken one at a time.
    x = np.repeat([1.0, 0.0], [v.n1, v.n0])
    one, zero = (
        line(x, np.sqrt(variance) * np.eye(len(x))[i])
        for i, variance in [(0, v.v1), (-1, v.v0)]
    )

    def mean(form):
        return v.n1 * form(one) + v.n0 * form(zero)

    assert v.actual == pytest.approx(mean(lambda f: f.params[1] ** 2))
    assert v.rss == pytest.approx(mean(lambda f: f.ssr))
    assert v.pooled == pytest.approx(mean(lambda f: f.scale))
    assert v.usual == pytest.approx(mean(lambda f: f.bse[1] ** 2))
    assert (
        v.actual < v.robust == pytest.approx(mean(lambda f: f.HC3_se[1] ** 2))
    )
    assert (v.usual < v.actual) == (v.v1 > v.v0)
