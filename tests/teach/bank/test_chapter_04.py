import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from draws import every_draw


def fitted(y, *terms):
    """Fit an intercept, and dummies for every term that is text."""
    columns = [
        t if t.dtype.kind in "if" else pd.get_dummies(t, drop_first=True)
        for t in terms
    ]
    X = np.column_stack([np.ones(len(y)), *columns])
    return OLS(np.asarray(y), X).fit()


@every_draw
def test_three_diets(v):
    groups = [
        mean + np.sqrt(variance) * stats.zscore(np.arange(size), ddof=1)
        for size, mean, variance in zip(
            v.sizes, v.means, v.variances, strict=True
        )
    ]
    test, y = stats.f_oneway(*groups), np.concatenate(groups)
    assert (v.F, v.overall) == pytest.approx((test.statistic, y.mean()))
    assert v.between + v.within == pytest.approx(12 * y.var())
    assert (v.cut < v.F) == (test.pvalue < 0.05)
    assert v.cut == round(stats.f.isf(0.05, 2, 9), 2)


@every_draw
def test_offices(v):
    both = fitted(v.rows.pay, v.rows.years, v.rows.office)
    years = fitted(v.rows.pay, v.rows.years)
    F, p, _ = both.compare_f_test(years)
    assert (v.F, v.variance, v.t) == pytest.approx(
        (F, both.scale, abs(both.tvalues[1])), abs=0.03
    )
    assert (v.tss, v.partial) == pytest.approx(
        (both.centered_tss, years.ssr - both.ssr), abs=0.151
    )
    assert (v.cut < v.F) == (p < 0.05)
    assert v.cut == round(stats.f.isf(0.05, 3, both.df_resid), 2)
    assert fitted(v.rows.pay, v.rows.office).ess > 2.9 * v.partial > 0


@every_draw
def test_lack_of_fit(v):
    rng = np.random.default_rng(0)
    x, mu = rng.normal(size=(2, v.K))
    y = mu[:, None, None] + rng.normal(size=(v.K, v.r, 4000))
    line, rss, *_ = np.polyfit(x.repeat(v.r), y.reshape(-1, 4000), 1, full=True)
    gaps = y.mean(axis=1) - np.outer(x, line[0]) - line[1]
    A, B = v.r * np.sum(gaps**2, axis=0), v.r * y.var(axis=1).sum(axis=0)
    assert np.allclose(rss, A + B)
    d = mu - np.polyval(np.polyfit(x, mu, 1), x)
    assert A.mean() == pytest.approx(v.K - 2 + v.r * d @ d, rel=0.05)
    null = v.r * np.sum((gaps - d[:, None]) ** 2, axis=0)
    F = (null / (v.K - 2)) / (B / v.m)
    assert stats.kstest(F, "f", [v.K - 2, v.m]).statistic < 0.04


@every_draw
def test_barley(v):
    y, variety, farm = v.table.harvest, v.table.variety, v.table.farm
    both = fitted(y, variety, farm)
    for ours, large, small in [
        (v.one, fitted(y, variety), fitted(y)),
        (v.two, both, fitted(y, farm)),
    ]:
        row = ours.loc["variety"]
        assert (row.F, row.p, 4) == pytest.approx(large.compare_f_test(small))
        assert v.one.ss.variety == pytest.approx(small.ssr - large.ssr)
        assert ours.ss.residual == pytest.approx(large.ssr)
    assert v.one.p.variety > 0.05 > v.two.p.variety
    order = np.argsort(np.r_[0, both.params[1:5]])
    assert (v.best, v.fourth) == ("ABCDE"[order[4]], "ABCDE"[order[1]])
    contrast = np.eye(10)[order[4]] - np.eye(10)[order[1]]
    (limits,) = both.t_test(np.r_[0, contrast[1:]]).conf_int(0.005)
    assert limits == pytest.approx(v.gap + v.cut * v.se * np.array([-1, 1]))


@every_draw
def test_two_slopes(v):
    Q = np.linalg.qr(np.vander(np.arange(23.0), 4, increasing=True)).Q
    X = Q[:, 1:3] @ np.linalg.cholesky(np.linalg.inv(v.C)).T
    fit = fitted(X @ v.b + v.sigma * np.sqrt(20) * Q[:, 3], X)
    assert fit.bse[1:] == pytest.approx(v.se)
    assert (fit.fvalue, v.adjugate @ v.C) == (
        pytest.approx(v.F),
        pytest.approx(v.det * np.eye(2)),
    )
    assert min(fit.pvalues[1:]) > 0.06 > 0.02 > fit.f_pvalue
    assert np.corrcoef(X.T)[0, 1] > 0.85
    assert v.t_cut == round(stats.t.isf(0.025, fit.df_resid), 2)
    assert v.f_cut == round(stats.f.isf(0.05, 2, fit.df_resid), 2)
    assert v.se_sum == pytest.approx(fit.t_test([0, 1, 1]).sd.item())
    for end in v.low, v.high:  # the best fit with this sum is on the ellipse
        F = fit.f_test(([0, 1, 1], end)).fvalue / 2
        assert v.f_cut == pytest.approx(F)
    assert v.claim < v.high
