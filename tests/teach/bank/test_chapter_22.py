import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.linear_model import Lasso, LinearRegression

from draws import every_draw


def lasso(X, y, lam):
    model = Lasso(lam / len(y), fit_intercept=False, tol=1e-12, max_iter=10**5)
    return model.fit(X, y).coef_


@every_draw
def test_two_bounds(v):
    X = 10 * np.eye(100, 5)
    errors = X @ v.noise / 100
    y = X @ v.beta + errors
    assert v.lam == 2 * v.M == pytest.approx(2 * abs(X.T @ errors).max())
    assert v.z == pytest.approx(np.linalg.lstsq(X, y)[0])
    coef = lasso(X, y, v.lam)
    assert [*v.coef, *v.h] == pytest.approx([*coef, *(coef - v.beta)])
    assert v.score == pytest.approx(np.mean((X @ (coef - v.beta)) ** 2))
    k, gamma = np.count_nonzero(v.beta), linalg.eigvalsh(X.T @ X / 100)[0]
    assert v.norm == pytest.approx(linalg.norm(v.beta, 1))
    assert v.slow == pytest.approx(2 * v.lam * v.norm / 100)
    assert v.fast == pytest.approx(9 * k * v.lam**2 / (4 * gamma * 100**2))
    # The fast bound is attained when the noise is M against both true signs.
    assert v.score <= min(v.slow, v.fast) + 1e-12


@every_draw
def test_risk_table(v):
    sure, naive = {}, {}
    for lam, printed in zip(v.lams, v.shown.to_numpy(), strict=True):
        coef = lasso(v.X, v.y, lam)
        kept = v.X[:, coef != 0]
        count, rss = kept.shape[1], np.sum((v.y - v.X @ coef) ** 2)
        refit = np.sum((v.y @ linalg.null_space(kept.T)) ** 2)
        assert printed == pytest.approx([count, rss, refit], abs=0.051)
        sure[lam], naive[lam] = (printed[1:] + 2 * v.sigma**2 * count) / 50
    assert v.sure == pytest.approx(list(sure.values()))
    assert v.chosen == min(sure, key=sure.get)
    assert v.naive == pytest.approx(naive[v.low])
    assert 50 * v.naive == pytest.approx(v.refit + 2 * v.sigma**2 * v.count)
    assert v.naive < v.sigma**2 < min(v.sure)


@every_draw
def test_largest_error(v):
    rng, n, k = np.random.default_rng(0), 12, 2
    for _ in range(5):
        # Every correlation is as large as the problem allows.
        upper = np.triu(rng.choice([-1, 1], (n, n)), 1) / (v.d * k)
        X = linalg.cholesky(n * (np.eye(n) + upper + upper.T))
        errors = rng.normal(size=n)
        lam = v.c * abs(X.T @ errors).max()
        B = 2 * v.reach * lam / n
        beta = 2.001 * B * rng.choice([-1, 1], n) * (np.arange(n) < k)
        coef = lasso(X, X @ beta + errors, lam)
        h = coef - beta
        assert abs(h).sum() <= v.cone * abs(h[:k]).sum()
        assert abs(X.T @ X @ h).max() <= v.reach * lam + 1e-8
        assert abs(h).max() <= B
        assert (np.sign(coef) * (abs(coef) > B) == np.sign(beta)).all()
    assert v.cone / v.d == pytest.approx(1 / 2)


@every_draw
def test_kiln(v):
    gauges = v.table.drop(columns="strength")
    X, y = gauges.apply(stats.zscore), v.table["strength"]
    y = y - y.mean()
    coef = lasso(X, y, v.lam)
    assert list(X.columns[coef != 0]) == list(v.kept)
    assert v.coef == pytest.approx(coef[coef != 0], abs=0.0051)

    useless = X.drop(columns=v.real)
    slopes = LinearRegression().fit(X[v.real], useless).coef_
    pulls = abs(slopes @ v.signs)
    assert useless.columns[pulls.argmax()] == v.mimic
    assert v.slopes == pytest.approx(slopes[pulls.argmax()], abs=0.0051)
    assert v.theta == pytest.approx(pulls.max())
    assert v.flipped == pytest.approx(max(abs(slopes * [1, 1, -1] @ v.signs)))
    assert min(v.theta, v.flipped) < 0.9 < 1.1 < max(v.theta, v.flipped)
    assert set(v.kept) - set(v.real) == ({v.mimic} if v.theta > 1 else set())
    assert X[v.real].corrwith(X[v.mimic]).min() > 0.2

    pilot = LinearRegression().fit(X, y).coef_
    adaptive = abs(pilot) * lasso(X * abs(pilot), y, np.sqrt(200))
    assert list(X.columns[adaptive != 0]) == list(v.real)
    assert v.adaptive == pytest.approx(adaptive[adaptive != 0], abs=0.0051)
    assert (np.sign(v.adaptive) == v.signs).all()
    assert v.pilot == pytest.approx(pilot[X.columns.get_loc(v.mimic)])
    assert v.dear * abs(v.pilot) == pytest.approx(np.sqrt(200))
    assert v.cheap == pytest.approx(200**0.5 / min(abs(pilot[adaptive != 0])))


@every_draw
def test_window(v):
    X = np.vstack([linalg.cholesky(100 * v.gram), np.zeros((97, 3))])
    y = X[:, :2] @ v.u + v.a / X[2, 2] * np.eye(100)[2]
    assert v.w == pytest.approx(np.linalg.lstsq(X[:, :2], X[:, 2])[0])
    two = lasso(X[:, :2], y, 1)
    assert two == pytest.approx(v.u - v.signs[:2] / v.stiffness)
    assert X[:, 2] @ (y - X[:, :2] @ two) == pytest.approx(v.a + v.b)

    def right(lam):
        return (np.sign(lasso(X, y, lam)) == v.signs).all()

    if abs(v.b) > 1 and v.a * v.b > 0:
        assert not any(map(right, np.linspace(0.5, v.limit, 4)))
    else:
        top = v.limit if abs(v.b) < 1 else v.high
        edges = [v.low - 0.01, v.low + 0.01, top - 0.01, top + 0.01]
        assert [right(lam) for lam in edges] == [False, True, True, False]
    assert v.high < v.limit
