"""However a table was saved, it is read as it was meant, or refused by name."""

import csv
import re
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hatmatrix as hm
from hatmatrix.tables.files import MAX_BYTES, write_table

rng = np.random.default_rng(17)
FLATS = pd.DataFrame(
    {
        "area": rng.integers(40, 250, 40) * 10,
        "town": rng.choice(["Zürich", "St Gallen", "genève"], 40),
        "distance": rng.uniform(0, 9, 40).round(2),
        "price": rng.normal(2000, 700, 40).round(1),
    }
)
EUROPEAN = {"sep": ";", "decimal": ","}
NAN = np.nan


def written(table=FLATS, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def areas(form, **options):
    return written(FLATS.assign(area=FLATS["area"].map(form)), **options)


def grouped(mark):
    return lambda value: f"{value:,}".replace(",", mark)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        file = tmp_path / "flats.csv"
        file.write_bytes(content.encode() if type(content) is str else content)
        return hm.read_table(file, **options)

    return read


def column(cells, sep=";"):
    return written(pd.DataFrame({"v": cells, "w": "x"}), sep=sep)


CLEAN = written()
HEAD, BODY = CLEAN.split("\n", 1)
SAME = {
    "clean": CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "loose accents": unicodedata.normalize("NFD", CLEAN),
    "spaces": CLEAN.replace(",", " , "),
    "no-break space": CLEAN.replace("St G", "St\xa0G", 1),
    "NUL": CLEAN.replace("Gallen", "Gallen\0", 1),
    "quotes": written(quoting=csv.QUOTE_ALL),
    "empty rows": f"{HEAD}\n\n,,,\n{BODY} , , , \n,,,\n\n",
    "empty column": CLEAN.replace("\n", ",\n"),
    "separators after the rows": f"{HEAD}\n" + BODY.replace("\n", ",\n"),
    "semicolons": written(sep=";"),
    "tabs": written(sep="\t"),
    "bars": written(sep="|"),
    "European": written(**EUROPEAN),
    "quoted decimal commas": written(decimal=","),
    "title": f"Flats; a survey\n{CLEAN}",
    "padded title": f"Flats,,,\n,,,\n{CLEAN}",
    "thousands commas": areas(grouped(",")),
    "thousands points": areas(grouped("."), **EUROPEAN),
    "thousands points beside decimal points": areas(grouped("."), sep=";"),
    "thousands spaces": areas(grouped("\u202f")),
    "thousands apostrophes": areas(grouped("’")),
    "dollars": areas("${:,}".format),
    "euros": areas(lambda v: grouped(".")(v) + ",00 €", **EUROPEAN),
    "units": areas("{} m2".format),
    "exponents": areas("{:e}".format),
}


@pytest.mark.parametrize("name", SAME)
def test_a_variant_needs_no_setting(read, name):
    assert_frame_equal(read(SAME[name]), FLATS)


SETTINGS = {
    "cp1252": (CLEAN.encode("cp1252"), {"encoding": "cp1252"}, "encoding="),
    "UTF-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}, "encoding="),
    "units row": (f"{HEAD}\nm²,,km,CHF\n{BODY}", {"skiprows": [1]}, "'CHF'"),
    "totals": (CLEAN + "Total,,,1\n", {"nrows": 40}, "'area' has 'Total'"),
    "points of both kinds": (areas(grouped(".")), {"decimal": ","}, "two ways"),
    "wide title": (f"a,b,c\n{CLEAN}", {"skiprows": 1}, "skiprows="),
    "own gaps": (CLEAN + "x,,,\n", {"na_values": ["x"]}, "na_values="),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_variant_is_refused_until_it_has_its_setting(read, name):
    content, options, message = SETTINGS[name]
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_frame_equal(read(content, **options), FLATS)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "n/a", "NaN", "NA", "?", "#DIV/0!", ""], [1, *[NAN] * 6]),
        (["1.510", "710", "2.345"], [1510, 710, 2345]),
        (["1,510", "710"], [1510, 710]),
        (["1.510", "0.125"], [1.51, 0.125]),
        (["1.510", "710", "2.5"], [1.51, 710, 2.5]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["12,34,567", "5"], [1234567, 5]),
        (["-$5.50", "$-2", "$.5"], [-5.5, -2, 0.5]),
        (["−1,5", "+2"], [-1.5, 2]),
        (["5%", "12.5 %"], [0.05, 0.125]),
        (["１２", "3"], [12, 3]),
    ],
)
def test_numbers(read, cells, values):
    np.testing.assert_array_equal(read(column(cells))["v"], values)


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["2025-08-02", "2025/8/3"], ["2025-08-02", "2025-08-03"]),
        (["02.08.2025", "13.08.2025"], ["2025-08-02", "2025-08-13"]),
        (["8/2/25", "8/13/25", "n/a"], ["2025-08-02", "2025-08-13", None]),
        (["Sep-25", "March 2024"], ["2025-09-01", "2024-03-01"]),
        (["05-Sep-25", "Sep 6, 2025"], ["2025-09-05", "2025-09-06"]),
        (["2025-01", "2025-02"], ["2025-01-01", "2025-02-01"]),
        (["13/01/2025 14:30"], ["2025-01-13 14:30"]),
    ],
)
def test_dates(read, cells, dates):
    assert read(column(cells))["v"].tolist() == pd.to_datetime(dates).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "EU", "None"],
        ["NA", "NA"],
        ["007", "120", "3"],
        ["12345678901234567", "12345678901234568"],
        ["25-29", "30-34", "65+"],
        ["1", "2", "3+"],
        ["1st", "2nd", "3rd"],
        ["Jan", "Feb"],
    ],
)
def test_labels_stay_as_written(read, cells):
    assert read(column(cells))["v"].tolist() == cells


