import pytest

from teach.class_list import read_class, stem

CLASS = {"Zoë-O-Neil-007": "Zoë O'Neil 007", "NA-True-12": "NA True 12"}
ROWS = "First name,Last name,ID,Mark\nZoë,O'Neil,007,1.510\nNA,True,12,-\n"


def read(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_class(file)


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace(",", ";"),
        ROWS.replace(",", "\t"),
        ROWS.replace(",", " , "),
        "Regression 101,,,\n\n" + ROWS + ",,,\n\n",
        ROWS.replace("First name,Last name,ID", "FORENAME,surname,Student_ID"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == CLASS


def test_one_column_will_do(tmp_path):
    found = read(tmp_path, 'Name\n"Li, Na"\n李娜\n')
    assert found == {"Li-Na": "Li, Na", "李娜": "李娜"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann Lee\nBo Chen\n", "Put a row of headings"),
        ("Name\n", "rows of data"),
        ("Name\nAnn Lee\nann  lee\n", "'ann lee' twice"),
        ("Name,Group\nAnn,1\n,2\n", "Student 2 of class.csv has no name"),
        ("ID\n" + "\n".join(map(str, range(2001))), "at most 2,000"),
    ],
)
def test_a_doubtful_list_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_an_old_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match="save as CSV UTF-8"):
        read(tmp_path, ROWS, "cp1252")


def test_a_name_cannot_leave_its_folder():
    assert stem("../a\\b:c?.csv") == "a-b-c-csv"
