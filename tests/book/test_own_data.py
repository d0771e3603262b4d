"""Chapter 19 serves other tables when only its first cell is changed."""

from pathlib import Path
from types import SimpleNamespace

import matplotlib as mpl
import nbformat
import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import hatmatrix as hm
from shared.execution import run
from shared.exercises import exercises

TEMPLATE = Path(__file__).parents[2] / "chapters" / "19-your-own-data.ipynb"
SETTINGS = {"FILE": "flats.csv", "RESPONSE": "price"}
pytestmark = pytest.mark.filterwarnings("error")


def template(**settings):
    """Return the notebook and its code cells, with the first one changed."""
    notebook = nbformat.read(TEMPLATE, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for name, value in (SETTINGS | settings).items():
        assert f"\n{name} = " in cells[0].source
        cells[0].source += f"\n{name} = {value!r}"
    return notebook, cells


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    """Run the cells that draw nothing, and return the notebook's names."""

    def names_after(table, new=None, **settings):
        table.to_csv("flats.csv", index=False)
        if new is not None:
            new.to_csv("new.csv", index=False)
            settings["NEW_FILE"] = "new.csv"
        names = {}
        for cell in template(**settings)[1]:
            if not cell.source.startswith("# Draw"):
                exec(cell.source, names)
        return SimpleNamespace(**names)

    monkeypatch.chdir(tmp_path)
    options = "max_columns max_colwidth max_rows width html.use_mathjax"
    names = [f"display.{option}" for option in options.split()]
    now = [part for name in names for part in (name, pd.get_option(name))]
    with mpl.rc_context(), np.printoptions(), pd.option_context(*now):
        yield names_after


def mean_price(table):
    return 300 + 1.3 * table["area"] + 200 * (table["town"] == "Zürich")


def flats(n=60, seed=17):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "area": rng.integers(400, 2500, n),
            "town": rng.choice(["Zürich", "St Gallen", "genève"], n),
            "distance": rng.uniform(0, 9, n).round(2),
        }
    )
    return table.assign(price=rng.normal(mean_price(table), 100).round(1))


def new_flats(n=5):
    return flats(n, seed=1).drop(columns="price")


def test_a_european_file_runs_in_a_kernel_with_two_settings(tmp_path):
    table = flats().rename(columns={"area": "<b>area</b> $x^$"})
    table["price"] *= 1000
    table["twice"] = 2 * table["distance"]
    table["flat"] = [f"flat {i}" for i in range(60)]
    table.loc[58:, "price"] = np.nan
    table.to_csv(tmp_path / "flats.csv", index=False, sep=";", decimal=",")
    notebook, _ = template()
    nbformat.write(notebook, path := tmp_path / "template.ipynb")
    last = exercises(notebook)["own-ex-half"]
    cells = run(path, timeout=300, then=last.code + last.check).cells
    outputs = [out for cell in cells for out in cell.get("outputs", [])]
    assert [out.text for out in outputs if out.get("name") == "stderr"] == []
    text = "\n".join(o.get("text") or o.data["text/plain"] for o in outputs)
    html = "".join(o.get("data", {}).get("text/html", "") for o in outputs)
    assert text.endswith("correct\n")  # the last exercise's solution
    assert "60 rows read, 58 to fit" in text
    assert "e+0" not in text
    assert "&lt;b&gt;area&lt;/b&gt; $x^$" in html
    assert "<b>" not in html
    assert html.count("<table") == html.count("dataframe tex2jax_ignore")
    saved = pd.read_excel(tmp_path / "predictions.xlsx")
    assert saved["flat"].tolist() == ["flat 58", "flat 59"]
    assert saved["row"].tolist() == [58, 59]
    truth = 1000 * mean_price(flats())[58:].to_numpy()
    assert saved["prediction"].to_numpy() == pytest.approx(truth, rel=0.1)
    assert f"{saved['prediction'][0]:,.0f}" in text


def test_nothing_is_saved_without_rows_to_predict(analyse):
    analyse(flats())
    assert [path.name for path in Path().iterdir()] == ["flats.csv"]


