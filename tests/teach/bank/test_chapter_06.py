import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.linalg import helmert
from statsmodels.regression.linear_model import OLS

from draws import every_draw


def inflation(X, j):
    return 1 / (1 - OLS(X[:, j], np.delete(X, j, axis=1)).fit().rsquared)


@every_draw
def test_triangle(v):
    Q = helmert(v.n, full=True).T[:, :4]
    X, y = Q[:, :3] @ v.R, Q @ [*v.qty, np.sqrt(v.total - v.qty @ v.qty)]
    fit = OLS(y, X).fit()
    assert X[:, 0] == pytest.approx(1)
    assert v.beta == pytest.approx(fit.params)
    assert (v.rss, v.sigma**2, v.se) == pytest.approx(
        (fit.ssr, fit.scale, fit.bse[2])
    )
    assert v.without == pytest.approx(OLS(y, X[:, :2]).fit().ssr)


@every_draw
def test_shortcut(v):
    X = np.c_[np.ones(v.n), v.speed, v.Z]
    fit = OLS(v.fuel, X).fit()
    assert (v.shown["coef"]["speed"], v.rss, v.m) == pytest.approx(
        (fit.params[1], fit.ssr, fit.df_resid), abs=0.0051
    )
    assert (v.se, v.t, v.vif) == pytest.approx(
        (fit.bse[1], fit.tvalues[1], inflation(X, 1)), rel=0.01
    )
    assert (v.t > v.cut) == (fit.pvalues[1] < 0.05)
    assert v.shown["t"]["speed"] > v.cut


@every_draw
def test_sign_change(v):
    def move(closeness):
        """Make a study with the paper's figures, and drop age from it."""
        school, own, noise = helmert(4)
        X = np.c_[np.ones(4), school, closeness * school + own]
        se = np.linalg.norm(np.linalg.pinv(X), axis=1)
        sigma = v.se / se[1]
        y = X @ [0, v.coef, v.t * sigma * se[2]] + sigma * noise
        fit = OLS(y, X).fit()
        assert (fit.bse[1], fit.tvalues[2]) == pytest.approx((v.se, v.t))
        assert closeness**2 * se[2] ** 2 < se[1] ** 2
        return OLS(y, X[:, :2]).fit().params[1]

    reached = [move(closeness) for closeness in (-99, -1, 0, 1, 99)]
    low, high = min(reached), max(reached)
    assert (v.coef - low, high - v.coef) == pytest.approx([v.reach] * 2, 1e-3)
    assert v.coef - v.reach < low < high < v.coef + v.reach
    assert v.possible == (low < v.claim < high)
    assert abs(v.claim - low) > 0.05


@every_draw
def test_lemonade(v):
    pair = v.table[["adverts", "sales"]]
    within = pair - pair.groupby(v.table["season"]).transform("mean")
    slopes = [
        stats.linregress(t.adverts, t.sales).slope for t in (pair, within)
    ]
    assert [v.alone, v.slope] == pytest.approx(slopes)
    dummies = pd.get_dummies(v.table["season"], drop_first=True, dtype=float)
    assert list(dummies) == ["spring", "summer", "winter"]
    X = np.c_[np.ones(40), pair.adverts, dummies]
    fit = OLS(pair.sales.to_numpy(), X).fit()
    assert v.effects == pytest.approx(fit.params[2:])
    assert v.delta == pytest.approx(np.polyfit(pair.adverts, dummies, 1)[0])
    assert v.credit.sum() == pytest.approx(v.alone - v.slope)
    assert abs(v.credit).argmax() == 1
    assert min(v.delta[1], v.effects[1]) > 0
    assert (v.vif, v.low, v.high) == pytest.approx(
        (inflation(X, 1), *fit.conf_int()[1])
    )