def test_rows_to_predict_may_be_mostly_blank(read):
    assert read("area,rent\n50,\n60,\n")["area"].tolist() == [50, 60]


def test_truth_values(read):
    found = read(column(["TRUE", "false", ""]))["v"]
    assert found.tolist() == [True, False, pd.NA]


@pytest.mark.parametrize(
    ("cells", "setting", "first"),
    [
        (["1.510", "2.345"], {"decimal": ","}, 1510),
        (["1.510", "2.345"], {"decimal": "."}, 1.51),
        (["1,234", "710"], {"decimal": "."}, 1234),
        (["01/02/2025"], {"dayfirst": True}, pd.Timestamp("2025-02-01")),
        (["01/02/2025"], {"dayfirst": False}, pd.Timestamp("2025-01-02")),
    ],
)
def test_an_ambiguity_names_its_column_and_setting(read, cells, setting, first):
    [(name, value)] = setting.items()
    with pytest.raises(ValueError, match=f"'v'.*{name}={value!r}"):
        read(column(cells))
    assert read(column(cells), **setting)["v"][0] == first


def test_one_column_settles_another(read):
    table = read("a;b;c;d\n1.510;2,5;01/02/2025;13/02/2025\n")
    assert (table["a"][0], table["c"][0].month) == (1510, 2)
    assert read(column(["1.510", "2.345"], ","))["v"][0] == 1.51


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        (["5 kg", "6 kg", "7"], "7"),
        (["$5", "$6", "€7"], "€7"),
        (["1.5", "2.5", "3,5"], "3,5"),
        (["1", "2", "None"], "None"),
        (["1", "2", "inf"], "inf"),
        ([*map(str, range(20)), "<0.5"], "<0.5"),
        (["13.01.2025", "30.02.2025"], "30.02.2025"),
        (["13/01/2025", "14/01/2025", "01/15/2025"], "01/15/2025"),
    ],
)
def test_an_odd_cell_is_quoted_and_the_advice_works(read, cells, odd):
    with pytest.raises(ValueError, match=f"'v' has '{re.escape(odd)}'"):
        read(column(cells))
    assert read(column(cells), text=["v"])["v"].tolist() == cells
    assert read(column(cells), na_values=[odd])["v"].count() == len(cells) - 1


