"""The argument checks that the notebooks' functions share."""

import numpy as np
import pytest

from problem_sets import inputs


def test_lists_and_unsigned_arrays_become_floats():
    assert (inputs.as_vector(np.array([1, 255], np.uint8), "x") - 2).tolist() == [-1, 253]
    assert inputs.as_matrix([[1, 2]], "X", rows=1, columns=2).dtype == np.float64
    assert inputs.as_count(np.int64(3), "k", high=3) == 3


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (inputs.as_array, ([[1], [1, 2]], "x"), "x must be a rectangular array"),
        (inputs.as_array, (["1"], "x"), "real numbers"),
        (inputs.as_array, ([1j], "x"), "real numbers"),
        (inputs.as_array, ([10**400], "x"), "real numbers"),
        (inputs.as_array, ([], "x"), "x is empty"),
        (inputs.as_array, ([1, None], "x"), "x contains NaN"),
        (inputs.as_array, (np.ma.masked_equal([1, 2], 2), "x"), "x has masked"),
        (inputs.as_vector, ([[1]], "x"), "one-dimensional"),
        (inputs.as_vector, ([1], "x", 2), "length 2"),
        (inputs.as_matrix, ([1], "X"), "two-dimensional"),
        (inputs.as_matrix, ([[1]], "X", 1, 2), "2 columns"),
        (inputs.as_labels, ([1, 0], 2), "one is 0"),
        (inputs.as_count, (2.0, "k"), "k must be an integer"),
        (inputs.as_count, (4, "k", 1, 3), "between 1 and 3"),
        (inputs.as_nonnegative, (-1, "lam"), "non-negative"),
        (inputs.as_positive, (0, "eta"), "positive"),
        (inputs.as_positive, (np.inf, "eta"), "finite"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
