import numpy as np
import pytest
import statsmodels.api as sm
from numpy.linalg import cond, norm

from draws import every_draw


@every_draw
def test_stretches(v):
    U = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 3))).Q
    X, y = U[:, :2] * v.d @ v.V, U @ [*v.c, np.sqrt(v.total - v.c @ v.c)]
    beta, (rss,), *_ = np.linalg.lstsq(X, y)
    assert [*v.beta, v.rss, v.kappa] == pytest.approx([*beta, rss, cond(X)])
    assert v.theta == pytest.approx(v.V @ beta)
    variances, axes = np.linalg.eigh(v.sigma**2 * np.linalg.inv(X.T @ X))
    assert v.sd**2 == pytest.approx(variances)
    assert abs(v.V @ axes) == pytest.approx(np.eye(2))


@every_draw
def test_sent_triangle(v):
    rows = np.linalg.qr(v.rows).Q @ v.T  # data with the very factor printed
    assert rows == pytest.approx(v.rows, abs=0.02)
    full, short, no_heat = (
        sm.OLS(rows[:, 3], rows[:, kept]).fit()
        for kept in ([0, 1, 2], [0, 1], [0, 2])
    )
    assert v.beta == pytest.approx(full.params)
    assert [v.rss, v.short, v.no_heat] == pytest.approx(
        [full.ssr, short.ssr, no_heat.ssr]
    )
    assert [v.sigma**2, v.F] == pytest.approx(
        [full.scale, full.tvalues[2] ** 2]
    )
    assert (v.bar < v.F) == (full.pvalues[2] < 0.05)
    assert v.T[1, 2] != 0
    assert v.no_heat < v.rss + v.T[1, 3] ** 2


@every_draw
def test_near_dependence(v):
    X = np.random.default_rng(v.kappa).normal(size=(6, 4))
    X[:, :2] = np.linalg.qr(X[:, :2]).Q @ [[1, v.r], [0, np.sqrt(1 - v.r**2)]]
    assert cond(X) >= cond(X[:, :3]) >= cond(X[:, :2]) == pytest.approx(v.kappa)
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    E = -d[-1] * np.outer(U[:, -1], Vt[-1])
    assert norm(E, 2) == pytest.approx(norm(X, 2) / cond(X))
    assert np.linalg.matrix_rank(X + E, 1e-9) == 3
    assert np.linalg.matrix_rank(X + 0.99 * E, 1e-9) == 4


@every_draw
def test_soils(v):
    X = v.table[["sand", "silt", "clay"]].to_numpy()
    values, vectors = np.linalg.eigh(49 * np.cov(X.T))
    assert v.d**2 == pytest.approx(values[::-1])
    assert v.kappa == pytest.approx(cond(X - X.mean(axis=0)))
    assert v.weakest == pytest.approx(abs(vectors[:, 0]))
    assert v.weakest == pytest.approx([3**-0.5] * 3, abs=0.02)
    fit = sm.OLS(v.table["water"].to_numpy(), sm.add_constant(X)).fit()
    assert [v.sigma**2, v.se_sand, v.se_clay] == pytest.approx(
        [fit.scale, *fit.bse[[1, 3]]]
    )
    assert v.se_swap == pytest.approx(fit.t_test([0, -1, 0, 1]).sd.item())
    assert 5 * v.se_swap < min(v.se_sand, v.se_clay)
    assert v.se_new == pytest.approx(
        fit.get_prediction(np.c_[[1, 1], v.new]).se_mean
    )
    assert v.se_new[v.odd] > 5 * v.se_new[1 - v.odd]
    assert v.new[v.odd].sum() > 110 > 100 == v.new[1 - v.odd].sum()
    assert np.all((X.min(axis=0) < v.new) & (v.new < X.max(axis=0)))