def test_each_new_row_is_saved_with_a_prediction_or_a_reason(analyse):
    codes = ["007", "=1+1", "SEP-25", "@home", "x"]
    new = new_flats().assign(code=codes, lower="ground floor")
    new.loc[1, "town"], new.loc[2, "area"] = "Chur", 9000
    new.loc[3, "distance"] = np.nan
    analyse(flats(), new)
    head, *rows = load_workbook("predictions.xlsx").active
    assert [(r[0].value, r[0].data_type) for r in rows] == [
        (code, "s") for code in codes
    ]
    assert [cell.value for cell in head[:3]] == ["code", "lower_", "row"]
    saved = pd.read_excel("predictions.xlsx")
    assert saved["prediction"].isna().tolist() == [0, 1, 0, 0, 0]
    assert "'town' = Chur" in saved["reason"][1]
    assert saved["outside"][2] == "area"
    assert saved["filled"].dropna().to_dict() == {3: "distance"}


def test_a_new_file_that_lacks_a_column_is_refused(analyse):
    table = flats()
    table.loc[0, "price"] = np.nan  # a row to predict that has the column
    with pytest.raises(ValueError, match=r"lacks \['area'\].* IGNORE"):
        analyse(table, new_flats().drop(columns="area"))


def test_a_new_file_may_lack_an_ignored_column_of_text(analyse):
    table = flats().assign(fee=[*range(59), "waived"])
    settings = {"READ": {"text": ["fee"]}, "IGNORE": ["fee"]}
    found = analyse(table, new_flats(), **settings).predictions["prediction"]
    assert np.allclose(found, mean_price(new_flats()), rtol=0.1)


def test_a_saved_row_keeps_its_columns_and_names_its_file(analyse):
    table, new = flats(), new_flats(2)
    table.loc[1, "price"] = np.nan
    analyse(table, new)
    saved = pd.read_excel("predictions.xlsx")
    assert saved["file"].tolist() == ["new.csv", "new.csv", "flats.csv"]
    assert saved["row"].tolist() == [0, 1, 1]
    wanted = pd.concat([new, table.loc[[1], new.columns]])
    assert saved[new.columns].to_numpy().tolist() == wanted.to_numpy().tolist()


@pytest.mark.parametrize("formula", [None, ".", "np.log(area) + town"])
def test_a_gap_has_a_coefficient_of_its_own(analyse, formula):
    table = flats().astype({"area": float})
    table.loc[::4, ["area", "price"]] = np.nan, 9000
    new = new_flats(1).assign(area=np.nan)
    found = analyse(table, new, FORMULA=formula).predictions["prediction"]
    assert found[0] == pytest.approx(9000, rel=0.05)


def test_a_code_for_missing_can_be_declared(analyse):
    table = flats()
    table.loc[::4, "area"] = -999
    done = analyse(table, READ={"na_values": ["-999"]})
    assert done.table["area"].isna().tolist() == [1, 0, 0, 0] * 15


def test_the_test_rows_take_no_part_in_the_model(analyse):
    table = flats().astype({"area": float})
    table.loc[::7, "area"] = np.nan
    first = analyse(table)
    median = table["area"][~first.is_test].median()
    assert set(first.X["area"][first.X["area (missing)"] == 1]) == {median}
    table.loc[first.is_test, ["area", "price"]] *= 10
    second = analyse(table)
    assert second.comparison.equals(first.comparison)
    assert second.model.coef.tolist() == first.model.coef.tolist()


def test_methods_are_compared_by_paired_errors(analyse):
    done = analyse(flats())
    squares = pd.DataFrame(done.squares)
    base = squares["baseline"]
    for name, row in done.comparison.iterrows():
        gap = squares[name] - squares[done.winner]
        ratio = gap.mean() / base.mean()
        se = (gap - ratio * base).sem() / base.mean()
        gain = 1 - squares[name].mean() / base.mean()
        found = row[["gain", "behind", "behind se"]].to_numpy() / 100
        assert found == pytest.approx([gain, ratio, se])


