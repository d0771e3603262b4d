import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from draws import every_draw


@every_draw
def test_weighted_misses(v):
    squares = v.weights * v.misses**2
    assert [*v.scores**2] == [*squares]
    assert v.k == min(k for k in range(12) if 100 * k >= 11 * v.percent)
    trials = np.arange(-30, 30, 0.5)
    rank = 1 + np.sum(squares < v.weight * trials[:, None] ** 2, axis=1)
    assert [*trials[rank <= v.k][[0, -1]]] == [-v.narrow, v.narrow]
    assert v.half**2 == v.weight * v.narrow**2


@every_draw
def test_score_table(v):
    def excess(a, b):
        gap, base = v.squares[a] - v.squares[b], v.squares["baseline"]
        # A ratio of sums is a weighted mean, which has a robust standard error.
        fit = sm.WLS((100 * gap / base).to_numpy(), np.ones(300), [*base]).fit()
        return fit.params[0], fit.HC1_se[0]

    mse = v.squares.mean()
    assert [*mse.nsmallest(2).index] == [v.best, v.second]
    for name, row in v.shown.fillna({"behind": v.plain_behind}).iterrows():
        expected = [*excess("baseline", name), *excess(name, v.best)]
        assert [*row[1:]] == pytest.approx(expected, abs=0.101)
    gain, behind = excess("baseline", v.best), excess(v.second, v.best)
    assert (v.gain > 2 * v.gain_se) == (gain[0] > 2 * gain[1])
    assert (v.behind > 2 * v.behind_se) == (behind[0] > 2 * behind[1])
    assert v.squares[v.best].corr(v.squares[v.second]) > 0.75
    assert v.plain_rmse == pytest.approx(mse["least squares"] ** 0.5, abs=0.1)
    left = v.tested[v.best].sum() / v.tested["baseline"].sum()
    assert v.test_gain == pytest.approx(100 * (1 - left), abs=0.4)


@every_draw
def test_random_walk(v):
    def best(target, times):
        """Minimise the miss over all multipliers that add up to 1."""
        prices = np.tri(60) * np.sqrt(2) * v.rmse  # a row of steps for each
        last, rest = prices[times[-1]], prices[times[:-1]]
        w, (mse,), *_ = np.linalg.lstsq((rest - last).T, prices[target] - last)
        return w, mse

    w, mse = best(9 + v.h, np.arange(10))
    assert w == pytest.approx(0, abs=1e-9)
    assert mse == pytest.approx(v.ahead**2)
    assert best(10, [11, 9])[1] == pytest.approx(v.rmse**2)
    a, b = np.random.default_rng(v.ahead).integers(1, 9, 2)
    (w,), mse = best(10, [10 + b, 10 - a])
    assert (w, mse) == pytest.approx((a / (a + b), 2 * v.rmse**2 * b * w))
    assert mse < best(10, np.arange(11 - a))[1]


@every_draw
def test_groves(v):
    rows = v.table.query("crop != -999")
    y, X = rows["crop"].to_numpy(), rows.filter(regex="girth|soil").to_numpy()

    def squares(X, folds):
        line, total = LinearRegression(), 0
        for out in (rows[folds].to_numpy() == k for k in range(1, 6)):
            misses = y[out] - line.fit(X[~out], y[~out]).predict(X[out])
            total += misses @ misses
        return total

    gains = {
        "fold_a": (v.mixed, v.girth_mixed),
        "fold_b": (v.apart, v.girth_apart),
    }
    for folds, stated in gains.items():
        *errors, base = (squares(Z, folds) for Z in (X, X[:, :1], 0 * X))
        assert stated == pytest.approx(100 * (1 - np.array(errors) / base))
    assert v.mixed > max(v.apart, v.girth_mixed)
    assert (len(rows), y.mean()) == pytest.approx((120 - v.gaps, v.mean))
    assert v.raw_mean == pytest.approx((y.sum() - 999 * v.gaps) / 120)
    assert y.min() > 0
    distinct = rows.groupby("grove").nunique()
    assert (distinct.filter(regex="soil|fold_b") == 1).all(axis=None)
    assert distinct["fold_a"].min() > 1
