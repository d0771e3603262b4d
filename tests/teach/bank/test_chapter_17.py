import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from draws import every_draw


@every_draw
def test_four_customers(v):
    def error(forecast, power):
        return np.linalg.norm(v.y - forecast, power) ** power

    guesses = np.arange(40)
    gaps = v.old - guesses[:, None]
    assert v.median == abs(gaps).sum(axis=1).argmin()
    assert v.mean == (gaps**2).sum(axis=1).argmin() == v.old.mean()
    assert v.wmape == pytest.approx(100 * error(v.forecast, 1) / v.y.sum())
    assert v.plain_wmape == pytest.approx(100 * error(v.median, 1) / v.y.sum())
    assert v.wmape != v.plain_wmape
    assert v.r2 == pytest.approx(1 - error(v.forecast, 2) / error(v.mean, 2))


@every_draw
def test_garden_centre(v):
    fit = LinearRegression().fit(v.X.to_numpy(), v.y)

    def dollars(years, garden):
        age = (np.atleast_1d(years) - 45) / 10
        return np.exp(fit.predict(np.c_[age, age**2, 0 * age + garden]))

    years = np.arange(20, 80, 0.05)
    assert v.peak == pytest.approx(years[dollars(years, 1).argmax()], abs=0.25)
    assert v.b_age > 0 > v.b_square
    (typical,), (without,) = dollars(v.years, 1), dollars(v.years, 0)
    assert v.percent == pytest.approx(100 * (typical / without - 1), abs=0.15)
    # Give this customer each card holder's error in turn.
    amounts = typical * np.exp(v.y - fit.predict(v.X.to_numpy()))
    assert (v.typical, v.total, v.low, v.high) == pytest.approx(
        (typical, amounts.mean(), *np.percentile(amounts, [10, 90])), rel=0.005
    )
    shortfall = 100 * (1 - typical / amounts.mean())
    assert 0 < v.shortfall == pytest.approx(shortfall, abs=0.05)


@every_draw
def test_percentage_errors(v):
    def mape(y, c):
        return np.mean(abs(1 - np.divide.outer(c, y)), axis=-1)

    score = metrics.mean_absolute_percentage_error(v.y, [v.y[1]] * 3)
    assert mape(v.y, 0) == 1 < v.score == pytest.approx(score)
    rng = np.random.default_rng(v.y)
    y = rng.lognormal(size=7)
    above = np.median(y) + np.geomspace(1e-4, 50, 200)
    assert mape(y, above).min() > mape(y, np.median(y))
    y = np.cumprod(rng.uniform(2, 2.1, 7))
    others = np.append(np.linspace(-1, 300, 2000), y[1:])
    assert mape(y, others).min() > mape(y, y[0])


@every_draw
def test_questionnaire(v):
    Q, y = v.table.filter(like="q").to_numpy(), v.table["hours"].to_numpy()
    folds = [(v.table["fold"] == k).to_numpy() for k in range(1, 6)]

    def squares(model, X):
        return sum(
            np.sum((y[out] - model.fit(X[~out], y[~out]).predict(X[out])) ** 2)
            for out in folds
        )

    # A tree with one split is the consultant's search.
    stump = DecisionTreeRegressor(max_depth=1)
    tree = stump.fit(Q, y).tree_
    assert v.question == f"q{tree.feature[0] + 1}"
    assert v.cut == tree.threshold[0] + 0.5
    dummy = (v.table[[v.question]] >= v.cut).to_numpy()
    assert v.winner.r2 == pytest.approx(stump.score(Q, y))
    test = stats.ttest_ind(y[dummy[:, 0]], y[~dummy[:, 0]])
    assert 0.05 > v.p == pytest.approx(test.pvalue)
    line = LinearRegression()
    errors = [squares(line, dummy), squares(stump, Q), squares(line, Q)]
    r2 = 100 * (1 - np.array(errors) / squares(DummyRegressor(), Q))
    assert (v.fixed, v.searched, v.linear) == pytest.approx(r2)
    assert v.fixed > v.searched
    assert v.searched < max(v.linear, 0)
    assert y.min() > 0
