import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_diabetes

import hatmatrix as hm
import nist

SHAPES = {
    "prostate": (97, 10),
    "diabetes": (442, 11),
    "longley": (16, 7),
    "households": (801, 8),
    "stores": (83, 12),
    "gasoline": (60, 402),
    "galton": (928, 2),
    "training": (874, 9),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_call_gives_a_fresh_table(name):
    load = getattr(hm.datasets, name)
    first = load()
    del first[first.columns[0]]
    assert load().shape == SHAPES[name]


def test_prostate_has_the_usual_split_and_the_mended_weight():
    men = hm.datasets.prostate()
    assert men["train"].sum() == 67
    assert np.exp(men["lweight"].iloc[31]) == pytest.approx(44.9, rel=1e-6)


def test_diabetes_and_longley_match_their_sources():
    source = np.c_[*load_diabetes(scaled=False, return_X_y=True)]
    assert_allclose(hm.datasets.diabetes().to_numpy(float), source)
    certified = nist.load("Longley")
    totals = np.c_[certified.X, certified.y].sum(axis=0)
    assert_allclose(np.sort(hm.datasets.longley().sum()), np.sort(totals))


def test_households_declare_their_categories():
    homes = hm.datasets.households()
    assert (homes.drop(columns="spend").dtypes == "category").all()
    assert homes["home_ownership"].isna().sum() == 233
    assert round(homes["spend"].median()) == 2635
    assert len(hm.datasets.households(everyone=True)) == 801 + 1668


def test_gasoline_gives_the_fit_in_the_manual_of_its_package():
    X = hm.datasets.gasoline().head(50)
    y = X.pop("octane")
    assert list(X) == [f"nm{length}" for length in range(900, 1701, 2)]
    fits = [PLSRegression(m, scale=False).fit(X, y) for m in (1, 2, 3, 10)]
    explained = [round(100 * fit.score(X, y), 2) for fit in fits]
    assert explained == [29.39, 96.85, 97.89, 99.39]


def test_galton_gives_the_known_slope():
    heights = hm.datasets.galton()
    slope, _ = np.polyfit(heights["parent"], heights["child"], 1)
    assert round(slope, 3) == 0.646


def test_training_gives_the_published_differences():
    groups = hm.datasets.training().groupby("group")["earnings78"]
    sizes, means = groups.size().to_dict(), groups.mean()
    assert sizes == {"trained": 185, "control": 260, "survey": 429}
    assert round(means["trained"] - means["control"]) == 1794
    assert round(means["trained"] - means["survey"]) == -635
