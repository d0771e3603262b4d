import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.preprocessing import StandardScaler

from draws import every_draw


def smoother(X, lam):
    """Give the matrix that takes y to the fitted values, intercept and all."""
    return Ridge(lam).fit(X, np.eye(len(X))).predict(X)


@every_draw
def test_two_columns(v):
    R = np.linalg.cholesky(v.gram).T
    c = np.linalg.solve(R.T, v.z)
    X, y = np.r_[R, -R] / 2**0.5 + v.x_bar, np.r_[c, -c] / 2**0.5 + v.y_bar
    fit = Ridge(v.lam).fit(X, np.c_[y, np.eye(4)])
    assert [*v.beta, v.intercept] == pytest.approx(
        [*fit.coef_[0], fit.intercept_[0]]
    )
    assert v.f.sum() == pytest.approx(np.trace(fit.predict(X)[:, 1:]) - 1)
    axes = np.array([[1, 1], [1, -1]])
    assert fit.coef_[1:].T @ X @ axes == pytest.approx(axes * v.f)
    assert v.gram @ axes == pytest.approx(axes * v.squares)
    assert (v.f[0] < v.f[1]) == (np.corrcoef(X.T)[0, 1] < 0)


@every_draw
def test_five_penalties(v):
    S = {lam: smoother(v.X, lam) for lam in v.grid}
    gcv = {
        lam: np.mean(((v.y - H @ v.y) / (1 - H.diagonal().mean())) ** 2)
        for lam, H in S.items()
    }
    assert v.best == min(gcv, key=gcv.get)
    assert v.gcv == pytest.approx(gcv[v.lam], abs=0.01)
    assert [v.df + 1, 20 * v.leverage] == pytest.approx(
        [S[v.lam].trace()] * 2, 0.002
    )
    assert v.f == pytest.approx(
        np.linalg.eigvalsh(S[v.lam])[-2:-5:-1], abs=0.002
    )
    slopes = np.array([Ridge(lam).fit(v.X, v.y).coef_ for lam in (0, 3)])
    assert v.lengths == pytest.approx(np.linalg.norm(slopes, axis=1), abs=0.01)
    assert v.lengths[0] > v.lengths[1] + 0.01
    before, after = abs(slopes[:, v.shown.columns.get_loc(v.grown)])
    assert after > before


@every_draw
def test_second_helping(v):
    X = np.random.default_rng(0).normal(size=(8, 2)) * [1, 3]
    X -= X.mean(axis=0)
    U, d, _ = np.linalg.svd(X, full_matrices=False)
    S = smoother(X, 20)
    fitted = [0 * U]
    for _ in range(300):
        fitted.append(fitted[-1] + S @ (U - fitted[-1]))
    g = 1 - (20 / (d**2 + 20)) ** v.m
    assert fitted[v.m] == pytest.approx(U * g)
    assert fitted[-1] == pytest.approx(U)
    needed = d**2 / g - d**2  # the penalty that would match each direction
    assert needed[0] < 0.9 * needed[1]


@every_draw
def test_greyhounds(v):
    train = v.table["train"].to_numpy() == 1
    raw = v.table.loc[:, "m1":"m10"].to_numpy()
    X = StandardScaler().fit(raw[train]).transform(raw)
    Y = v.table[["weight", "speed"]].to_numpy()
    tuned = RidgeCV(v.grid, alpha_per_target=True).fit(X[train], Y[train])
    assert v.chosen == pytest.approx(tuned.alpha_)
    assert v.chosen[0] > v.chosen[1]
    for errors, lam in zip(v.test.T, [0, *v.chosen], strict=True):
        misses = Y - Ridge(lam).fit(X[train], Y[train]).predict(X)
        assert errors == pytest.approx(np.mean(misses[~train] ** 2, axis=0))
    S = [smoother(X[train], lam) for lam in v.chosen]
    assert v.df + 1 == pytest.approx([H.trace() for H in S])
    assert v.f == pytest.approx(np.linalg.eigvalsh(S[0])[[-2, -3]])
    pca = PCA(2).fit(X[train])
    assert v.squares == pytest.approx(29 * pca.explained_variance_)
    assert pca.components_[0].min() > 0.25
    size = pca.transform(X[train])[:, 0]
    assert v.shares == pytest.approx(np.corrcoef(size, Y[train].T)[0, 1:] ** 2)