@pytest.mark.parametrize("noise", [0, 20])
def test_both_of_two_tangled_columns_are_named(analyse, capsys, noise):
    table = flats()
    jitter = np.random.default_rng(0).normal(0, noise, 60)
    table["size"] = 2 * table["area"] + jitter
    done = analyse(table)
    assert set(done.vif.index[done.vif > 10]) == {"area", "size"}
    assert {"area", "size"} >= set(done.tangled) != set()
    assert "Multicollinearity" in capsys.readouterr().out


def test_unrelated_columns_draw_no_such_word(analyse, capsys):
    analyse(flats())
    assert "Multicollinearity" not in capsys.readouterr().out


def test_a_formula_is_fitted_and_its_logarithm_undone(analyse):
    def truth(rows):
        return rows["area"] ** np.where(rows["town"] == "Zürich", 1.2, 0.8)

    noise = np.random.default_rng(0).lognormal(0, 0.01, 60)
    table = flats().assign(price=truth(flats()) * noise)
    new = new_flats().drop(columns="distance")  # which the formula omits
    done = analyse(table, new, FORMULA="np.log(price) ~ np.log(area) * town")
    found = done.predictions
    assert np.allclose(found["prediction"], truth(new), rtol=0.02)
    assert np.allclose(
        found["lower"] * found["upper"], found["prediction"] ** 2
    )


def test_a_rare_code_in_a_formula_surprises_no_fold(analyse):
    table = flats().assign(floor=[1, 2] * 27 + [3, 4, 5, 6, 7, 8])
    done = analyse(table, FORMULA="price ~ area + town + C(floor)")
    assert "C(floor)[2]" in done.model.names
    assert done.comparison["gain"].max() > 95


def test_the_mean_of_a_logged_response_is_corrected(analyse):
    noise = np.random.default_rng(0).lognormal(0, 0.7, 2000)
    table = flats(2000).assign(price=lambda t: np.exp(t["area"] / 1000) * noise)
    found = analyse(table, new_flats(), LOG_RESPONSE=True).predictions
    factor = found["mean"] / found["prediction"]
    assert np.allclose(factor, np.exp(0.7**2 / 2), rtol=0.05)


def test_a_heading_is_never_run_as_code(analyse):
    heading = "open('ran', 'w')` + `area"
    table = flats().rename(columns={"price": heading, "distance": "1 / 0"})
    done = analyse(table, RESPONSE=heading, FORMULA="area + town + `1 / 0`")
    assert done.comparison["gain"].max() > 95
    assert not Path("ran").exists()


def test_weights_reach_the_fit_and_the_intervals(analyse):
    table = flats().assign(sales=[1, 100] * 30)
    noise = np.random.default_rng(0).normal(0, 300 / np.sqrt(table["sales"]))
    table["price"] = mean_price(table) + noise
    new = new_flats(3).assign(sales=[1, 4, None])
    done = analyse(table, new, WEIGHTS="sales")
    assert "sales" not in done.X
    wanted = hm.ols(done.X, done.y, weights=table["sales"][done.X.index])
    found = done.fit("least squares", done.X.index)
    assert found.coef == pytest.approx(wanted.coef)
    width = done.predictions["upper"] - done.predictions["lower"]
    assert width[0] == pytest.approx(2 * width[1])
    assert done.predictions["reason"][2] == "no interval without 'sales'"


def test_a_group_is_never_split(analyse):
    table = flats().assign(block=[f"b{i % 12}" for i in range(60)])
    done, block = analyse(table, GROUP="block"), table["block"]
    assert "block" not in done.X
    assert not set(block[done.is_test]) & set(block[done.X.index])
    blocks = block[done.X.index].to_numpy()
    for fitted, held in done.splits(done.X.index):
        assert not set(blocks[fitted]) & set(blocks[held])


def test_the_future_never_predicts_the_past(analyse):
    months = pd.date_range("2024-01-01", periods=8, freq="MS")
    sold = pd.Series(np.random.default_rng(0).choice(months, 60))
    done = analyse(flats().assign(sold=sold.dt.strftime("%b %Y")), TIME="sold")
    assert sold[done.X.index].max() < sold[done.is_test].min()
    times = sold[done.X.index].to_numpy()
    for fitted, held in done.splits(done.X.index):
        assert times[fitted].max() < times[held].min()


