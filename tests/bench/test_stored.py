"""The stored tables, and what the README says of them."""

import re

import pandas as pd

from bench import ROOT, TABLES, tables
from bench.claims import CLAIMS, claims
from bench.rows import ROWS

README = (ROOT / "README.md").read_text("utf-8")
NAMES = [row.name for row in ROWS]


def test_the_readme_claims_what_the_stored_table_shows():
    assert CLAIMS.findall(README) == [claims(tables.read(TABLES / "speed.csv"))]
    assert not re.search("as fast|faster|slower", CLAIMS.sub("", README))


def test_the_readme_has_the_digits_of_filip():
    filip = pd.read_csv(TABLES / "digits.csv", index_col=0).loc["Filip"]
    assert f"Filip problem it gets {int(filip['hatmatrix'])} digits" in README
    assert filip[["statsmodels", "scikit-learn", "R lm"]].max() < 1


def test_every_row_is_stored():
    assert list(tables.read(TABLES / "speed.csv")["Row"]) == NAMES


def test_the_claims_count_a_lower_bound_as_neither_a_win_nor_a_loss():
    table = pd.DataFrame(
        [
            ["won", "a", "50", "2.00", "2.00"],
            ["near", "a", "50", "1.99", ""],
            ["unknown", "all stopped", "5000+", "0.10+", ""],
            ["small", "b, Gram", "4", "0.50", "1.00"],
            ["small, in R alone", "c", "4", "3.00", ""],
        ],
        columns=["Row", "Fastest rival", "Its ms", "Ratio", "Python ratio"],
    )
    text = " ".join(claims(table).split())
    for words in [
        "has 5 rows",
        "In 3 the fastest",
        "as fast in 1 of them",
        "1 have a rival in Python",
        "fastest of those in 1.",
        "some rival is faster in 1.",
        "is 0.50, against `b` (small)",
        "leaves aside 1 in",
    ]:
        assert words in text


def test_a_rerun_replaces_its_own_rows_and_keeps_the_order(tmp_path):
    file, (a, b, c) = tmp_path / "table.csv", NAMES[:3]
    file.write_text(f'Row,x\ngone,1\n"{a}",1\n"{a}",2\n"{c}",0.50\n', "utf-8")
    tables.merge(file, [{"Row": b, "x": "3+"}, {"Row": a, "x": ""}])
    found = tables.read(file).to_numpy().tolist()
    assert found == [[a, ""], [b, "3+"], [c, "0.50"]]
