"""The projects' data repeat, and hold the lessons that the briefs rely on.

These tests ask the key where to look, so they do not solve the projects.
"""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hatmatrix as hm

NUMBERS = [1, 2, 3, 4]


def draws(number, count):
    """Yield the known rows, the completed blank rows and the key."""
    for seed in range(count):
        table = hm.projects.data(number, seed)
        key, table.attrs = table.attrs, {}
        blank = table.iloc[:, -1].isna()
        new = table[blank].assign(**{table.columns[-1]: key["withheld"]})
        yield table[~blank], new, key


def assert_nearly_always(results, share=0.95):
    rates = pd.DataFrame(results).astype(float).mean()
    assert rates[rates < share].to_dict() == {}


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.parametrize("seed", [0, np.int64(7), 2**127 + 1])
def test_the_same_seed_gives_the_same_table_and_key(number, seed):
    first, second = (hm.projects.data(number, seed) for _ in range(2))
    assert first.equals(second)
    assert first.attrs == second.attrs


@pytest.mark.parametrize("number", NUMBERS)
def test_other_seeds_give_other_tables(number):
    tables = [hm.projects.data(number, seed) for seed in (1, 2, 2**64 + 1)]
    assert len({table.iloc[:, -1].to_csv() for table in tables}) == 3


@pytest.mark.parametrize(
    ("number", "seed", "error", "message"),
    [
        (0, 1, ValueError, "number must be at least 1, not 0"),
        (5, 1, ValueError, "number must be 1, 2, 3 or 4, not 5"),
        ("1", 1, TypeError, "number must be a whole number, not '1'"),
        (True, 1, TypeError, "number must be a whole number, not True"),
        (1, -1, ValueError, "seed must be at least 0, not -1"),
        (1, 1.5, TypeError, "seed must be a whole number, not 1.5"),
        (1, None, TypeError, "seed must be a whole number, not None"),
        (1, "ada", TypeError, "seed must be a whole number, not 'ada'"),
    ],
)
def test_a_bad_argument_is_named(number, seed, error, message):
    with pytest.raises(error, match=message):
        hm.projects.data(number, seed)


@pytest.mark.parametrize(
    ("number", "known", "blank", "columns"),
    [(1, 120, 5, 9), (2, 320, 0, 6), (3, 120, 500, 151), (4, 600, 1000, 7)],
)
def test_a_file_has_the_table_but_not_the_key(number, known, blank, columns):
    table = hm.projects.data(number, 0)
    read = pd.read_csv(io.StringIO(table.to_csv(index=False)))
    pd.testing.assert_frame_equal(read, table)
    assert read.attrs == {}
    assert read.shape[1] == columns
    assert read.iloc[:, -1].isna().tolist() == [False] * known + [True] * blank
    assert len(table.attrs["withheld"]) == blank


def test_fields_confound_the_additive_and_hide_a_pair():
    results, zeros, confounders = [], 0, set()
    for old, _, key in draws(1, 100):
        X, y, twins = old.drop(columns="crop"), old["crop"], key["twins"]
        full = hm.ols(X, y)
        table = full.table()
        low, high, p = table.loc["additive", ["lower", "upper", "p"]]
        alone = hm.ols(X[["additive"]], y).table().loc["additive"]
        pair = hm.f_test(hm.ols(X.drop(columns=twins), y), full)
        results.append(
            {
                "alone looks real": alone["p"] < 0.001,
                "alone is wrong": alone["coef"] * key["slope"] <= 0,
                "a real slope shows": key["slope"] == 0 or p < 0.05,
                "the pair matters": pair.p < 0.001,
                "covers": low < key["slope"] < high,
                "neither twin shows": table.loc[twins, "p"].min() > 0.05,
            }
        )
        zeros += key["slope"] == 0
        confounders.add(key["confounder"])
    results = pd.DataFrame(results)
    assert_nearly_always(results.iloc[:, :4], 0.99)
    assert_nearly_always(results.iloc[:, 4:], 0.85)  # these rest on 5% tests
    assert 30 < zeros < 70
    assert len(confounders) == 6