def test_more_columns_than_rows(analyse, capsys):
    rng = np.random.default_rng(17)
    table = pd.DataFrame(rng.normal(size=(28, 60)))  # headed 0, 1, 2...
    table["y"] = 3 * table[1] + rng.normal(0, 0.3, 28)
    done = analyse(table, RESPONSE="y")
    assert "Skipped least squares" in capsys.readouterr().out
    assert done.top.index[0] == "1"
    assert np.isinf(done.predictions["upper"]).all()  # from seven test rows


def test_no_method_stops_short_of_a_model_that_needs_every_column(analyse):
    rng = np.random.default_rng(17)
    # Each direction matters equally, and their spreads differ thirtyfold.
    Z, turn = rng.normal(size=(400, 110)), rng.normal(size=(110, 110))
    table = pd.DataFrame(Z * np.geomspace(30, 1, 110) @ np.linalg.qr(turn)[0])
    table["y"] = rng.normal(Z.sum(axis=1), 0.1)
    rmse = analyse(table, RESPONSE="y").comparison["RMSE"]
    ratios = rmse[["forward", "PCR", "PLS"]] / rmse["least squares"]
    assert ratios.to_numpy() == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("formula", [None, "area + shop"])
def test_a_category_of_the_table_is_one_in_its_training_rows(analyse, formula):
    shop = np.arange(1100) % 110
    table = flats(1100).assign(shop=[f"shop {k}" for k in shop])
    table["price"] = 1.3 * table["area"] + 500 * (shop % 7) + table["distance"]
    done = analyse(table, FORMULA=formula)
    assert done.X["shop"].nunique() == 110
    assert done.comparison["gain"].max() > 99


@pytest.mark.parametrize(
    ("shops", "formula"), [(20, None), (110, None), (20, "price ~ .")]
)
def test_a_category_nested_in_the_groups_is_set_aside(
    analyse, capsys, shops, formula
):
    shop = np.arange(10 * shops) % shops
    table = flats(10 * shops).assign(shop=shop, name=[f"at {k}" for k in shop])
    done = analyse(table, GROUP="shop", FORMULA=formula)
    assert "Set aside 'name': most test rows" in capsys.readouterr().out
    assert len(done.predicted) == done.is_test.sum()


def test_test_rows_that_cannot_be_scored_are_counted(analyse, capsys):
    agent = [f"agent {k}" for k in [*range(40), *[0] * 20]]
    done = analyse(flats().assign(agent=agent), CATEGORIES=["agent"])
    seen = pd.Series(agent)[done.is_test].eq("agent 0").sum()
    assert f"Only {seen} of 15 test rows" in capsys.readouterr().out


def test_noise_shows_no_clear_gain(analyse):
    price = np.random.default_rng(0).normal(size=60)
    scores = analyse(flats().assign(price=price)).comparison
    assert (scores["gain"] <= 2 * scores["gain se"]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"RESPONSE": "Price"}, "headings were read as"),
        ({"FORMULA": "np.sqrt(price) ~ area"}, "left of FORMULA"),
        ({"FORMULA": "price ~ area + aera"}, "aera"),
        ({"RESPONSE": "change", "LOG_RESPONSE": True}, "above 0"),
        ({"WEIGHTS": "change"}, "'change' must hold numbers above 0"),
        ({"GROUP": "street"}, "'street' is not among the headings"),
        ({"GROUP": "town"}, "8 or more"),
        ({"TIME": "season"}, "dates or numbers"),
        ({"GROUP": "season", "TIME": "change"}, "not both"),
        ({"SAVE_AS": "./flats.csv"}, "replace your data"),
    ],
)
def test_a_wrong_setting_is_named(analyse, settings, message):
    table = flats().assign(change=range(-1, 59), season=[*"abcdefghij"] * 6)
    with pytest.raises(ValueError, match=message):
        analyse(table, **settings)
