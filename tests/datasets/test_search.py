from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from problem_sets.datasets.record import Record
from problem_sets.datasets.search import load
from problem_sets.datasets.text import read_numbers
from tests.datasets.support import refused


@dataclass(frozen=True, eq=False)
class Pair(Record):
    a: np.ndarray
    b: np.ndarray

    name = "pair"
    credit = "two numbers, by nobody"
    files = (("a.txt", "a.csv"), ("b.txt",))

    @classmethod
    def read(cls, *paths):
        return cls(*map(read_numbers, paths))

    @classmethod
    def stand_in(cls):
        return cls(np.zeros((1, 1)), np.zeros((1, 1)))


Pair.checksum = Pair(np.array([[7]]), np.array([[8]])).digest()


def put(folder, a, b=8, name="a.txt"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"{a}\n")
    (folder / "b.txt").write_text(f"{b}\n")


def test_search_order(places, monkeypatch):
    monkeypatch.setenv("PROBLEM_SETS_DATA", str(places.named))
    order = [p for f in (places.named, places.data, places.bundled) for p in (f, f / "pair")]
    for rank, folder in reversed(list(enumerate(order, 1))):
        put(folder, rank)
        assert load(Pair).a.item() == rank


def test_the_first_name_of_a_file_wins(places):
    put(places.data, 1, name="a.csv")
    assert load(Pair).a.item() == 1
    put(places.data, 2)
    assert load(Pair).a.item() == 2


def test_the_root_is_the_nearest_folder_with_helpers(places, monkeypatch):
    put(places.data, 1)
    put(places.bundled, 2)
    (places.root / "notebooks").mkdir()
    monkeypatch.chdir(places.root / "notebooks")
    assert load(Pair).a.item() == 1
    Path("helpers.py").touch()
    assert load(Pair).a.item() == 2


def test_the_named_folder_must_exist(places, monkeypatch):
    monkeypatch.setenv("PROBLEM_SETS_DATA", str(places.named / "typo"))
    with refused(places.named / "typo", "PROBLEM_SETS_DATA .*not a folder"):
        load(Pair)
    monkeypatch.setenv("PROBLEM_SETS_DATA", "")
    assert load(Pair).origin == "stand-in"


@pytest.mark.parametrize(
    ("a", "origin", "phrases"),
    [
        ("7", "course", ["the course's", "by nobody"]),
        ("value\r\n7.000e0", "course", ["the course's"]),
        ("7.001", "own", ["your own files", "numbers will differ"]),
        (None, "stand-in", ["stand-in", "problem-sets data", "`a.txt`, `b.txt`", "real data"]),
    ],
)
def test_origins_and_notices(places, a, origin, phrases):
    if a:
        put(places.data, a)
    data = load(Pair)
    assert (data.origin, data.is_reference) == (origin, origin == "course")
    assert [phrase for phrase in phrases if phrase not in data.notice] == []


def test_the_checksum_sees_shape_and_order():
    row = np.array([[1.0, 2.0]])
    pairs = [(row, 2 * row), (2 * row, row), (row.T, 2 * row), (row[:, ::-1], 2 * row)]
    assert len({Pair(*pair).digest() for pair in pairs}) == 4


def test_an_incomplete_set_is_not_completed_from_elsewhere(places):
    put(places.bundled, 7)
    (places.data / "a.csv").write_text("7")
    with refused(places.data, "incomplete: it has a.csv but lacks b.txt"):
        load(Pair)


def test_a_damaged_set_is_no_reason_to_fall_back(places):
    put(places.bundled, 7)
    put(places.data, "nan")
    with refused(places.data / "a.txt", "not finite"):
        load(Pair)


def test_a_broken_link_is_not_an_absent_file(places):
    for name in ("a.txt", "b.txt"):
        (places.data / name).symlink_to(places.named / "gone")
    with refused(places.data / "a.txt", "cannot be read"):
        load(Pair)
