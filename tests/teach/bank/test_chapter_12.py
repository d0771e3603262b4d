import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.linear_model import ElasticNet
from sklearn.preprocessing import StandardScaler

from draws import every_draw


def net(X, y, l1, l2, intercept=False):
    """Fit by scikit-learn, which divides RSS by the number of rows."""
    options = {"fit_intercept": intercept, "tol": 1e-12, "max_iter": 100_000}
    model = ElasticNet((l1 + l2) / len(y), l1_ratio=l1 / (l1 + l2), **options)
    return model.fit(X, y)


@every_draw
def test_one_sweep(v):
    X = np.linalg.cholesky(v.gram).T
    y, beta, lam = np.linalg.solve(X.T, v.u), np.zeros(2), v.l1 + v.l2

    def loss(b, j):
        beta[j] = b
        penalty = v.alpha * abs(beta).sum() + (1 - v.alpha) * beta @ beta / 2
        return np.sum((y - X @ beta) ** 2) / 2 + lam * penalty

    for j in range(2):
        beta[j] = minimize_scalar(loss, args=(j,)).x
    assert v.beta == pytest.approx(beta, abs=1e-5)
    assert v.left == pytest.approx(X[:, 1] @ (y - X[:, 0] * v.beta[0]))
    assert v.c == pytest.approx(X.T @ (y - X @ v.beta))
    solved = np.allclose(net(X, y, v.l1, v.l2).coef_, v.beta)
    assert solved == (v.beta[1] == 0) == (v.c[0] == v.price)


@every_draw
def test_lost_settings(v):
    X = np.random.default_rng(0).normal(size=(30, 6))
    X = StandardScaler().fit_transform(X)
    old, padded = X[:, :5], [*v.beta, 0]
    y = old @ v.beta + np.linalg.lstsq(X.T, [*v.c, v.newcomer])[0]
    lam = v.l1 + v.l2
    weights = lam * v.alpha, lam * (1 - v.alpha)
    assert net(old, y, *weights).coef_ == pytest.approx(v.beta, abs=1e-8)
    wider = net(X, y, *weights).coef_
    assert v.enters == (wider[5] != 0) == (not np.allclose(wider, padded))
    assert net(X[:, [0, 1, 2, 3, 4, 0]], y, *weights).coef_[5] > 0.1
    assert v.beta[0] > -v.beta[1] > 0  # so that two rows fix both weights
    assert (v.c[3] > v.l1) == (v.beta[3] != 0)


@every_draw
def test_heavy_ridge(v):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9, 4)) + rng.normal(size=(9, 1))
    y = np.linalg.lstsq(X.T, v.u)[0]
    for l2 in 0.5, 20, 1e7:
        beta = net(X, y, v.l1, l2).coef_
        c = X.T @ (y - X @ beta)
        assert l2 * beta == pytest.approx(c - c.clip(-v.l1, v.l1), abs=1e-4)
        assert l2 * beta @ beta <= y @ y
    assert l2 * beta == pytest.approx(v.limit, abs=1e-3)
    assert list(np.flatnonzero(beta) + 1) == list(v.kept)
    assert list(np.flatnonzero(beta == 0) + 1) == list(v.dropped)


@every_draw
def test_furnace_probes(v):
    X, y = v.table.to_numpy()[:, :-1], v.table["strength"].to_numpy()
    scaler = StandardScaler().fit(X[:40])
    faults = v.fault * np.eye(5, 7, -1)  # none, and then each probe's
    tests = [scaler.transform(X[40:] + fault) for fault in faults]
    for name, l2 in {"net": v.l2, "lasso": 0}.items():
        fit = net(scaler.transform(X[:40]), y[:40], v.l1, l2, intercept=True)
        coef = fit.coef_ / scaler.scale_
        assert v.coefs[name].to_numpy() == pytest.approx(coef, abs=1e-6)
        assert v.total[name] == pytest.approx(coef[:4].sum())
        errors = [np.mean((y[40:] - fit.predict(Z)) ** 2) ** 0.5 for Z in tests]
        assert v.error[name] == pytest.approx(errors[0])
        assert v.worst[name] == pytest.approx(max(errors[1:]))
    assert v.weakest == f"P{np.argmax(errors)}"
    assert v.kept == np.count_nonzero(coef[:4]) < 4
    assert v.coefs["net"][:4].max() < 1.5 * v.coefs["net"][:4].min()
    assert v.error["net"] == pytest.approx(v.error["lasso"], rel=0.1)
    assert v.worst["lasso"] > 1.5 * v.worst["net"]
    assert v.alpha * (v.l1 + v.l2) == pytest.approx(v.l1)
