import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.linear_model import lars_path_gram

from draws import every_draw


def signs(X, y, lam):
    path = lars_path_gram(
        X.T @ y, X.T @ X, n_samples=1, alpha_min=lam, method="lasso"
    )
    return np.sign(path[2][:, -1].round(12))


@every_draw
def test_survivor(v):
    j, chosen = v.column - 1, signs(np.eye(3), v.u, v.lam)
    assert list(np.flatnonzero(chosen) + 1) == list(v.kept)
    for estimate, sign in (-99, -1), (-v.lam - 0.01, -1), (-v.lam + 0.01, 0):
        moved = np.where(np.arange(3) == j, estimate, v.u)
        assert signs(np.eye(3), moved, v.lam)[j] == sign
    z, bars = v.u[j] / v.sigma, -np.array([v.lam, v.lam - 1]) / v.sigma
    assert (z, bars[0]) == (-v.z, -v.bar)
    p, with_lower_lam = 2 * stats.truncnorm.cdf(z, -np.inf, bars)
    assert v.p == pytest.approx(p, rel=0.01)
    assert v.naive == pytest.approx(stats.chi2.sf(z**2, 1), rel=0.01)
    assert v.naive < min(0.05, with_lower_lam) <= with_lower_lam < p < 1
    assert abs(p - 0.05) > 0.005


@every_draw
def test_short_list(v):
    p = v.shown["p"].to_numpy()
    assert stats.false_discovery_control(p).max() < 0.05
    for rest in 0.0501, 1:
        every = np.append(p, np.full(v.m - 8, rest))
        for method, count in ("bh", v.count), ("by", v.cautious):
            adjusted = stats.false_discovery_control(every, method=method)
            assert np.sum(adjusted <= 0.05) == count
    assert np.sum(v.m * p <= 0.05) == v.bonferroni
    assert v.skipped == [k for k in range(1, v.count) if p[k - 1] > v.step * k]
    # The rate does not depend on the real effects, so give them p = 0.
    null = np.random.default_rng(0).random((1000, v.nulls))
    every = np.pad(null, [(0, 0), (0, v.m - v.nulls)])
    listed = stats.false_discovery_control(every, axis=1) <= 0.05
    share = listed[:, : v.nulls].sum(1) / listed.sum(1)
    assert abs(share.mean() - v.rate) < 4 * stats.sem(share)


@every_draw
def test_winner(v):
    rng = np.random.default_rng(0)
    y = rng.normal(size=(10_000, v.m))
    assert np.mean(y.max(1) > 1.96) == pytest.approx(v.fooled, abs=0.02)
    y[:, 1:] += np.linspace(-4, -1, v.m - 1)
    pairs = np.array([y[:, 0], y[:, 1:].max(1)])
    a, b = pairs[:, pairs[0] > pairs[1]]
    T = stats.norm.sf(a) / stats.norm.sf(b)
    assert stats.kstest(T, "uniform").statistic < 2 / len(T) ** 0.5
    assert (np.exp((b**2 - a**2) / 2) >= T).all()
    assert np.mean(a**2 - b**2 >= 2 * np.log(v.odds)) < 1 / v.odds


def sensors(rows):
    X = rows.filter(regex=r"^s\d")
    return X.columns, stats.zscore(X.to_numpy()), rows["hardness"].to_numpy()


def assert_refitted(found, rows):
    model = sm.OLS(rows["hardness"], sm.add_constant(rows[found.index]))
    fit = model.fit(cov_type="fixed scale", cov_kwds={"scale": 4}, use_t=False)
    want = np.column_stack([fit.params, fit.conf_int()])[1:]
    assert found.to_numpy() == pytest.approx(want, abs=1e-4)
    return fit


@every_draw
def test_glazes(v):
    names, Z, y = sensors(v.table[v.table["fold"] == 1])
    assert list(names[signs(Z, y, v.lam / 2**0.5) != 0]) == list(v.split.index)
    assert_refitted(v.split, v.table[v.table["fold"] == 2])
    names, Z, y = sensors(v.table)
    s = signs(Z, y, v.lam)
    assert list(names[s != 0]) == list(v.naive.index) == list(v.selective.index)
    fit = assert_refitted(v.naive, v.table)
    assert v.claimed == [j for j in v.naive.index if fit.pvalues[j] < 0.05]
    assert v.lucky in {*v.claimed} - {*v.upheld, v.real}
    assert v.real in v.upheld

    # On the event, the lasso is linear in y. It ends where a sign does.
    C, A = fit.model.pinv_wexog[1:], Z[:, s != 0]
    beta = np.linalg.solve(A.T @ A, A.T @ y - v.lam * s[s != 0])
    for eta, (name, ends) in zip(C, v.selective.iterrows(), strict=True):
        step, coef, se = eta / (eta @ eta), fit.params[name], fit.bse[name]
        zeros = -beta / np.linalg.lstsq(A, step)[0]
        walls = [
            zeros[zeros < 0].max(initial=-1e3),
            zeros[zeros > 0].min(initial=1e3),
        ]
        across = y + 1.001 * min(walls, key=abs) * step
        assert (signs(Z, across, v.lam) != s).any()
        theta = np.array([*ends, 0])
        cuts = (coef + np.array(walls)[:, None] - theta) / se
        *tails, null = stats.truncnorm.cdf(coef, *cuts, theta, se)
        assert tails == pytest.approx([0.975, 0.025], abs=1e-6)
        assert (name in v.upheld) == (abs(null - 0.5) > 0.475)


@every_draw
def test_debiasing(v):
    def debias(y, first):
        """Regress on column 1 what the rest leave, with an instrument."""
        partial = y - v.X[:, 1:] @ first[1:]
        return v.direction @ partial / (v.direction @ v.X[:, 0])

    assert v.direction @ v.X[:, 0] == 10
    assert v.e == pytest.approx(v.y - v.X @ v.first)
    assert v.estimate == pytest.approx(debias(v.y, v.first))
    assert v.w == pytest.approx(debias(np.eye(3), np.zeros((4, 3))))
    assert v.half == pytest.approx(1.96 * v.sigma * np.hypot.reduce(v.w))
    assert v.half == pytest.approx(1.96 * v.tau)
    rates = debias(v.X, np.zeros((4, 4)))[1:]
    assert v.leaks == pytest.approx(rates)
    worst = optimize.linprog([*rates, *-rates], np.ones((1, 6)), [v.error])
    assert v.slack == pytest.approx(-worst.fun)
    assert v.slack > 0
