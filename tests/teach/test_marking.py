"""The marking sheets' numbers, by other routes, and the scores."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso

import hatmatrix as hm
from teach.__main__ import main
from teach.analyses import assays, deliveries, fields, repairs
from teach.keys import Student, read_keys
from teach.plan import rubric
from teach.scores import score_class
from teach.sheets import notes

# Key files from version 0.1.0, and the start of each one's table's SHA-256.
RELEASED = Path(__file__).parent / "released"
DIGESTS = {
    1: "111c5235ebb81d63",
    2: "06dbcc408796d4c6",
    3: "5299ba7be61298df",
    4: "32d23c144ea128b1",
}


def student(project, seed, name="Ann"):
    table = hm.projects.data(project, seed)
    key, table.attrs = table.attrs, {}
    return Student(project, name, name, table, key)


def analyse(module, who):
    return module.analyse(who, np.random.default_rng(0))


@pytest.mark.parametrize("project", DIGESTS)
def test_a_stored_seed_gives_its_table_and_a_sheet(project):
    file = RELEASED / f"keys-{project}.json"
    (found,) = read_keys(file)
    assert (found.project, found.name) == (project, "student 01")
    assert found.key == json.loads(file.read_text())["student 01"]
    text = found.table.to_csv(index=False, lineterminator="\n")
    assert sha256(text.encode()).hexdigest()[:16] == DIGESTS[project]
    assert len(notes(found)) == len(rubric(project))


def test_the_file_handed_out_outranks_a_seed_that_has_drifted(tmp_path):
    keys = json.loads((RELEASED / "keys-1.json").read_text())
    table = hm.projects.data(1, keys["student 01"]["seed"])
    keys["student 01"]["seed"] += 1
    (file := tmp_path / "keys-1.json").write_text(json.dumps(keys))
    with pytest.raises(ValueError, match="does not give their key"):
        read_keys(file)
    (tmp_path / "project-1").mkdir()
    table.to_csv(tmp_path / "project-1/student 01.csv", index=False)
    assert read_keys(file)[0].table.equals(table)


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"a": 1}', '{"a": {}}'])
def test_another_file_is_not_taken_for_keys(tmp_path, text):
    (file := tmp_path / "keys.json").write_text(text)
    with pytest.raises(ValueError, match="does not hold the keys"):
        read_keys(file)


@pytest.mark.parametrize("seed", range(4))
def test_the_fields_sheet(seed):
    v = analyse(fields, who := student(1, seed))
    formula = "crop ~ " + " + ".join(who.table.columns[:-1])
    fit, (a, b) = smf.ols(formula, who.known).fit(), who.key["twins"]
    assert v.twins == [a, b]
    assert v.largest == who.key["confounder"]
    assert v.pair.statistic == pytest.approx(fit.f_test(f"{a}, {b}").fvalue)
    ends = fit.t_test(f"{a} + {b}").conf_int()[0]
    assert [v.total - v.half, v.total + v.half] == pytest.approx(ends)
    assert v.split.sum() == pytest.approx(v.gap)
    new = fit.get_prediction(who.blank).conf_int(obs=True)
    assert v.intervals["crop"].to_numpy() == pytest.approx(new)
    assert v.cover_full == pytest.approx(0.95, abs=0.02)
    assert v.cover_alone < 0.05


def test_the_deliveries_sheet_for_each_pair_of_faults():
    everyone = [student(2, seed) for seed in range(30)]
    pairs = {tuple(who.key["faults"]): who for who in reversed(everyone)}
    assert len(pairs) == 6
    for faults, who in pairs.items():
        v = analyse(deliveries, who)
        found, usual = v.evidence.T.to_numpy()
        limit = np.where(v.evidence.index.str.startswith("slip"), 0.5, usual)
        flagged = {
            name.split(":")[0] for name in v.evidence.index[found > limit]
        }
        assert flagged >= set(faults)
        assert ("slip" in flagged) == ("slip" in faults)
        assert v.trials["repaired", "coverage"].between(0.9, 0.99).all()
        if "groups" in faults:
            assert v.trials["analyst", "coverage"]["van_age"] < 0.9
        coef, se = v.both["repaired"].loc[list(who.key["slopes"])].T.to_numpy()
        assert (abs(coef - [*who.key["slopes"].values()]) < 4 * se).all()


@pytest.mark.parametrize("seed", [0, 1])
def test_the_assays_sheet(seed):
    v = analyse(assays, who := student(3, seed))
    X, y = who.known.drop(columns="potency"), who.known["potency"]
    Z = (X - X.mean()) / X.std(ddof=0)
    assert v.largest == pytest.approx(abs(Z.T @ y).max())
    coef = Lasso(v.largest / 5 / len(y), tol=1e-12).fit(Z, y).coef_
    assert v.count == np.count_nonzero(coef)
    wanted = (coef / X.std(ddof=0))[v.top.index]
    assert v.top.to_numpy() == pytest.approx(wanted.to_numpy(), rel=1e-6)
    leaky, honest = v.leaks.loc["shuffled"]
    assert leaky < v.variance < honest
    assert (v.best == "ridge") == (len(who.key["active"]) == 150)


@pytest.mark.parametrize("seed", range(2))
def test_the_repairs_sheet(seed):
    v = analyse(repairs, who := student(4, seed))
    fit = smf.ols(repairs.CURVED, who.known.fillna({"survey": "none"})).fit()
    assert sorted(v.table["coef"]) == pytest.approx(sorted(fit.params))
    assert v.peak == pytest.approx(who.key["peak"], abs=5)
    assert v.by_kind["sd of residuals"].idxmax() == who.key["noisy"]
    assert v.contest["WMAPE"].idxmin() == "and hours (a leak)"
    assert v.scored["budget_from"] < v.plain * v.smear < v.scored["budget_to"]


def test_forecasts_are_scored_and_each_fault_is_noted(tmp_path):
    names = ["exact", "mean", "short", "gap", "absent", "European"]
    students = [student(3, seed, name) for seed, name in enumerate(names)]
    truth = {who.name: who.blank["potency"] for who in students}
    handed = {
        "exact": truth["exact"],
        "mean": 0 * truth["mean"] + students[1].known["potency"].mean(),
        "short": truth["short"][1:],
        "gap": truth["gap"].mask(truth["gap"].index == 130),
        "stranger": truth["exact"],
    }
    for name, column in handed.items():
        column.rename("prediction").to_csv(tmp_path / f"{name}.csv")
    european = (truth["European"] + 2).rename("Prediction ")
    european.to_csv(tmp_path / "european.CSV", sep=";", decimal=",")
    table = score_class(students, tmp_path)
    assert table["points_of_10"][[0, 1, 5]].tolist() == [10, 0, 10]
    assert (table["of_baseline"][1], table["mse"][5]) == (1, 4)
    assert table["note"].dropna().tolist() == [
        "short.csv has 499 rows, not 500.",
        "gap.csv has cells that are not numbers.",
        "0 files are named absent.",
        "No student is called stranger.",
    ]


def test_mark_scores_intervals_from_a_stored_key(tmp_path):
    keys = shutil.copy(RELEASED / "keys-4.json", tmp_path)
    cost = read_keys(Path(keys))[0].blank["cost"].to_numpy()
    upper = np.where(np.arange(1000) < 900, cost, 0.9 * cost)
    handed = {"typical": 1.2 * cost, "lower": 0.5 * cost, "upper": upper}
    (folder := tmp_path / "handed in").mkdir()
    pd.DataFrame(handed).to_csv(folder / "student 01.csv", index=False)
    main(["mark", f"--keys={keys}", f"--forecasts={folder}"])
    row = pd.read_csv(tmp_path / "scores-4.csv").iloc[0]
    assert row[["wmape", "coverage", "points_of_7"]].tolist() == [0.2, 0.9, 7]
