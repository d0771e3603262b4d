import numpy as np
import pytest
import statsmodels.api as sm
from scipy.linalg import helmert
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from draws import every_draw


def centred(gram, g, tss):
    """Make centred data with these inner products."""
    joint = np.block([[gram, g[:, None]], [g, tss]])
    data = helmert(len(joint) + 1).T @ np.linalg.cholesky(joint).T
    return data[:, :-1], data[:, -1]


@every_draw
def test_one_direction(v):
    X, y = centred(v.gram, v.g, 10_000)
    pca = PCA().fit(X + v.x_bar)
    assert abs(pca.components_[0] @ v.v1) == pytest.approx(1)
    assert abs(pca.components_ @ v.offered.T).max(axis=0) == pytest.approx(1)
    assert v.squares == pytest.approx(pca.singular_values_**2)
    assert v.share == pytest.approx(pca.explained_variance_ratio_[0])
    scores = pca.transform(np.vstack([X, v.step]) + v.x_bar)[:, :1]
    fit = LinearRegression().fit(scores[:-1], y + v.y_bar)
    assert v.theta == pytest.approx(abs(fit.coef_[0]))
    assert v.coef == pytest.approx(fit.coef_ * pca.components_[0])
    assert v.guess == pytest.approx(fit.predict(scores)[-1])


@every_draw
def test_where_to_stop(v):
    d, c = v.shown.to_numpy().T
    U = helmert(26)[:6].T
    X, y = U[:, :5] * d, U @ [*c, np.sqrt(v.tss - c @ c)]
    assert v.by_variance == PCA(0.9).fit(X).n_components_
    pca = PCA().fit(X)
    assert v.shares == pytest.approx(pca.explained_variance_ratio_.cumsum())
    Z = sm.add_constant(pca.transform(X))
    fits = [sm.OLS(y, Z[:, : k + 1]).fit() for k in range(6)]
    assert v.rss == pytest.approx([fit.ssr for fit in fits])
    assert v.r2 == pytest.approx(fits[v.by_variance].rsquared)
    assert v.variance == pytest.approx(fits[5].scale)
    scores = [fit.ssr + 2 * fit.df_model * fits[5].scale for fit in fits]
    assert v.scores == pytest.approx(scores)
    assert v.best == np.argmin(scores)


@every_draw
def test_many_copies(v):
    xz, y = centred(np.eye(2), np.array([v.a, v.b]), 100)
    for m in 2, 5, 2000:
        X = np.repeat(xz, [m, 1], axis=1)
        pcr, ols = (
            100 * LinearRegression().fit(Z, y).score(Z, y)
            for Z in (PCA(1, svd_solver="full").fit_transform(X), X)
        )
        pls = 100 * PLSRegression(1, scale=False).fit(X, y).score(X, y)
        D, both = v.a2 * m**2 + v.b2, v.a2 * v.b2
        assert (pcr, ols) == pytest.approx((v.a2, v.a2 + v.b2))
        assert pls == pytest.approx((v.a2 * m + v.b2) ** 2 / D)
        assert pls - pcr == pytest.approx((both * (2 * m - 1) + v.b2**2) / D)
        assert ols - pls == pytest.approx(both * (m - 1) ** 2 / D)
    assert pls == pytest.approx(v.a2, abs=0.06)
    assert v.b > v.a


def held_out_errors(model, X, y, held, standardise):
    """Give the errors of 1 to 5 components, built without the held rows."""
    X = X / X[~held].std(axis=0) if standardise else X
    Z = np.c_[np.ones(40), model.fit(X[~held], y[~held]).transform(X)]
    fits = [np.linalg.lstsq(Z[~held, :k], y[~held])[0] for k in range(2, 7)]
    return [np.mean((y - Z[:, : len(b)] @ b)[held] ** 2) for b in fits]


@every_draw
def test_footbridge(v):
    *columns, y, fold = v.table.to_numpy().T
    X, live = np.transpose(columns), v.table.columns[:24].isin(v.live)
    models = {"PCR": PCA(5), "PLS": PLSRegression(5, scale=False)}
    for scaling, on in {"raw": False, "standardised": True}.items():
        pca = PCA(2).fit(X / X.std(axis=0) if on else X)
        share = pca.explained_variance_ratio_.sum()
        assert v.share[scaling] == pytest.approx(share)
        least = np.inf
        for name, model in models.items():
            folds = [
                held_out_errors(model, X, y, fold == f, on) for f in range(1, 6)
            ]
            errors = np.mean(folds, axis=0)
            assert list(v.errors[f"{scaling} {name}"]) == pytest.approx(errors)
            assert on or errors[1] < 1.15 * v.least["raw"]
            least = min(least, *errors)
        assert v.least[scaling] == pytest.approx(least)
    assert v.errors[v.winner][v.k] == v.least["raw"] < least / 2
    assert X.std(axis=0)[live].min() > v.loud > 2 * v.quiet
    assert X.std(axis=0, ddof=1)[~live].max() < v.quiet
    sizes = abs(np.corrcoef(X.T)) - np.eye(24)
    among = sizes[live][:, live].sum()
    assert v.busy == pytest.approx(among / 30)
    assert v.idle == pytest.approx((sizes.sum() - among) / (24 * 23 - 30))
    assert v.busy > 0.6
    assert v.idle == pytest.approx(np.sqrt(2 / np.pi / 39), abs=0.04)


@every_draw
def test_two_steps(v):
    X, y = centred(v.gram, v.g, v.tss)
    one, two = (PLSRegression(k, scale=False).fit(X, y) for k in (1, 2))
    assert v.first == pytest.approx(one.coef_[0])
    assert v.second == pytest.approx(two.coef_[0])
    assert v.rss == pytest.approx(np.sum((y - one.predict(X)) ** 2))
    assert v.pull == pytest.approx(X.T @ (y - one.predict(X)))
    assert v.left == pytest.approx(X.T @ (y - two.predict(X)), abs=1e-9)
    W = np.column_stack([v.w1, v.w2])
    assert abs(two.x_weights_) == pytest.approx(W / np.linalg.norm(W, axis=0))
    assert v.small @ v.slopes == pytest.approx([v.inner, 0])
    assert v.inner == pytest.approx(y @ X @ v.w1)
    assert v.small[0, 1] != 0
    assert v.done == np.allclose(v.second, np.linalg.lstsq(X, y)[0])
