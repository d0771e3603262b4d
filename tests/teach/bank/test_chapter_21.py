import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.sandbox.regression.gmm import IV2SLS

from draws import every_draw


def ols(y, *columns, **options):
    design = np.column_stack([np.ones(len(y)), *columns])
    return sm.OLS(np.asarray(y), design).fit(**options)


def directions(n, count):
    """Give centred, orthonormal vectors, to build data with exact moments."""
    raw = np.random.default_rng(0).normal(size=(n, count))
    return np.linalg.qr(raw - raw.mean(axis=0)).Q.T


@every_draw
def test_fertiliser_trial(v):
    def plots(n, depth, mean, slope, variance):
        dx, noise = directions(n, 2) * np.sqrt(n - 1)
        dy = slope * dx + np.sqrt(variance - slope**2) * noise
        return depth + dx, mean + dy

    x1, y1 = plots(v.n1, v.x1, v.y1, v.slope1, v.var1)
    x0, y0 = plots(v.n0, v.x0, v.y0, v.slope0, v.var0)
    x, y, d = np.r_[x1, x0], np.r_[y1, y0], np.repeat([1, 0], [v.n1, v.n0])
    plain = ols(y, d, cov_type="HC2")
    assert (v.effect, v.se) == pytest.approx((plain.params[1], plain.bse[1]))
    assert (v.effect > 2 * v.se) == (plain.pvalues[1] < 0.05)
    assert v.centre == pytest.approx(x.mean())
    height, gap, *_ = ols(y, d, x - x.mean(), d * (x - x.mean())).params
    assert (v.height0, v.height1) == pytest.approx((height, height + gap))


@every_draw
def test_tutoring_vouchers(v):
    pairs = [(v.score, v.hours), (v.hours, v.voucher), (v.score, v.voucher)]
    fits = [ols(y, x, cov_type="HC3") for y, x in pairs]
    exact = np.array([(fit.params[1], fit.bse[1]) for fit in fits])
    assert v.shown.to_numpy() == pytest.approx(exact, abs=0.0051)
    for t, fit in [(v.t_push, fits[1]), (v.t_gain, fits[2])]:
        rounding = 0.0051 * (1 + abs(t)) / fit.bse[1]
        assert t == pytest.approx(fit.tvalues[1], abs=rounding)
    assert 0 < v.t_push < 2.5 or v.t_push > 8
    assert (abs(v.t_gain) > 1.96) == (fits[2].pvalues[1] < 0.05)
    D, Z = sm.add_constant(v.hours), sm.add_constant(v.voucher)
    for shown, leak in [(v.estimate, 0), (v.corrected, v.leak)]:
        slope = IV2SLS(v.score - leak * v.voucher, D, Z).fit().params[1]
        rounding = 0.0051 * (1 + abs(slope)) / v.push
        assert shown == pytest.approx(slope, abs=rounding)


@every_draw
def test_misplaced_instrument(v):
    z, u, noise = directions(12, 3)
    d = np.sqrt(v.rho2) * z + np.sqrt(1 - v.rho2) * u
    y = v.tau * d + (v.a - v.tau) / np.sqrt(1 - v.rho2) * u + noise
    assert stats.pearsonr(z, d).statistic ** 2 == pytest.approx(v.rho2)
    assert ols(y, d).params[1] == pytest.approx(v.a)
    _, b, c = ols(y, d, 3 * z).params
    assert b == pytest.approx(v.b)
    assert c == pytest.approx(-(b - v.tau) * ols(d, 3 * z).params[1])
    assert abs(c) > 0.01


@every_draw
def test_thermostats(v):
    y, d = v.table["gas"], v.table["smart"].to_numpy()
    estates = pd.get_dummies(v.table["estate"]).to_numpy(float)
    assert v.raw == pytest.approx(stats.linregress(d, y).slope)
    assert v.sizes == pytest.approx(estates.sum(axis=0))
    assert v.shares == pytest.approx(d @ estates / v.sizes)
    full = sm.OLS(y.to_numpy(), np.c_[estates, d[:, None] * estates])
    full = full.fit(cov_type="HC2")
    assert np.r_[v.bases, v.effects] == pytest.approx(full.params)
    assert v.errors == pytest.approx(full.bse[3:])
    mean = full.t_test(np.r_[0, 0, 0, v.sizes / 600])
    assert (v.average, v.se) == pytest.approx(
        (mean.effect.item(), mean.sd.item())
    )
    assert v.coef == pytest.approx(ols(y, d, estates[:, 1:]).params[1])
    assert v.weights == pytest.approx(
        ols(d, estates[:, 1:]).resid ** 2 @ estates
    )
    even = "ABC".index(v.even)
    assert v.shares[even] == 0.5
    assert v.part == pytest.approx(estates[:, even].mean())
    assert v.pull == pytest.approx(v.weights[even] / v.weights.sum())
    assert even == np.argmin(v.effects if v.coef < v.average else -v.effects)
    assert max(v.coef, v.average) < 0
    assert abs(v.coef - v.average) > 10
    assert v.raw - v.average > 10 * v.se


@every_draw
def test_missing_column(v):
    along_d, along_e, other = directions(8, 3)
    d = np.sqrt(v.rss_d) * along_d
    y = v.coef * d + np.sqrt(v.rss_y) * along_e

    def column(rd2, ry2, sign=1):
        rest = np.sqrt(ry2) * along_e + np.sqrt(1 - ry2) * other
        return sign * np.sqrt(rd2) * along_d + np.sqrt(1 - rd2) * rest

    for sign in (1, -1):
        u = column(v.rd2, v.ry2, sign)
        fit = ols(y, d, u)
        assert (fit.ssr, ols(d, u).ssr) == pytest.approx((v.left_y, v.left_d))
        assert fit.params[1] == pytest.approx(v.coef - sign * v.move)
    assert abs(v.coef - v.move) > 0.3
    for u in (column(v.rd2, v.needed), column(v.floor, 1)):
        assert ols(y, d, u).params[1] == pytest.approx(0, abs=1e-8)
    assert v.f2 == pytest.approx(v.floor / (1 - v.floor))
    assert ols(y, d, column(1 - 1e-6, 1e-4)).params[1] < 0
