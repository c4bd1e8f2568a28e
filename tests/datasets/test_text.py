import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from problem_sets.datasets import text
from problem_sets.datasets.text import read_numbers
from tests.datasets.support import refused

VALUES = [[1.5, -2.0, 300.0], [0.25, 5.0, -6.5], [7.0, 0.008, 9.0]]
CELLS = [["1.5", "-2", "3e2"], [".25", "+5.", "-6.5"], ["7", "8E-03", "9.0"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.txt"


@pytest.mark.parametrize("separator", [" ", "   ", "\t", " \t", ",", ", ", " , ", ";", "; "])
@pytest.mark.parametrize("header", [[], ["a", "b", "c"], ['"signal 1"', '"x, y"', '"größe"']])
def test_every_layout_reads_the_same(path, separator, header):
    lines = [separator.join(row) for row in (header, *CELLS) if row]
    for content in (
        "\n".join(lines),
        "\ufeff" + "\r\n".join(lines) + "\r\n",
        "\r".join(lines),
        "\n\n" + "\n \n".join(lines) + "\n\n",
        "".join(f"  {line}{separator}\n" for line in lines),
        "# made by savetxt\n" + "\n".join(lines) + f"\n{separator * 2}\n",
    ):
        path.write_bytes(content.encode())
        assert read_numbers(path).tolist() == VALUES


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("2.5", [[2.5]]),
        ("1\n2\n3\n", [[1], [2], [3]]),
        ("level\n0\n2.5\n", [[0], [2.5]]),
        ("4 5 6\n", [[4, 5, 6]]),
        ("0,1,5,16\n2,4,7,13\n", [[0, 1, 5, 16], [2, 4, 7, 13]]),
        ("a,b\n1,5\n3,25\n", [[1, 5], [3, 25]]),
        ("a b c\n0 1 2\n5 4 3\n", [[0, 1, 2], [5, 4, 3]]),
        ("signal 1\tsignal 2\n1.5\t2\n", [[1.5, 2]]),
        ('"1.5","2"\n"3","\N{MINUS SIGN}4"\n', [[1.5, 2], [3, -4]]),
        ('"","V1","V2"\n"1",1.5,2\n"2",3,4\n', [[1.5, 2], [3, 4]]),  # R's write.csv
        ('"V1" "V2"\n"1" 1.5 2\n"2" 3 4\n', [[1.5, 2], [3, 4]]),  # R's write.table
    ],
)
def test_right_values(path, content, expected):
    path.write_text(content, encoding="utf-8")
    assert read_numbers(path).tolist() == expected


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("columns", [None, ["a", "b", "c"]])
def test_an_index_that_pandas_marks_is_left_out(path, separator, columns):
    pd.DataFrame(VALUES, columns=columns).to_csv(path, sep=separator)
    assert read_numbers(path).tolist() == VALUES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,5;2,5\n3,5;4,5\n", "line 1: column 1 .*decimal comma"),
        ("1,5 2,5\n3,5 4,5\n", "line 1: column 1 .*decimal comma"),
        ("7\t2\n3\t4,5\n", "line 2: column 2 .*decimal comma"),
        ('"1,5","2,5"\n', "line 1: column 1 .*decimal comma"),
        ("1,5\n-2,25\n", "line 1: '1,5' may be one number"),
        ("1,5e-3\n2,5e-3\n", "line 1: .*may be one number"),
        ("1,234.5\n2,345.5\n", "line 1: .*may be one number"),
        ("1,25,2,75\n3,05,4,15\n", "line 2: '3,05' may be one number"),
        ("1,5,2,5\n3,5,4,5\n", "line 1: '1,5' may be one number"),
        ("level\n1,5\n2,5\n", "line 1: the header has 1 name, .*decimal comma"),
        ("0,1,2\n1.5,2.5,3.5\n", "line 1: .*column numbers or data"),
        ("1 2 3\n1.5 2.5 3.5\n", "line 1: .*column numbers or data"),
        ("0\n1.5\n2.5\n", "line 1: .*column numbers or data"),
        ("0 1.5\n1 2.5\n2 3.5\n", "line 1: column 1 counts .*index"),
        ("t,a\n1.0,1.5\n2.0,2.5\n3.0,3.5\n", "line 2: column 1 counts .*index"),
        (",b\n0.5,1.5\n0.7,2.5\n", "line 2: column 1 has no name"),
        ("a 2.5\n1.5 2.5\n", "line 1: .*partly numbers"),
        ("1.5x\n2.5\n", "line 1: column 1 holds '1.5x', which is not a number"),
        ("NA NA\n1.5 2.5\n", "line 1: column 1 holds 'NA'"),
        ("#N/A\n1.5\n", "line 1: column 1 holds '#N/A'"),
        ("nan nan\n1.5 2.5\n", "line 1: .*not finite"),
        ("1.5 2\n\n3 -inf\n", "line 3: column 2 .*not finite"),
        ("1.5 1e999\n", "line 1: column 2 .*not finite"),
        ("1.5,2,3\n4,,6\n", "line 2: column 2 is empty"),
        ("1.5,2\n,\n3,4\n", "line 2: every cell is empty"),
        ("1.5 2 3\n4 5 6\n7 8", "line 3: the row has 2 cells, but others have 3"),
        ("1.5 2\n4 5 6\n7 8 9", "line 1: the row has 2 cells, but others have 3"),
        ("Report,,\n,,\na,b,c\n1.5,2,3\n", "line 1: the header has 1 name, .*title"),
        ("a b\n", "line 1: .*no rows of numbers"),
        (" \n\n", "is empty"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(path, content, cause):
    path.write_text(content, encoding="utf-8")
    with refused(path, cause):
        read_numbers(path)


def test_other_encodings_and_folders_are_refused(path):
    path.write_text("1.5 2.5\n", encoding="utf-16")
    with refused(path, "not UTF-8"):
        read_numbers(path)
    with refused(path.parent, "cannot be read"):
        read_numbers(path.parent)


def test_too_many_lines(path):
    path.write_text("7\n" * (text.MAX_LINES + 1))
    with refused(path, "limit of 2,000,000 lines"):
        read_numbers(path)


@given(
    values=arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(3, 1e300)),
    sign=st.sampled_from([-1, 1]),
    delimiter=st.sampled_from(" \t,;"),
)
def test_what_numpy_saves_comes_back_exactly(tmp_path_factory, values, sign, delimiter):
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    np.savetxt(path, sign * values, delimiter=delimiter)
    assert read_numbers(path).tolist() == (sign * values).tolist()
