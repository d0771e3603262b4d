"""The closer bound and the updated fits give what refitting would."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hatmatrix as hm
from designs import DESIGNS, near_copies, one_hot, planted
from hatmatrix.core.problem import design
from hatmatrix.fast import subsets
from hatmatrix.methods.best_subset import Tree, branch_and_bound
from hatmatrix.models.aliases import Solution
from problems import HARD, correlated, tied


def equal_effects(n, p):
    return planted(n, p, np.ones(p), 1)


@pytest.mark.parametrize("seed", range(10))
def test_the_bound_spares_a_node_that_can_beat_any_one_record(seed):
    rng = np.random.default_rng(seed)
    W, b = np.eye(7) + rng.normal(size=(7, 7)) * seed / 10, rng.normal(size=7)
    V = W @ W.T
    node = subsets.Nodes._make(
        np.array(a)[..., None] for a in (0, 7, 0, 0, b, V)
    )
    for d in range(1, 8):
        sets = map(list, combinations(range(7), d))
        least = min(b[D] @ np.linalg.solve(V[D][:, D], b[D]) for D in sets)
        assert len(node.hopeful(np.eye(8)[7 - d] * least * (1 + 1e-9))) == 1


@pytest.mark.parametrize("batch", [150, subsets.BATCH])
@pytest.mark.parametrize(
    "data", [equal_effects(200, 12), correlated(20, 12, 0.99), tied(40, 11)]
)
def test_the_quick_tree_agrees_with_the_plain_one(data, batch, monkeypatch):
    monkeypatch.setattr(subsets, "BATCH", batch)
    X, y = (a - a.mean(axis=0) for a in data)
    best = branch_and_bound(X, y, hm.forward(X, y).coefs, Tree(X, y))
    rss = np.sum((y - best @ X.T) ** 2, axis=1)
    assert_allclose(hm.best_subset(X, y).rss, rss, rtol=1e-11)


def test_equal_effects_leave_few_subsets_to_visit(monkeypatch):
    sizes, hopeful = [], subsets.Nodes.hopeful
    monkeypatch.setattr(
        subsets.Nodes,
        "hopeful",
        lambda nodes, record: (
            sizes.append(len(nodes.rss)) or hopeful(nodes, record)
        ),
    )
    hm.best_subset(*equal_effects(1000, 26))
    assert 0 < sum(sizes) < 2**26 / 100


def test_a_search_of_hours_is_refused_with_the_remedy():
    X = np.random.default_rng(0).normal(size=(500, 51))
    X = X[:, 1:] + X[:, :1]
    with pytest.raises(ValueError, match="would take hours.*hm.forward"):
        hm.best_subset(X, X.sum(axis=1) + np.sin(np.arange(500)))


def test_the_forecast_is_near_the_work_that_follows(monkeypatch):
    data, work, branch = equal_effects(1000, 26), [], subsets.StackedTree.branch
    monkeypatch.setattr(
        subsets.StackedTree,
        "branch",
        lambda tree: work.append(tree.waiting[-1].V.size) or branch(tree),
    )
    hm.best_subset(*data)
    total = sum(work)
    monkeypatch.setattr(subsets, "FORECAST_EVERY", len(work) // 10)
    monkeypatch.setattr(subsets, "MAX_WORK", 3 * total)
    hm.best_subset(*data)
    monkeypatch.setattr(subsets, "MAX_WORK", total / 3)
    with pytest.raises(ValueError, match="hours"):
        hm.best_subset(*data)


def tangled_table(seed):
    """Categories that nest, overlap or lack levels, and a total."""
    rng = np.random.default_rng(seed)
    X, y = correlated(90, 4, seed=seed)
    town = rng.choice(6, 90, p=[0.4, 0.3, 0.2, 0.06, 0.02, 0.02])
    groups = {
        "town": town,
        "county": town // 2,
        "garage": (town > 0) * rng.integers(1, 4, 90),
        "other": rng.integers(0, 3, 90),
    }
    table = pd.DataFrame(X * [1e-6, 1, 1e6, 1]).add_prefix("x")
    table = table.assign(total=X[:, 0] + X[:, 1], **groups)
    kinds = dict.fromkeys(groups, pd.CategoricalDtype(range(6)))
    return table.astype(kinds).iloc[:, rng.permutation(9)], y + town


AWKWARD = {
    **{f"tangled {seed}": tangled_table(seed) for seed in range(6)},
    "redundant": HARD["redundant"],
    "very correlated": HARD["very correlated"],
    "tied": tied(14, 10),
    "near copies": near_copies(4),
    "rare levels": one_hot(),
    "almost no noise": DESIGNS["almost no noise"],
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_neighbour_is_as_a_refit_finds_it(name):
    problem = design(*AWKWARD[name]).problem()
    every = set(range(len(problem.coding.terms)))
    model, rng = subsets.Neighbours(problem, every), np.random.default_rng(0)
    for step in [*rng.permutation(len(every)), *rng.choice(len(every), 20)]:
        refits = {
            t: Solution(problem).rss_and_rank(model.terms ^ {t}) for t in every
        }
        for t, (rss, new_rank) in refits.items():
            assert model.after(t) == (
                pytest.approx(rss, 1e-6, 0),
                new_rank,
            )
        for move in {new_rank for _, new_rank in refits.values()}:
            rivals = {t: rss for t, (rss, r) in refits.items() if r == move}
            tried = rivals.keys() & model.worth_trying(every)
            assert min(map(rivals.get, tried)) <= (1 + 1e-6) * min(
                rivals.values()
            )
        terms = model.terms ^ {int(step)}
        if step not in model.terms - model.tangled or not model.drop(int(step)):
            model = subsets.Neighbours(problem, terms)


def test_dropping_columns_needs_no_new_factor(monkeypatch):
    calls, make = [], subsets.Neighbours
    monkeypatch.setattr(
        subsets, "Neighbours", lambda *args: calls.append(1) or make(*args)
    )
    assert len(hm.stepwise(*correlated(400, 60), "bic").names) < 10
    assert len(calls) <= 2


def test_stepwise_drops_a_spanned_term_beside_a_near_copy():
    for seed in range(0, 120, 4):
        rng = np.random.default_rng(seed)
        a, (u, x, e) = rng.integers(0, 3, 60), rng.normal(size=(3, 60))
        table = pd.DataFrame({"a": pd.Categorical(a), "u": u, "x": x})
        table = table.assign(first=1.0 * (a == 0), cm=(2.54 * x).round(12))
        table["y"] = a * u + x + e
        fit = hm.stepwise("y ~ first + a * u + x + cm", table)
        assert "a[2]:u" in fit.names
        assert "first" not in fit.names
