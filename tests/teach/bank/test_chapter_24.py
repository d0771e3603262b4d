import numpy as np
import pytest
from numpy.linalg import norm, pinv
from scipy import stats
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import polynomial_kernel

from draws import every_draw


@every_draw
def test_two_inputs(v):
    t, square = v.t[:, None], {"degree": 2, "gamma": 1, "coef0": 1}
    fit = KernelRidge(v.lam, kernel="poly", **square).fit(t, v.y)
    kernel = polynomial_kernel(np.vstack([t, v.new]), t, **square)
    assert np.vstack([v.K, v.k_new]) == pytest.approx(kernel)
    assert v.a == pytest.approx(fit.dual_coef_)
    assert [*v.fitted, v.guess] == pytest.approx(fit.predict([*t, [v.new]]))
    assert v.y - v.fitted == pytest.approx(v.lam * v.a)
    scales = np.array([1, np.sqrt(2), 1])
    ridge = Ridge(v.lam, fit_intercept=False)
    ridge.fit(scales * t ** np.arange(3), v.y)
    assert scales * v.sums == pytest.approx(ridge.coef_, abs=1e-9)


@every_draw
def test_descent_report(v):
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(m, 4)))[0] for m in (4, 30))
    X, y = U * v.d @ V.T, U @ v.z

    def descend(eta, steps):
        """Give the matrix that takes y to the coefficients."""
        B = np.zeros((30, 4))
        for _ in range(steps):
            B += eta * X.T @ (np.eye(4) - X @ B)
        return B

    B, exact = descend(v.eta, v.k), pinv(X) @ y
    assert v.g == pytest.approx(V.T @ B @ y / (V.T @ exact), abs=6e-4)
    assert v.shown["slope"].to_numpy() == pytest.approx(V.T @ exact, abs=6e-4)
    assert v.df == pytest.approx(np.trace(X @ B), abs=2e-3)
    assert (v.start, v.rss, v.length, v.gap) == pytest.approx(
        (y @ y, norm(y - X @ B @ y) ** 2, norm(exact), norm(B @ y - exact)),
        rel=5e-3,
    )
    assert v.rss < 0.03 * v.start
    assert v.gap > v.length / 2
    for eta in v.bold, 0.95 * v.limit, 1.05 * v.limit:
        assert (norm(y - X @ descend(eta, 50) @ y) < norm(y)) == (eta < v.limit)


@every_draw
def test_one_more_case(v):
    rng = np.random.default_rng(0)
    rows, beta = rng.normal(size=(5, 8)), rng.normal(size=8)
    X, x = rows[:4], rows[4]
    r, c = x - pinv(X) @ X @ x, np.linalg.solve(X @ X.T, X @ x)

    def change(errors):
        y = rows @ beta + errors
        old, new = pinv(X) @ y[:4], pinv(rows) @ y
        e, s = y[4] - x @ old, r @ beta
        assert new == pytest.approx(old + e * r / (r @ r))
        rise = norm(new - beta) ** 2 - norm(old - beta) ** 2
        assert rise == pytest.approx(((e - s) ** 2 - s**2) / (r @ r))
        return rise

    # These ten equally likely errors have mean zero and covariance I.
    errors = np.sqrt(5) * np.vstack([np.eye(5), -np.eye(5)])
    tie = abs(r @ beta) / np.sqrt(1 + c @ c)
    for share in 0, 0.99, 1.01:
        mean = np.mean([change(share * tie * e) for e in errors])
        assert (mean < 0) == (share < 1)


@every_draw
def test_electronic_nose(v):
    X, y = v.table.filter(regex=r"^s\d").to_numpy(), v.table["age"].to_numpy()
    train = (v.table["fold"] == "train").to_numpy()
    X, y = X - X[train].mean(axis=0), y - y[train].mean()
    designs = {
        "mean": 0 * X,
        "three": X[:, :3],
        "square": X[:, :29],
        "wide": X,
        "scaled": X / X[train].std(axis=0),
    }
    slopes = {}
    for name, A in designs.items():
        slopes[name] = pinv(A[train], 1e-11) @ y[train]
        misses = y - A @ slopes[name]
        error = np.sqrt(np.mean(misses[~train] ** 2))
        assert getattr(v.errors, name) == pytest.approx(error, rel=1e-5)
        assert np.allclose(misses[train], 0) == (name not in ("mean", "three"))
    hiss = X[train, 3:]
    assert v.lam == pytest.approx(np.trace(hiss @ hiss.T) / 29)
    ridge = Ridge(v.lam).fit(X[train, :3], y[train])
    assert v.ridge == pytest.approx(ridge.coef_)
    assert v.wide == pytest.approx(slopes["wide"][:3])
    assert v.wide == pytest.approx(v.ridge, rel=0.1)
    assert min(v.errors.square, v.errors.scaled) > 2 * v.errors.wide
    assert np.all(slopes["scaled"][:3] / X[train, :3].std(axis=0) < v.wide / 2)


@every_draw
def test_few_or_all(v):
    def inverse_trace(rows, columns):
        # A diagonal entry of an inverse Wishart matrix is inverse gamma.
        return columns * stats.invgamma.mean((rows - columns + 1) / 2) / 2

    def few(outside):
        return outside + (v.noise + outside) * inverse_trace(v.n, v.k)

    def parts(n):
        unseen = stats.beta.mean((v.M - n) / 2, n / 2)
        return (v.inside + v.outside) * unseen, v.noise * inverse_trace(v.M, n)

    assert v.few == pytest.approx(few(v.outside))
    assert [v.every] * 2 == pytest.approx([sum(parts(v.n)), few(v.tie)])
    assert (v.unseen, v.copied) == pytest.approx(parts(v.M - 2))
    assert v.unseen + v.copied > v.every
    assert min(v.inside, v.outside, v.tie, v.signal - v.tie) > 0
    assert abs(v.few - v.every) > 1
