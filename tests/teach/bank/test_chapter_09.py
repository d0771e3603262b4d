import numpy as np
import pytest
import statsmodels.api as sm

import hatmatrix as hm
from draws import every_draw


def fit(X, y):
    return sm.OLS(y, np.c_[np.ones(len(y)), X]).fit()


def rss(X, y):
    A = np.c_[np.ones(len(y)), X]
    return np.sum((y - A @ np.linalg.lstsq(A, y)[0]) ** 2)


def forward_order(X, y, steps):
    """Refit every candidate at every step."""
    order = []
    for _ in range(steps):
        free = set(range(X.shape[1])) - set(order)
        order.append(min(free, key=lambda j: rss(X[:, [*order, j]], y)))
    return order


@every_draw
def test_sixteen_models(v):
    letters = np.array(list("abcd"))
    for name, value in v.rss.items():
        columns = np.isin(letters, list(name))
        assert value == pytest.approx(rss(v.X[:, columns], v.y), abs=0.5)
    searches = hm.forward, hm.backward, hm.best_subset
    paths = [search(v.X, v.y) for search in searches]
    found = [["".join(letters[b != 0]) for b in path.coefs] for path in paths]
    assert found == [v.forward, v.backward, v.best]
    assert set(v.best[v.broken]) - set(v.best[v.broken + 1])
    cp = hm.criteria(paths[2])["cp"].to_numpy()
    assert v.cp == pytest.approx(cp, rel=0.02, abs=0.25)
    assert v.cp.argmin() == cp.argmin()


@every_draw
def test_step_back(v):
    full = fit(v.X, v.y)
    smaller = [fit(np.delete(v.X, j, 1), v.y) for j in range(4)]
    j = np.argmin([model.ssr for model in smaller])
    assert v.dropped == v.shown.index[j]
    assert v.t == pytest.approx(full.tvalues[1:], abs=0.05)
    assert [v.variance, v.after] == pytest.approx(
        [full.scale, smaller[j].ssr], 0.005
    )
    assert v.rise - 2 == pytest.approx(smaller[j].aic - full.aic, abs=0.14)
    assert v.rise - v.charge == pytest.approx(
        smaller[j].bic - full.bic, abs=0.14
    )
    F, p, _ = full.compare_f_test(fit(v.X[:, 2:], v.y))
    assert pytest.approx(F, rel=0.005) == v.F
    assert p < 0.02
    assert max(abs(full.tvalues[1:3])) < 2
    assert np.corrcoef(v.X.T)[0, 1] > 0.85


@every_draw
def test_safe_greed(v):
    def steps(gram, beta, count):
        R = np.linalg.cholesky(gram).T
        X = np.r_[R, -R] / np.sqrt(2)  # centred, with these inner products
        order = forward_order(X, X @ beta, count)
        return order[0], rss(X[:, order], X @ beta)

    rng = np.random.default_rng(round(100 * v.r))
    for k in 2, 3:
        signs = np.triu(rng.choice([-1, 1], (4, 4)), 1)
        gram = np.eye(4) + (signs + signs.T) * 0.99 / (2 * k - 1)
        first, left = steps(gram, rng.normal(size=4) * (np.arange(4) < k), 2)
        assert first < k
        assert (left < 1e-20) == (k == 2)
    gram = [[1, -v.r, v.r], [-v.r, 1, v.r], [v.r, v.r, 1]]
    first, left = steps(gram, [1, 1, 0], 2)
    assert first == 2
    assert left > 1e-3


@every_draw
def test_rowers(v):
    names = v.table.columns[:30]
    X, y = v.table[names].to_numpy(), v.table["gain"].to_numpy()
    one = v.table["half"].to_numpy() == 1
    order = forward_order(X[one], y[one], 5)
    assert list(v.order) == list(names[order])
    first, second = (fit(X[rows][:, order], y[rows]) for rows in (one, ~one))
    assert v.r2 == pytest.approx(first.rsquared)
    assert list(v.seeming) == list(v.order[first.pvalues[1:] < 0.05])
    assert [v.real] == list(v.order[second.pvalues[1:] < 0.05])
    for j, size in enumerate([1, 5]):
        A = X[:, order[:size]]
        squares = (y - fit(A[one], y[one]).predict(sm.add_constant(A))) ** 2
        assert [v.err[j], v.test[j]] == pytest.approx(
            [squares[one].mean(), squares[~one].mean()]
        )
    assert v.test[1] > v.test[0]