def test_deliveries_have_two_faults_and_not_the_others():
    results, pairs = [], set()
    for old, _, key in draws(2, 100):
        faults, names = key["faults"], list(key["slopes"])
        pairs.add(tuple(faults))
        cook = hm.cooks_distance(hm.ols(old[names], old["minutes"]))
        rows = old.drop(faults.get("slip", []))
        bent, fanned = faults.get("bend", "load"), faults.get("fan", "load")
        X = rows[names].assign(square=rows[bent] ** 2)
        fit = hm.ols(X, rows["minutes"])
        e = pd.Series(fit.residuals, rows.index)
        depots = [group for _, group in e.groupby(rows["depot"])]
        seen = {
            "bend": fit.table().loc["square", "p"] < 0.001,
            "fan": stats.pearsonr(abs(e), rows[fanned]).pvalue < 0.001,
            "groups": stats.f_oneway(*depots).pvalue < 0.001,
            "slip": cook.max() > 0.5,
        }
        results.append({name: seen[name] == (name in faults) for name in seen})
        assert faults.get("slip", cook.argmax()) == cook.argmax()
    assert_nearly_always(results, 0.97)
    assert len(pairs) == 6
    assert {len(pair) for pair in pairs} == {2}


def test_assays_reward_the_right_penalty_and_punish_a_leak():
    def top(X, y):
        return np.argsort(-abs((y - y.mean()) @ X) / X.std(axis=0))[:20]

    results, dense = [], 0
    for old, new, key in draws(3, 30):
        (X, y), (X_new, y_new) = (
            (rows.to_numpy()[:, :-1], rows["potency"].to_numpy())
            for rows in (old, new)
        )
        ridge, lasso = (
            np.mean((y_new - cv.best.predict(X_new)) ** 2)
            for method in (hm.ridge, hm.lasso)
            for cv in [hm.cross_validate(method, X, y, folds=5)]
        )
        many = len(key["active"]) == 150
        right, wrong = (ridge, lasso) if many else (lasso, ridge)
        leaky = hm.cross_validate(hm.ols, X[:, top(X, y)], y).mean[0]
        misses = np.empty(120)
        for out in hm.fold_labels(120, 10) == np.arange(10)[:, None]:
            Z = X[:, top(X[~out], y[~out])]
            misses[out] = y[out] - hm.ols(Z[~out], y[~out]).predict(Z[out])
        results.append(
            {
                "the right one wins": right < 0.9 * wrong,
                "the mark is in reach": right < 0.7 * y_new.var(),
                "the leak flatters": leaky < np.mean(misses**2),
            }
        )
        dense += many
    assert_nearly_always(results)
    assert 5 < dense < 25


def test_repairs_need_smearing_and_a_look_at_each_kind():
    def columns(rows, peak):
        return rows[["kind"]].assign(
            survey=rows["survey"].fillna("none"),
            hump=(rows["age"] - peak) ** 2,
            area=np.log(rows["area"]),
        )

    results, noisy = [], set()
    for old, new, key in draws(4, 100):
        assert (new["hours"] == 0).all()
        X, y, cost = columns(old, key["peak"]), np.log(old["cost"]), new["cost"]
        fit = hm.ols(X, y)
        leaky = hm.ols(X.assign(hours=np.log(old["hours"])), y)
        plain = np.exp(fit.predict(columns(new, key["peak"])))
        median = np.full(len(new), old["cost"].median())
        total = plain.sum() / cost.sum()
        inside = abs(np.log(cost / plain)) < np.quantile(
            abs(fit.residuals), 0.9
        )
        results.append(
            {
                "signal": hm.wmape(cost, plain) < 0.9 * hm.wmape(cost, median),
                "hump": fit.table().loc["hump", "p"] < 0.001,
                "the gaps matter": fit.table().loc["survey[none]", "p"] < 0.05,
                "leak": leaky.sigma < 0.5 * fit.sigma,
                "too low": total < 0.95,
                "mended": abs(total * np.exp(fit.residuals).mean() - 1) < 0.15,
                "covers": 0.84 <= inside.mean() <= 0.96,
                "not everywhere": inside[new["kind"] == key["noisy"]].mean()
                < 0.8,
            }
        )
        noisy.add(key["noisy"])
    assert_nearly_always(results)
    assert len(noisy) == 4
