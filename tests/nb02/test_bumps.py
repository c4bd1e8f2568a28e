"""Least squares and ridge regression with Gaussian bumps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import lstsq
from sklearn.linear_model import Ridge

from problem_sets.definitions import load_definitions

nb = load_definitions("02")
SEEDS = st.integers(0, 2**32 - 1)
X, Y = np.array([0, 1, 3, 4, 200]), np.array([5, 2, 9, 1, 250])
both_fits = pytest.mark.parametrize("fit", [nb.fit_least_squares, nb.fit_bumps])


def design(x, n):
    return np.array([[1, t, *(np.exp(-((i - t) ** 2)) for i in range(1, n + 1))] for t in x])


def spread_sample(seed, m, n):
    rng = np.random.default_rng(seed)
    return (np.arange(m) + rng.uniform(0.2, 0.8, m)) * (n + 1) / m, rng.normal(size=m)


@both_fits
@given(seed=SEEDS, m=st.integers(1, 30), n=st.integers(0, 12))
def test_least_squares_agrees_with_a_qr_solver(fit, seed, m, n):
    x, y = spread_sample(seed, m, n)
    expected = lstsq(design(x, n), y, lapack_driver="gelsy")[0]
    assert_allclose(nb.flatten(fit(x, y, n)), expected, rtol=1e-6, atol=1e-8)


@given(SEEDS, st.integers(1, 30), st.integers(0, 12), st.floats(1e-4, 1e4))
def test_ridge_agrees_with_scikit_learn(seed, m, n, lam):
    x, y = spread_sample(seed, m, n)
    expected = Ridge(alpha=m * lam, fit_intercept=False).fit(design(x, n), y).coef_
    assert_allclose(nb.flatten(nb.fit_bumps(x, y, n, lam)), expected, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("m", range(9, 15))
def test_noiseless_recovery_starts_at_n_plus_two_points(m):
    x = np.linspace(0, 10, m)
    y = 1 + 2 * x + 3 * np.exp(-((3 - x) ** 2)) + 2 * np.exp(-((5 - x) ** 2))
    fit = nb.fit_bumps(x, y, 10)
    assert_allclose(nb.bump_model(x, *fit), y)
    miss = np.linalg.norm(nb.flatten(fit) - [1, 2, 0, 0, 3, 0, 2, 0, 0, 0, 0, 0])
    assert miss < 1e-9 if m >= 12 else miss > 1e-3


@pytest.mark.parametrize("lam", [0, 1e-300, 1e-20])
def test_a_repeated_point_with_a_vanishing_penalty(lam):
    assert_allclose(nb.flatten(nb.fit_bumps([1] * 4, [1, 2, 2, 7], 1, lam)), [1, 1, 1])


def test_repeating_the_sample_changes_nothing():
    twice = nb.fit_bumps(np.tile(X, 2), np.tile(Y, 2), 4, 0.3)
    assert_allclose(nb.flatten(twice), nb.flatten(nb.fit_bumps(X, Y, 4, 0.3)))


@both_fits
def test_no_bumps_is_a_line(fit):
    a, b, alpha = fit([0, 1, 2], [1, 3, 5], 0)
    assert (a, b) == pytest.approx((1, 2)) and alpha.shape == (0,)


@both_fits
def test_bumps_far_from_all_points_get_no_weight(fit):
    x = np.array([-2e6, 1e6, 3e6])
    assert_allclose(nb.flatten(fit(x, 4 + 0.5 * x, 3)), [4, 0.5, 0, 0, 0], atol=1e-8)


@both_fits
@pytest.mark.parametrize("x", [1.7e9 + np.arange(50), [0, 1, 2, 1e16, 2e16], [1e200, 2e200]])
def test_inputs_whose_line_is_lost_to_rounding_are_refused(fit, x):
    with pytest.raises(ValueError, match="shift or rescale"):
        fit(x, np.arange(len(x)), 2)


@both_fits
def test_a_large_offset_and_points_one_rounding_error_apart_are_fitted(fit):
    assert fit(1e6 + np.arange(50), 2 * np.arange(50), 2)[1] == pytest.approx(2)
    assert_allclose(nb.bump_model([0.3], *fit([0.3, 0.1 + 0.2], [1, 3], 2)), [2])


@pytest.mark.filterwarnings("error")
def test_huge_and_tiny_scales():
    theta = nb.flatten(nb.fit_bumps(X, Y, 4, 0.3))
    for scale in (1e-200, 1e200):
        assert_allclose(nb.flatten(nb.fit_bumps(X, scale * Y, 4, 0.3)), scale * theta)
    assert nb.fit_bumps([1e200], [3], 2, 1)[1] * 1e200 == pytest.approx(3)
    assert nb.fit_bumps([1e-200, 2e-200], [3, 5], 0, 1)[0] == pytest.approx(2)
    assert_allclose(1e200 * nb.flatten(nb.fit_bumps([1], [4], 1, 1e200)), [4, 4, 4])


@both_fits
@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.int64, np.uint8, np.float32, np.float64])
def test_any_numeric_input_works_and_is_unchanged(fit, convert):
    x, y = convert(X.copy()), convert(Y.copy())
    expected = np.linalg.pinv(design(X.astype(float), 2)) @ Y
    assert_allclose(nb.flatten(fit(x, y, np.uint8(2))), expected)
    assert_array_equal(x, X)
    assert_array_equal(y, Y)


@both_fits
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": X * np.nan}, "x contains NaN"),
        ({"y": Y * np.inf}, "y contains NaN"),
        ({"x": [], "y": []}, "x is empty"),
        ({"x": X[:, None]}, "one-dimensional"),
        ({"y": Y[:3]}, "length 5"),
        ({"n": -1}, "n must be at least 0"),
        ({"n": 2.5}, "n must be an integer"),
    ],
)
def test_bad_input_is_refused(fit, change, cause):
    with pytest.raises(ValueError, match=cause):
        fit(**{"x": X, "y": Y, "n": 3} | change)


@pytest.mark.parametrize("lam", [-1, np.nan, np.inf])
def test_a_bad_penalty_is_refused(lam):
    with pytest.raises(ValueError, match="lam must"):
        nb.fit_bumps(X, Y, 3, lam)


@pytest.mark.parametrize(("m", "sigma", "cause"), [(0, 1, "m must"), (3, -1, "sigma must")])
def test_sampling_refuses_bad_input(m, sigma, cause):
    with pytest.raises(ValueError, match=cause):
        nb.draw_sample(np.random.default_rng(0), m, sigma)


def test_bias_is_the_noiseless_error_and_variance_the_response_to_each_target():
    x = np.linspace(0, 10, 15)
    bias2, variance = nb.bias_and_variance(x, 0.3, 0.05)
    clean = nb.fit_bumps(x, nb.bump_model(x, *nb.TRUTH), 10, 0.05)
    responses = [nb.bump_model(nb.GRID, *nb.fit_bumps(x, unit, 10, 0.05)) for unit in np.eye(15)]
    assert bias2 == pytest.approx(nb.rms_error(clean) ** 2)
    assert variance == pytest.approx(0.3 * np.square(responses).mean(axis=1).sum())
