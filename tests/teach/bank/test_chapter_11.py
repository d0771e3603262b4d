import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Lasso, Ridge, lars_path
from sklearn.preprocessing import scale

from draws import every_draw


def rows(gram, z):
    """Make data with these inner products."""
    X = np.linalg.cholesky(gram).T
    return X, np.linalg.solve(X.T, z)


def path(X, y):
    alphas, _, coefs = lars_path(X, y, method="lasso")
    return len(y) * alphas, coefs.T


def lasso(X, y, lam):
    model = Lasso(lam / len(y), fit_intercept=False, tol=1e-14, max_iter=10**6)
    return model.fit(X, y).coef_


def objective(X, y, lam, beta):
    return np.sum((y - X @ beta) ** 2) / 2 + lam * abs(beta).sum()


def descend(X, y, lam, beta, j):
    """Search numerically along one coordinate."""
    unit = np.eye(len(beta))[j]
    best = minimize_scalar(lambda h: objective(X, y, lam, beta + h * unit))
    return beta + best.x * unit


@every_draw
def test_one_sweep(v):
    X, y = rows(v.gram, v.z)
    beta = np.zeros(3)
    for j in range(3):
        assert v.pulls[j] == pytest.approx(X[:, j] @ (y - X @ beta), abs=1e-4)
        beta = descend(X, y, v.lam, beta, j)
    assert v.beta == pytest.approx(beta, abs=1e-5)
    assert v.c == pytest.approx(X.T @ (y - X @ v.beta))
    assert v.largest == pytest.approx(path(X, y)[0][0])
    assert v.is_solved == np.allclose(lasso(X, y, v.lam), v.beta)
    assert v.is_solved == (v.c[0] == v.lam * np.sign(v.beta[0]))


@every_draw
def test_unlabelled(v):
    X, y, j = v.X, v.y - v.y.mean(), v.coefs.columns.get_loc(v.missed)
    true = lasso(X, y, v.lam)
    fits = {
        "lasso": true,
        "ridge": Ridge(v.ridge_lam).fit(X, y).coef_,
        "refit": np.linalg.lstsq(X * (true != 0), y)[0],
        "faulty": np.insert(lasso(np.delete(X, j, 1), y, v.lam), j, 0),
    }
    for kind, beta in fits.items():
        row = v.label[kind]
        assert list(v.coefs.loc[row]) == pytest.approx(beta, abs=0.00051)
        assert list(v.pulls.loc[row]) == pytest.approx(
            (y - X @ beta) @ X, abs=0.051
        )
    assert round(round(v.top_c, 1) / v.top_b) == v.ridge_lam
    moved = descend(X, y, v.lam, fits["faulty"], j)
    assert v.step == pytest.approx(moved[j], abs=0.0011)
    before, after = (objective(X, y, v.lam, b) for b in (fits["faulty"], moved))
    assert v.fall == pytest.approx(before - after, rel=0.011)


@every_draw
def test_blended_column(v):
    X = np.random.default_rng(0).normal(size=(9, 3))
    X /= np.linalg.norm(X, axis=0)
    pair, y, blend = X[:, :2], X @ [5, 4, 1], X[:, :2] @ [v.a, v.b]
    beta = np.r_[lasso(pair, y, 0.5), 0]
    assert beta[:2].min() > 0
    assert lasso(np.c_[pair, 0.95 * blend], y, 0.5) == pytest.approx(beta)
    tied, shifted = np.c_[pair, blend], beta + [-v.a, -v.b, 1]
    assert objective(tied, y, 0.5, shifted) == pytest.approx(
        objective(tied, y, 0.5, beta)
    )
    unit = np.c_[pair, blend / np.linalg.norm(blend)]
    assert lasso(unit, y, 0.5)[:2].min() <= 0


@every_draw
def test_heat_loss(v):
    raw, loss = v.table.iloc[:, :5].to_numpy(float), v.table["loss"].to_numpy()
    X, y = scale(raw), loss - loss.mean()
    knots, coefs = path(X, y)
    assert np.flatnonzero(coefs[1]).tolist() == [4]
    assert v.start[4] == pytest.approx(knots[0])
    assert v.start == pytest.approx(80 * np.cov(X.T, y, ddof=0)[5, :5])
    beta = lasso(X, y, v.lam)
    assert np.sign(beta).tolist() == [1, 1, 0, 0, 1]
    assert v.coef == pytest.approx(beta / raw.std(axis=0))
    assert v.c == pytest.approx(X.T @ (y - X @ beta))
    both, areas = (
        sm.OLS(loss, sm.add_constant(raw[:, kept])).fit()
        for kept in ([0, 1, 4], [0, 1])
    )
    assert [v.refit.coef[2], v.refit.rss, v.without] == pytest.approx(
        [both.params[3], both.ssr, areas.ssr]
    )
    assert both.pvalues[3] > 0.2
    assert v.blend == pytest.approx(np.linalg.lstsq(X[:, :2], X[:, 4])[0])
    assert v.blend.sum() > 1.05


@every_draw
def test_whole_path(v):
    X, y = rows(v.gram, v.z)
    knots, coefs = path(X, y)
    assert knots == pytest.approx([*v.knots, 0], abs=1e-6)
    pieces = [
        lambda lam: [(v.z[0] - lam) / 5, 0],
        lambda lam: v.u + lam * np.array([1, -3]),
        lambda lam: [0, v.z[1] - lam],
        lambda lam: v.u + lam * np.array([3, -7]),
    ]
    for i, piece in enumerate(pieces):
        ends = np.array([piece(lam) for lam in knots[i : i + 2]])
        assert ends == pytest.approx(coefs[i : i + 2], abs=1e-6)
