"""Problem 4: the shortest least-squares solution."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

from problem_sets.definitions import load_definitions

nb = load_definitions("04")


@given(st.integers(1, 5), st.integers(1, 3), st.integers(1, 5), st.data())
def test_equals_the_exact_pseudoinverse(m, rank, d, data):
    A, B, y = (
        data.draw(arrays(int, shape, elements=st.integers(-3, 3), fill=st.nothing()))
        for shape in [(m, rank), (rank, d), m]
    )
    exact = np.array(sp.Matrix(A @ B).pinv() * sp.Matrix(y), dtype=float).ravel()
    assert_allclose(nb.min_norm_solution(A @ B, y), exact, atol=1e-9)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_any_scale(scale):
    X = scale * np.array([[0.1, 0.2], [0.3, 0.6]])
    assert_allclose(nb.min_norm_solution(X, [0.5, 1.5]), np.array([1, 2]) / scale)


def test_edge_cases():
    assert nb.min_norm_solution(np.zeros((2, 3)), [1, 2]).tolist() == [0, 0, 0]
    assert_allclose(nb.min_norm_solution([[3, 4]], [25]), [3, 4])
    assert_allclose(nb.min_norm_solution(np.diag([1, 1e-12]), [1, 1]), [1, 1e12])


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.uint8, np.int64, np.ndarray.view])
def test_input_forms(form):
    X, y = np.array([[100.0, 200], [100, 200]]), np.array([245.0, 255])
    X.flags.writeable = y.flags.writeable = False
    assert_allclose(nb.min_norm_solution(form(X), form(y)), [0.5, 1])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[np.inf]], [1], "X contains NaN or infinity"),
        ([[1]], [np.nan], "y contains NaN"),
        (np.empty((0, 2)), [], "X is empty"),
        ([1, 2], [1, 2], "two-dimensional"),
        ([[1], [2]], [1], "y must have length 2"),
    ],
)
def test_bad_input(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        nb.min_norm_solution(X, y)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
def test_unscaled_measurements_with_a_dependent_column(unit):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X = np.column_stack([X, X[:, 0] + X[:, 2]])
    assert_allclose(nb.min_norm_solution(X, unit * y), np.linalg.lstsq(X, unit * y)[0], rtol=1e-7)
