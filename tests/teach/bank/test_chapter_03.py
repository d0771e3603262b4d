import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from draws import every_draw


@every_draw
def test_one_more_case(v):
    x = v.x_bar + np.sqrt(v.sxx / 16) * np.repeat([-1, 1], 8)
    y = v.intercept + v.slope * x + np.sqrt(v.rss / 16) * np.tile([-1, 1], 8)
    fit = OLS(y, np.c_[np.ones(16), x]).fit()
    new = fit.get_prediction([1, v.at])
    assert v.sigma**2 == pytest.approx(fit.scale)
    assert [v.fit, v.se, v.se_new] == pytest.approx(
        np.r_[new.predicted_mean, new.se_mean, new.se_obs]
    )
    assert v.cut == round(stats.t.ppf(0.975, fit.df_resid), 2)
    (low, high), (lowest, highest) = *new.conf_int(), *new.conf_int(obs=True)
    assert not low < v.new < high
    assert v.surprising != (lowest < v.new < highest)


@every_draw
def test_courier(v):
    X, y = v.rows.to_numpy()[:, :2], v.rows["minutes"].to_numpy()
    fit = OLS(y, np.c_[np.ones(24), X]).fit()
    assert v.cut == round(stats.t.ppf(0.975, fit.df_resid), 2)
    assert (v.se_house, v.se_flat) == pytest.approx(fit.bse[1:], abs=0.011)
    assert v.t_flat == pytest.approx(fit.tvalues[2], rel=0.03)
    allowed, gap = fit.t_test(([0, 0, 1], v.allowed)), fit.t_test([0, -1, 1])
    assert v.t_allowed == pytest.approx(allowed.tvalue.item(), 0.03, 0.03)
    assert (abs(v.t_allowed) > v.cut) == (allowed.pvalue < 0.05)
    assert (v.gap, v.se_gap) == pytest.approx(
        (gap.effect.item(), gap.sd.item()), abs=0.015
    )
    assert (v.gap > v.cut * v.se_gap) == (gap.pvalue < 0.05)


@every_draw
def test_replication(v):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(v.n, v.width))
    designs = X, np.tile(X, (v.k, 1))
    (first, rss, *_), (second, more, *_) = (
        np.linalg.lstsq(A, rng.normal(size=(len(A), 4000))) for A in designs
    )
    D, v_j = second[0] - first[0], np.linalg.inv(X.T @ X)[0, 0]
    assert D.var() == pytest.approx(v.ratio * v_j, rel=0.1)
    inside = abs(D) < stats.t.ppf(0.975, v.m) * np.sqrt(rss / v.m * v_j)
    assert inside.mean() == pytest.approx(v.chance, abs=0.02)
    assert v.chance < 0.945
    assert np.mean(rss + more) == pytest.approx(v.pooled, abs=0.9)
    T = D / np.sqrt(v.ratio * v_j * (rss + more) / v.pooled)
    assert stats.kstest(T, "t", [v.pooled]).statistic < 0.04


@every_draw
def test_sleep(v):
    assert set(v.table.value_counts()) == {v.k}
    rows = v.table.drop_duplicates()
    raw, mended = (
        stats.linregress(t.sleep, t.reaction) for t in (v.table, rows)
    )
    for ours, line in (v.raw, raw), (v.mended, mended):
        assert (ours.coef, ours.se, ours.t, ours.p) == pytest.approx(
            (raw.slope, line.stderr, line.slope / line.stderr, line.pvalue)
        )
    assert len(rows) == v.n
    assert raw.pvalue < 0.05
    assert v.ratio == pytest.approx(mended.stderr / raw.stderr)
    delta = v.matters / (mended.stderr * np.sqrt(v.n / v.needed))
    assert stats.norm.sf(1.96, delta) == pytest.approx(0.8, abs=0.005)


@every_draw
def test_budget(v):
    def sd(treated):
        x = np.repeat([0, 1], [v.funds - v.k**2 * treated, treated])
        return v.sigma / np.sqrt(len(x) * x.var())

    assert v.treated == min(range(1, v.funds // v.k**2), key=sd)
    assert v.sd == pytest.approx(sd(v.treated))
    df = (v.k + 1) * v.treated - 2
    power = stats.nct.sf(stats.t.ppf(0.975, df), df, v.effect / v.sd)
    assert (power > 0.8) == (v.delta > 2.8)
    assert abs(power - 0.8) > 0.04