def test_all_problems_come_in_one_message(read):
    content = "a;b;c;c\n1.510;01/02/2025;1;1\n2.345;03/04/2025;2;2\n"
    with pytest.raises(ValueError, match="(?s)repeated.*'z'.*'a'.*'b'"):
        read(content, text=["z"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a row of headings"),
        (HEAD, "needs a row of headings"),
        (CLEAN + "1,200,Bern,2,900\n", "no heading.*quote cells"),
        (CLEAN.encode("utf-16-le"), "encoding="),
    ],
)
def test_a_broken_file_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_an_option_that_would_do_nothing_is_refused(read):
    with pytest.raises(TypeError, match="Drop 'thousands'"):
        read(CLEAN, thousands=".")


def test_a_workbook(tmp_path):
    table = FLATS.assign(
        ratio=1.234,
        typed="2,5",
        code="007",
        let=pd.Timestamp("2025-02-01"),
        lift=[True, False] * 20,
    )
    file = tmp_path / "flats.xlsx"
    table.to_excel(file, sheet_name="Flats", index=False, startrow=2)
    found = hm.read_table(file, sheet_name="Flats")
    assert_frame_equal(found, table.assign(typed=2.5), check_dtype=False)


def test_the_limit_on_size(tmp_path):
    with (plain := tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with zipfile.ZipFile(packed := tmp_path / "big.xlsx", "w") as book:
        book.writestr("sheet.xml", "")
        book.filelist[0].file_size = MAX_BYTES + 1
    for path in plain, packed:
        with pytest.raises(ValueError, match="over 200 MB"):
            hm.read_table(path)


RISKY = ["=1+1", "+41 44", "-x", "@a", "007", "25-29", "Sep-25", "1e5"]
SAVED = pd.DataFrame({"=h": [*RISKY, "F1"], "n": -1.5})


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(SAVED, file := tmp_path / "out.xlsx")
    texts, numbers = openpyxl.load_workbook(file).active.columns
    assert [cell.value for cell in texts] == ["=h", *RISKY, "F1"]
    assert {cell.data_type for cell in texts} == {"s"}
    assert numbers[1].value == -1.5


def test_text_stays_text_in_csv(tmp_path):
    write_table(SAVED, file := tmp_path / "out.csv")
    assert file.read_text("utf-8-sig").splitlines() == [
        "'=h,n",
        *(f"'{text},-1.5" for text in RISKY),
        "F1,-1.5",
    ]


def test_a_whole_number_does_not_make_three_decimals_thousands(tmp_path):
    (file := tmp_path / "a.csv").write_text("dose,y\n1.250,1.5\n100,3.1\n7,2\n")
    with pytest.raises(ValueError, match="'dose' can be read in two ways"):
        hm.read_table(file)
    assert hm.read_table(file, ".", nrows=2)["dose"].tolist() == [1.25, 100]


def test_a_file_without_headings_is_refused(tmp_path):
    (file := tmp_path / "a.csv").write_text("1 5\n2 5\n3 25\n")
    with pytest.raises(ValueError, match="a row of headings"):
        hm.read_table(file, sep=r"\s+")


@pytest.mark.parametrize("values", [[1.5, 2.5], ["ash", "oak"]])
def test_one_column_saved_with_its_row_labels_keeps_its_heading(
    tmp_path, values
):
    pd.DataFrame({"tree": values}).to_csv(file := tmp_path / "trees.csv")
    assert hm.read_table(file)["tree"].tolist() == values


@pytest.mark.filterwarnings("error")
def test_a_wide_table_takes_a_new_column_without_a_warning(tmp_path):
    wide = pd.DataFrame(np.arange(450).reshape(3, 150)).add_prefix("gene")
    wide.to_csv(tmp_path / "wide.csv", index=False)
    table = hm.read_table(tmp_path / "wide.csv").assign(batch=1)
    assert table.equals(wide.assign(batch=1))
