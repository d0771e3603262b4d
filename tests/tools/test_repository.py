import subprocess

import pytest

from website.repository import VARIABLE, find_repository

ADDRESSES = [
    "https://github.com/ada/my.book",
    "https://github.com/ada/my.book.git/",
    "https://user:password@github.com/ada/my.book.git",
    "git@github.com:ada/my.book.git",
    "ssh://git@github.com/ada/my.book",
]
ELSEWHERE = [
    "https://example.org/ada/book",
    "https://github.com.example.org/ada/book",
    "https://example.org/github.com/ada/book",
    "https://github.com/ada",
    "/home/ada/book",
]


def clone_of(origin, folder):
    for command in [["init"], ["remote", "add", "origin", origin]]:
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("origin", ADDRESSES)
def test_a_github_origin_is_found(origin, tmp_path):
    assert find_repository(clone_of(origin, tmp_path)) == "ada/my.book"


@pytest.mark.parametrize("origin", ELSEWHERE)
def test_any_other_origin_is_ignored(origin, tmp_path):
    assert find_repository(clone_of(origin, tmp_path)) is None


def test_a_download_has_no_repository_and_needs_no_git(tmp_path, monkeypatch):
    assert find_repository(tmp_path) is None
    monkeypatch.setenv("PATH", "")
    assert find_repository(tmp_path) is None


@pytest.mark.parametrize("value", [" ada/my.book ", *ADDRESSES])
def test_the_variable_comes_before_the_origin(value, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, value)
    folder = clone_of("https://github.com/other/fork", tmp_path)
    assert find_repository(folder) == "ada/my.book"


@pytest.mark.parametrize("value", ["book", *ELSEWHERE])
def test_a_bad_variable_is_refused_by_name(value, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, value)
    with pytest.raises(ValueError, match=VARIABLE):
        find_repository(tmp_path)
