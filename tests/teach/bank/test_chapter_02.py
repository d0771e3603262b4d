import numpy as np
import pytest
from scipy.linalg import orth
from sklearn.linear_model import LinearRegression

from draws import every_draw


@every_draw
def test_two_candidates(v):
    right, wrong = (getattr(v, name)[::-1] for name in (v.right, v.wrong))
    assert right == pytest.approx(np.polyfit(v.x, v.y, 1))
    assert right == (v.slope, v.intercept)
    fit, rival = np.polyval(right, v.x), np.polyval(wrong, v.x)
    assert np.array_equal([v.e, v.miss], [v.y - fit, v.y - rival])
    assert v.miss.sum() == 0 != v.x @ v.miss
    assert v.apart == np.sum((fit - rival) ** 2) == v.worse - v.rss
    line, (rss,), *_ = np.polyfit(v.x + v.shift, v.y, 1, full=True)
    assert (v.slope, v.moved, v.rss) == pytest.approx((*line, rss), abs=1e-9)


@every_draw
def test_smudged_hat(v):
    def residuals(y):
        return y - v.X @ np.linalg.lstsq(v.X, y)[0]

    H = np.eye(5) - residuals(np.eye(5))
    assert np.nanmax(abs(v.shown - H)) < 0.00051
    assert np.argwhere(v.shown.isna()).tolist() == [[0, 1], [0, 2], [2, 0]]
    assert (v.h12, v.h13) == pytest.approx(H[0, 1:3], abs=0.0021)
    assert v.rank == np.linalg.matrix_rank(v.X)
    assert v.trace == pytest.approx(v.rank, abs=0.003)
    change = residuals(v.y + [0, 0, 0, v.rise, 0]) - residuals(v.y)
    assert (v.own, v.other) == pytest.approx(change[3:], abs=0.005)
    assert v.rss == pytest.approx(np.sum(residuals(v.y) ** 2), abs=0.05)


@every_draw
def test_blend(v):
    def projector(columns):
        return orth(columns) @ orth(columns).T

    A = np.random.default_rng(0).normal(size=(7, 6))
    P, S, y = projector(A[:, :2]), projector(A[:, 2:5]), A[:, 5]
    B = v.t * P + (1 - v.t) * S
    rss = [np.sum((y - M @ y) ** 2) for M in (P, S, B)]
    gain = v.cross * np.sum((P @ y - S @ y) ** 2)
    assert rss[2] == pytest.approx(v.t * rss[0] + (1 - v.t) * rss[1] - gain)
    assert np.allclose(B - B @ B, v.cross * (P - S) @ (P - S))
    assert np.linalg.norm(P + S, 2) > 1.01
    both = P + projector(S - P @ S)
    assert np.allclose(both @ both, both)


@every_draw
def test_concrete(v):
    X, y = v.table.to_numpy()[:, :3], v.table["strength"]
    assert np.linalg.matrix_rank(np.c_[np.ones(30), X]) == 3
    assert set(X.sum(axis=1)) == {v.total}
    usual, odd = v.new if v.usual == "first" else v.new[::-1]
    assert (usual.sum(), odd.sum()) == (v.total, v.total + v.extra)
    for ours, J, guess in (v.ann, [0, 1], v.by_ann), (v.ben, [1, 2], v.by_ben):
        fit = LinearRegression().fit(X[:, J], y)
        assert ours.coef == pytest.approx(fit.coef_)
        assert v.ann.rss == pytest.approx(sum((y - fit.predict(X[:, J])) ** 2))
        assert [v.agreed, guess] == pytest.approx(
            fit.predict([usual[J], odd[J]])
        )
    assert v.ben.coef[0] < min(v.ann.coef[1], 0)
    assert abs(v.ann.coef[1]) > 0.1
    assert v.by_ann > v.by_ben + 1


@every_draw
def test_three_correlations(v):
    def gram(r2):
        return np.array([[1, v.r, v.r1], [v.r, 1, r2], [v.r1, r2, 1]])

    x1, x2, y = np.linalg.cholesky(gram(v.r2))
    q = (x2 - v.r * x1) / v.s
    assert (q @ q, q @ x1, q @ y) == pytest.approx((1, 0, v.along))
    both, first, second = (
        1 - np.linalg.lstsq(np.transpose(columns), y)[1].item()
        for columns in ([x1, x2], [x1], [x2])
    )
    assert (v.both, v.apart) == pytest.approx((both, first + second))
    assert v.low < v.r2 < v.high
    for end in v.low, v.high:
        assert np.linalg.eigvalsh(gram(end))[0] == pytest.approx(0)
