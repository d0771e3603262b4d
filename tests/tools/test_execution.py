import pytest

from shared.execution import cache_path, fill_cache

COUNT = "with open('runs', 'a') as file: file.write('x')"


def test_a_notebook_runs_again_only_for_new_code(tmp_path, write_notebook):
    def runs(*sources, **options):
        path = write_notebook(tmp_path / "a.ipynb", *sources, **options)
        fill_cache(tmp_path / "cache", [path], timeout=600)
        return len((tmp_path / "runs").read_text())

    assert runs(COUNT) == 1
    assert runs(COUNT, title="New prose") == 1
    assert runs(COUNT, "new_code = 1") == 2


def test_a_failure_is_never_cached(tmp_path, write_notebook):
    path = write_notebook(tmp_path / "bad.ipynb", COUNT, "1 / 0")
    for _ in range(2):
        with pytest.raises(RuntimeError, match=r"(?s)bad.ipynb.*ZeroDivision"):
            fill_cache(tmp_path / "cache", [path], timeout=600)
    assert (tmp_path / "runs").read_text() == "xx"


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("lib/hatmatrix/core/problem.py", True),
        ("lib/hatmatrix/show/book.mplstyle", True),
        ("data/prostate.csv", True),
        ("uv.lock", True),
        ("lib/hatmatrix/__pycache__/datasets.pyc", False),
        ("data/README.md", False),
    ],
)
def test_a_changed_input_replaces_the_cache(name, matters, tmp_path):
    file = tmp_path / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("before")
    old = cache_path(tmp_path, tmp_path / "_build")
    old.mkdir(parents=True)
    file.write_text("after")
    assert (cache_path(tmp_path, tmp_path / "_build") != old) == matters
    assert old.exists() != matters
