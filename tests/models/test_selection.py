"""Intervals after the lasso, against refitting, quadrature and simulation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import hatmatrix as hm
from designs import DESIGNS
from hatmatrix.methods.selection import interval, limits, log_odds, sign_faces
from hatmatrix.models.selection import t_odds
from problems import assert_runs, correlated

MEN = hm.datasets.prostate()
X, Y = MEN.loc[:, "lcavol":"pgg45"], MEN["lpsa"]


def multipliers(A):
    return np.linalg.pinv(A - A.mean(axis=0))


def limits_by_refitting(A, y, lam, eta, **options):
    """Slide y each way along η, and bisect for the first change of signs."""

    def signs(move):
        moved = y + move * eta / (eta @ eta)
        return np.sign(hm.lasso(A, moved, lam, **options).coefs[0]).tolist()

    ends, start = [], signs(0)
    for outside in np.array([-1e3, 1e3]) * np.linalg.norm(eta):
        inside = 0
        for _ in range(45):
            middle = (inside + outside) / 2
            same = signs(middle) == start
            inside, outside = (middle, outside) if same else (inside, middle)
        ends.append(eta @ y + inside)
    return ends


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("shape", [(40, 7), (12, 50)])
def test_the_table_agrees_with_refitting_along_the_line(shape, standardize):
    A, y = correlated(*shape)
    options = {"standardize": standardize}
    lam = hm.lasso_knots(A, y, **options).grid[4:6].mean()
    table = hm.lasso_intervals(A, y, lam, sigma=2, level=0.9, **options)
    kept = hm.lasso(A, y, lam, **options).coefs[0] != 0
    assert len(table) == kept.sum() > 2
    for eta, row in zip(multipliers(A[:, kept]), table.values, strict=True):
        coef, se, _, p, *ends = row
        assert_allclose([coef, se], [eta @ y, 2 * np.linalg.norm(eta)])
        low, high = limits_by_refitting(A, y, lam, eta, **options)
        theta = np.array([0, *ends])
        cuts = (low - theta) / se, (high - theta) / se
        null, *tails = stats.truncnorm.cdf(coef, *cuts, theta, se)
        assert_allclose(tails, [0.95, 0.05], atol=1e-6)
        assert_allclose(p, 2 * min(null, 1 - null), atol=1e-6)


@pytest.mark.parametrize(
    ("n", "sigma"), [(40, 1), (40, None), (9, None), (8, None)]
)
def test_coverage_with_skewed_columns_dummies_and_weights(n, sigma):
    rng = np.random.default_rng(0)
    dummies = np.eye(3)[np.arange(n) % 3, 1:]
    A = np.column_stack([rng.lognormal(size=(n, 3)), dummies])
    w, mean, hits, naive = rng.uniform(0.5, 2, n), 3 + 0.1 * A[:, 0], [], []
    while len(hits) < 500:
        y = mean + rng.normal(size=n) / np.sqrt(w)
        lam = 1.5 * np.sqrt(n)
        kept = hm.lasso(A, y, lam, weights=w).coefs[0] != 0
        if kept.any():  # one row from each table, so that they are independent
            table = hm.lasso_intervals(A, y, lam, sigma=sigma, weights=w)
            row = table.iloc[0]
            target = hm.ols(A[:, kept], mean, weights=w).coef[0]
            hits.append(row["lower"] < target < row["upper"])
            naive.append(abs(row["coef"] - target) < 1.96 * row["se"])
    assert abs(np.mean(hits) - 0.95) < 3 * np.sqrt(0.95 * 0.05 / 500)
    assert np.mean(naive) < 0.85


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("far", [0, 5, 40, 3000])
@pytest.mark.parametrize("df", [None, 3, 50, 10**5])
def test_the_odds_agree_with_quadrature_far_into_a_tail(far, side, df):
    at, width = far + 0.5, 1 / (1 + far) ** (2 if df in (3, 50) else 1)

    def density(move):  # relative to its value at the estimate
        rise = move * (2 * at + move)
        return (1 - rise / df) ** (df / 2 - 1) if df else np.exp(-rise / 2)

    below = integrate.quad(density, -width, 0)[0]
    above = integrate.quad(density, 0, width / 2)[0]
    z = (side * (at + np.array([-width, 0, width / 2])))[::side]
    found = t_odds(z, df) if df else log_odds(z)
    assert found == pytest.approx(side * np.log(below / above), abs=1e-4)


def test_an_estimate_at_the_edge_has_the_exponential_interval():
    gap = 1e-4
    ends = interval(np.array([[0], [gap], [np.inf]]), 0.95)[:, 0]
    assert_allclose(ends, np.log([0.025, 0.975]) / gap, rtol=1e-4)


def test_a_tiny_p_value_keeps_its_digits():
    plain = {"sigma": 1, "standardize": False, "intercept": False}
    table = hm.lasso_intervals(np.eye(2), [30, -30], 2, **plain)
    assert_allclose(table["p"], 2 * special.ndtr(-30) / special.ndtr(-2))


def test_with_nothing_to_allow_for_it_is_the_t_interval():
    y = [10.1, 19.7, 30.2, 40.3, 49.8]
    table = hm.lasso_intervals(np.arange(5), y, 1e-3)
    usual = hm.ols(np.arange(5), y).table().iloc[1:]
    assert_allclose(table.drop(columns="p"), usual.drop(columns="p"))


def test_the_table_is_in_the_units_of_the_data():
    units = 10.0 ** np.arange(-12, 12, 3)
    table = hm.lasso_intervals(X, Y, 5)
    other = hm.lasso_intervals((X + 100) * units, 1e3 * Y - 7, 5e3)
    factor = 1e3 / pd.Series(units, X.columns)[table.index]
    sized = ["coef", "se", "lower", "upper"]
    assert_allclose(other[sized], table[sized].mul(factor, axis=0), rtol=1e-6)
    assert_allclose(other[["t", "p"]], table[["t", "p"]], rtol=1e-6)


def test_a_formula_and_a_weight_of_zero():
    men = MEN.assign(w=np.arange(97) >= 10).astype({"w": float})
    formula = "lpsa ~ lcavol + lweight + C(svi)"
    table = hm.lasso_intervals(formula, men, 5, weights="w")
    assert list(table.index) == ["lcavol", "lweight", "C(svi)[1]"]
    assert_allclose(table, hm.lasso_intervals(formula, MEN[10:], 5))


@pytest.mark.parametrize("name", DESIGNS)
def test_hard_designs_give_the_lassos_columns_and_finite_ends(name):
    A, y = DESIGNS[name]
    if name == "near copies":  # they tie, so keep one of each
        A = A[:, ::2]
    lam = hm.lasso(A, y).grid[30]
    path, table = hm.lasso(A, y, lam), hm.lasso_intervals(A, y, lam, sigma=1)
    assert list(table.index) == [*np.array(path.names)[path.coefs[0] != 0]]
    assert np.isfinite(table).all(axis=None)
    assert (table["lower"] < table["upper"]).all()


def test_nothing_selected_gives_an_empty_table():
    for lam in hm.lasso(X, Y).grid[0], 1e6:
        table = hm.lasso_intervals(X, Y, lam)
        assert table.empty
        assert list(table) == list(hm.ols(X, Y).table())


def test_an_alias_is_refused_only_if_it_ties():
    with pytest.raises(ValueError, match=r"'(lcavol|copy)'.* alias"):
        hm.lasso_intervals(X.assign(copy=-3 * X["lcavol"]), Y, 20)
    idle = X.assign(copy=X["age"], constant=1)
    table = hm.lasso_intervals(idle, Y, 20)
    assert_allclose(table, hm.lasso_intervals(X, Y, 20), rtol=1e-6)


def test_a_knot_is_refused():
    for lam in hm.lasso_knots(X, Y).grid[1:-1]:
        with pytest.raises(ValueError, match="knot"):
            hm.lasso_intervals(X, Y, lam)


@pytest.mark.parametrize("df", [1, 2, 3, 30])
def test_the_pivot_never_rises_given_two_degrees_of_freedom(df):
    theta = np.sinh(np.linspace(-6, 6, 400))
    odds = t_odds(np.array([[-1], [0], [2]]) - theta, df)
    assert (np.diff(odds).max() < 1e-9) == (df >= 2)


def test_sigma_is_needed_with_fewer_than_two_degrees_of_freedom():
    assert len(hm.lasso_intervals(*correlated(10, 7), 1))
    scarce = [correlated(*shape) for shape in [(12, 50), (8, 7), (9, 7)]]
    for A, y in *scarce, (X, 2 * X["age"]):
        with pytest.raises(ValueError, match="give sigma"):
            hm.lasso_intervals(A, y, 1)


@pytest.mark.parametrize("name", ["lam", "sigma", "level"])
@pytest.mark.parametrize("value", [0, -1, np.nan, [1, 2], "1"])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        hm.lasso_intervals(X, Y, **{"lam": 5, name: value})


def test_it_runs_the_printed_functions():
    printed = sign_faces, limits, log_odds, interval
    assert_runs(lambda: hm.lasso_intervals(X, Y, 5), *printed)


@pytest.mark.parametrize("sigma", [None, 0.7])
def test_ends_beyond_a_million_standard_errors_are_infinite(sigma):
    lam = hm.lasso_knots(X, Y).grid[3] * (1 - 1e-10)
    row = hm.lasso_intervals(X, Y, lam, sigma=sigma).loc["pgg45"]
    assert (row["lower"], row["upper"]) == (-np.inf, np.inf)
