import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression

from draws import every_draw


def last_rank(responses):
    """Rank the last case of each row by its distance from the row's mean."""
    scores = abs(stats.zscore(responses, axis=-1)).round(10)
    return stats.rankdata(scores, "min", axis=-1)[..., -1]


@every_draw
def test_sixth_shop(v):
    assert v.k == min(k for k in range(7) if 100 * k >= 6 * v.percent)
    for trial in v.trials:
        six = np.append(v.y, trial.value)
        assert trial.mean == six.mean()
        assert [*trial.scores, trial.score] == [*abs(six - six.mean())]
        assert trial.rank == last_rank(six)


@every_draw
def test_two_programs(v):
    assert v.k == min(k for k in range(30) if 5 * k >= 4 * (v.n + 1))
    turns = np.array([np.roll(v.sales[0], i) for i in range(v.n + 1)])
    assert v.exact == pytest.approx(np.mean(last_rank(turns) <= v.k))
    assert v.se == pytest.approx(stats.binom.std(2000, v.exact) / 2000)
    rank, z = last_rank(v.sales), {}
    assert v.shown["sites"].sum() == 2000
    for name, limit in {v.sound: v.k, v.faulty: v.wrong}.items():
        count = v.shown[f"covered by {name}"].sum()
        assert count == np.sum(rank <= limit) == round(2000 * v.shares[name])
        assert round(count / 2000 * (v.n + 1)) == limit
        z[name] = (count / 2000 - v.exact) / v.se
    assert abs(z[v.sound]) < 2 < 4 < abs(z[v.faulty])
    assert v.z == pytest.approx(z[v.faulty])
    shares = v.shown[f"covered by {v.sound}"] / v.shown["sites"]
    assert v.town == pytest.approx(shares["town"])
    assert v.town < 0.65 < 0.85 < shares["suburbs"]
    real = v.sales[: v.real, 0]
    ranks = last_rank(np.array([np.roll(real, i) for i in range(v.real)]))
    assert v.passes == np.sum(ranks - 1 < 0.8 * v.real)


@every_draw
def test_no_grid(v):
    trials = np.arange(-20, 80, 0.25)
    Y = np.column_stack([np.tile(v.y, (len(trials), 1)), trials])
    kept = trials[last_rank(Y) <= v.k]
    assert [*kept] == [*np.arange(v.low, v.high + 0.1, 0.25)]
    assert v.y.mean() == v.y_bar in kept
    scores = abs(Y - Y.mean(axis=1, keepdims=True)).round(10)
    t = trials[:, None] - v.y_bar
    between = (v.lows <= t) & (t <= v.highs)
    assert (between == (scores[:, -1:] <= scores[:, :-1])).all()


@every_draw
def test_cafes(v):
    both = v.table[["footfall", "rent", "rivals", "milk"]].to_numpy()
    X, (sales, fold) = both[:, :3], v.table[["sales", "fold"]].to_numpy().T
    y, misses = np.log(sales), np.zeros(3)
    for out in (fold == k for k in range(1, 6)):
        guesses = [np.median(sales[~out])] + [
            np.exp(LinearRegression().fit(Z[~out], y[~out]).predict(Z[out]))
            for Z in (X, both)
        ]
        misses += [abs(sales[out] - guess).sum() for guess in guesses]
    scores = 100 * misses / sales.sum()
    assert (v.baseline, v.honest, v.leaky) == pytest.approx(scores)
    A = sm.add_constant(np.vstack([X, v.site]))
    fit = sm.OLS(y, A[:-1]).fit()
    at_site = fit.get_prediction(A[-1])
    assert v.forecast == pytest.approx(np.exp(at_site.predicted_mean[0]))
    assert v.h == pytest.approx(at_site.var_pred_mean[0] / fit.scale)
    assert v.largest == pytest.approx(fit.get_influence().hat_matrix_diag.max())
    trials = np.arange(10, 3001)
    Y = np.vstack([np.tile(y[:, None], len(trials)), np.log(trials)])
    rank = stats.rankdata(abs(Y - A @ np.linalg.lstsq(A, Y)[0]), axis=0)[-1]
    assert [*trials[rank <= 36]] == [*range(v.low, v.high + 1)]
    assert 10 < v.low < v.forecast < v.high < 3000
    assert ((X.min(axis=0) < v.site) & (v.site < X.max(axis=0))).all()
    rents = stats.linregress(X[:, 0], X[:, 1])
    gap = v.site[1] - rents.intercept - rents.slope * v.site[0]
    assert rents.rvalue > 0.8
    assert (v.h > v.largest) == (abs(gap) > 8)
