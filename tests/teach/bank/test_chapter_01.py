import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from draws import every_draw


@every_draw
def test_five_points(v):
    line = stats.linregress(v.x, v.y)
    assert (v.slope, v.intercept) == pytest.approx((line.slope, line.intercept))
    assert v.e == pytest.approx(v.y - line.intercept - line.slope * v.x)
    assert v.r2 == pytest.approx(line.rvalue**2)
    assert v.y.min() > 0


@every_draw
def test_flats(v):
    X, y = v.rows[["rooms", "area"]].to_numpy(), v.rows["rent"]
    fit = LinearRegression().fit(X, y)
    assert (v.b_rooms, v.b_area) == pytest.approx(fit.coef_, abs=0.051)
    assert v.guess == pytest.approx(fit.predict([[3, v.size]])[0], abs=5)
    assert v.r2 == pytest.approx(fit.score(X, y), abs=1e-5)
    assert v.typical == pytest.approx(np.std(y - fit.predict(X)), rel=1e-4)
    assert v.alone == pytest.approx(
        stats.linregress(X[:, 0], y).slope, abs=0.051
    )
    assert v.alone > 0 > v.b_rooms


@every_draw
def test_pinned_line(v):
    def residuals(x, y):
        (slope,), *_ = np.linalg.lstsq((x - v.a)[:, None], y - v.b)
        assert slope == pytest.approx(
            (x - v.a) @ (y - v.b) / np.sum((x - v.a) ** 2)
        )
        return y - v.b - slope * (x - v.a)

    x, y = np.random.default_rng(0).normal(size=(2, 7))
    miss = v.b - np.polyval(np.polyfit(x, y, 1), v.a)
    assert residuals(x, y + miss).sum() == pytest.approx(0, abs=1e-9)
    assert abs(residuals(x, y + miss + 1).sum()) > 1e-3


@every_draw
def test_animals(v):
    x, y = np.log(v.table["mass"]), np.log(v.table["energy"])
    first, row = stats.linregress(x, y), x.idxmax()
    assert v.table["species"][row] == v.species
    assert (v.first.coef[0], v.first.r2) == pytest.approx(
        (first.slope, first.rvalue**2)
    )
    assert v.residual == pytest.approx(
        y[row] - first.intercept - first.slope * x[row]
    )
    x[row] -= np.log(1000)
    slope = stats.linregress(x, y).slope
    assert v.doubling == pytest.approx(2**slope)
    assert v.residual < 0 < slope - first.slope
