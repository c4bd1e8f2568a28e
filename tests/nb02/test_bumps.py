"""Least squares and ridge regression with Gaussian bumps, on a user's own data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import lstsq
from sklearn.linear_model import Ridge

from problem_sets.definitions import load_definitions

nb = load_definitions("02")
X, Y = np.array([0, 1, 3, 4, 200]), np.array([5, 2, 9, 1, 250])
SIZES = [(1, 3), (5, 10), (12, 10), (30, 10), (4, 0)]


def design(x, n):
    return np.array([[1, t, *(np.exp(-((i - t) ** 2)) for i in range(1, n + 1))] for t in x])


def spread_sample(m, n):
    rng = np.random.default_rng(m)
    return (np.arange(m) + rng.uniform(0.2, 0.8, m)) * (n + 1) / m, rng.normal(size=m)


@pytest.mark.parametrize("fit", [nb.fit_least_squares, nb.fit_bumps])
@pytest.mark.parametrize(("m", "n"), SIZES)
def test_least_squares_agrees_with_a_qr_solver(fit, m, n):
    x, y = spread_sample(m, n)
    assert_allclose(np.hstack(fit(x, y, n)), lstsq(design(x, n), y, lapack_driver="gelsy")[0])


@pytest.mark.parametrize(("lam", "unit"), [(1e-4, 1e6), (0.3, 1), (1e4, 1e-4)])
@pytest.mark.parametrize(("m", "n"), SIZES)
def test_ridge_agrees_with_scikit_learn(m, n, lam, unit):
    x, y = spread_sample(m, n)
    expected = Ridge(alpha=m * lam, fit_intercept=False).fit(design(x, n), y).coef_
    assert_allclose(np.hstack(nb.fit_bumps(x, unit * y, n, lam)), unit * expected, rtol=1e-6)


@pytest.mark.parametrize("lam", [0, 1e-10])
def test_a_repeated_point_gets_the_shortest_fit(lam):
    assert_allclose(np.hstack(nb.fit_bumps([1] * 4, [1, 2, 2, 7], 1, lam)), [1, 1, 1], rtol=1e-5)


def test_a_vanishing_penalty_is_fitted_at_full_rank():
    x, y = spread_sample(5, 10)
    assert_allclose(np.hstack(nb.fit_bumps(x, y, 10, 1e-20)), np.linalg.pinv(design(x, 10)) @ y)


def test_a_large_offset_and_points_one_rounding_error_apart_are_fitted():
    assert nb.fit_bumps(1e6 + np.arange(50), 2 * np.arange(50), 2)[1] == pytest.approx(2)
    assert_allclose(nb.bump_model([0.3], *nb.fit_bumps([0.3, 0.1 + 0.2], [1, 3], 2)), [2])


@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.uint8, np.float64])
def test_any_numeric_input_works_and_is_unchanged(convert):
    x, y = convert(X.copy()), convert(Y.copy())
    expected = np.linalg.pinv(design(X.astype(float), 2)) @ Y
    assert_allclose(np.hstack(nb.fit_bumps(x, y, np.uint8(2))), expected)
    assert_array_equal(x, X)
    assert_array_equal(y, Y)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": 1.7e9 + X}, "shift or rescale"),
        ({"x": 1e15 * X}, "shift or rescale"),
        ({"x": X * np.nan}, "x contains NaN"),
        ({"x": X[:, None]}, "one-dimensional"),
        ({"y": Y[:3]}, "length 5"),
        ({"n": -1}, "n must be at least 0"),
        ({"lam": -1}, "lam must"),
        ({"x": [1, 1, 2, 2, 2], "lam": 1e-20}, "lam is so small"),
    ],
)
def test_bad_input_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        nb.fit_bumps(**{"x": X, "y": Y, "n": 3} | change)
