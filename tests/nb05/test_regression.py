"""Problem 1: polynomial, weighted and L1 fits."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

seeds = st.integers(0, 2**32 - 1)
LINE, Z = [[1, 0], [1, 1], [1, 2], [1, 5]], [7, 5, 4, 0]


@given(seeds, st.integers(0, 5), st.integers(1, 12))
def test_polynomial_is_the_pseudoinverse_solution(nb, seed, K, n):
    rng = np.random.default_rng(seed)
    x, z = rng.integers(-3, 4, n) / 2, rng.normal(size=n)
    wanted = np.linalg.pinv(np.vander(x, K + 1, increasing=True), rtol=1e-11) @ z
    assert_allclose(nb.fit_polynomial(x, z, K), wanted, atol=1e-8)


def test_polynomial_in_calendar_years(nb):
    x = np.arange(2000.0, 2021)
    z = np.sin(x / 2)
    fitted = np.polynomial.polynomial.polyval(x, nb.fit_polynomial(x, z, 3))
    assert_allclose(fitted, np.polynomial.Polynomial.fit(x, z, 3)(x), atol=1e-6)


@pytest.mark.parametrize("unit", [1e-30, 1e-6, 1e6, 1e30])
def test_polynomial_in_any_units(nb, unit):
    x = np.linspace(-1, 2, 9)
    theta = nb.fit_polynomial(unit * x, 1 - x + 3 * x**3, 3)
    assert_allclose(theta * unit ** np.arange(4), [1, -1, 0, 3], atol=1e-10)


@given(seeds, st.integers(1, 8), st.integers(1, 4), st.integers(1, 8))
def test_semidefinite_weights_give_the_least_norm_minimizer(nb, seed, n, d, rank):
    rng = np.random.default_rng(seed)
    Phi, z, R = rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=(rank, n))
    wanted = np.linalg.pinv(R @ Phi, rtol=1e-10) @ R @ z
    assert_allclose(nb.weighted_least_squares(Phi, z, R.T @ R), wanted, rtol=1e-6, atol=1e-8)


@given(seeds, st.integers(1, 3))
def test_indefinite_weights_have_a_minimum_just_when_the_hessian_is_positive(nb, seed, d):
    rng = np.random.default_rng(seed)
    Phi, z, R = rng.normal(size=(6, d)), rng.normal(size=6), rng.normal(size=(6, 6))
    W = R.T * [1, 1, 1, 1, 1, -1] @ R
    if np.linalg.eigvalsh(Phi.T @ W @ Phi)[0] > 0:
        wanted = np.linalg.solve(Phi.T @ W @ Phi, Phi.T @ W @ z)
        assert_allclose(nb.weighted_least_squares(Phi, z, W), wanted, rtol=1e-6)
    else:
        with pytest.raises(ValueError, match="no minimum"):
            nb.weighted_least_squares(Phi, z, W)


@pytest.mark.parametrize(
    ("Phi", "z", "W", "wanted"),
    [
        ([[2]], [6], [[5]], [3]),
        ([[1], [1]], [0, 1], np.diag([2, -1]), [-1]),
        ([[1, 1], [1, 1]], [0, 1], np.diag([2, -1]), [-0.5, -0.5]),
        ([[1], [1]], [3, 3], np.diag([1, -1]), [0]),  # The cost is constant.
        (LINE, Z, np.zeros((4, 4)), [0, 0]),
        (LINE, [4, 6, 8, 14], np.eye(4) - 1 / 4, [0, 2]),  # Centering hides the intercept.
        (LINE, Z, np.diag([1e20, 1, 0, 0]), [7, -2]),
        ([[1, 0], [1, 0]], [1, 5], np.diag([3, 1]), [2, 0]),
    ],
)
def test_weighted_edge_cases(nb, Phi, z, W, wanted):
    assert_allclose(nb.weighted_least_squares(Phi, z, W), wanted, atol=1e-6)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_scale_of_weights_and_columns(nb, scale):
    W = np.eye(4) + 0.5
    theta = nb.weighted_least_squares(np.multiply(LINE, [1, scale]), Z, scale * W)
    assert_allclose(theta * [1, scale], nb.weighted_least_squares(LINE, Z, W))


@given(seeds, st.integers(1, 3), st.sampled_from([1e-12, 1, 1e12]))
def test_l1_fit_is_as_good_as_every_fit_through_d_points(nb, seed, d, unit):
    rng = np.random.default_rng(seed)
    Phi, z = rng.normal(size=(7, d)) / unit, unit * rng.standard_cauchy(7)
    subsets = map(list, itertools.combinations(range(7), d))
    least = min(np.abs(z - Phi @ np.linalg.solve(Phi[s], z[s])).sum() for s in subsets)
    assert_allclose(np.abs(z - Phi @ nb.least_absolute_deviations(Phi, z)).sum(), least, rtol=1e-6)


@pytest.mark.parametrize(
    ("K", "x_offset", "z_offset"), [(1, 0, 1e7), (1, 0, 1e11), (1, 1.7e9, 0), (3, 2000, 0)]
)
def test_l1_cost_does_not_depend_on_offsets(nb, K, x_offset, z_offset):
    x = np.arange(21.0)
    z = np.sin(x / 2) + np.random.default_rng(0).normal(0, 0.1, 21)

    def least(x, z):
        Phi = np.vander(x, K + 1)
        return np.abs(z - Phi @ nb.least_absolute_deviations(Phi, z)).sum()

    assert_allclose(least(x + x_offset, z + z_offset), least(x, z), rtol=1e-4)


def test_l1_edge_cases(nb):
    x = np.arange(9) / 7
    exact_but_one = 1 + 2 * x + 1e12 * (x == 1)
    assert_allclose(nb.least_absolute_deviations(np.vander(x, 2), exact_but_one), [2, 1])
    assert_allclose(nb.least_absolute_deviations([[1, 1]] * 3, [1, 2, 9]).sum(), 2)
    assert_allclose(nb.least_absolute_deviations([[0], [0]], [1, 2]), [0])
    assert_allclose(nb.least_absolute_deviations([[1]] * 5, [1, 2, 3, 4, 1e12]), [3])
    assert_allclose(nb.least_absolute_deviations(LINE, [0] * 4), [0, 0])
    assert_allclose(nb.least_absolute_deviations([[2]], [-6]), [-3])


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float64])
def test_array_types_and_unmodified_inputs(nb, dtype):
    W = np.diag([200, 1, 90, 3]).tolist()
    Phi, z, weights = arrays = [np.array(a, dtype) for a in (LINE, Z, W)]
    for array in arrays:
        array.flags.writeable = False
    assert_allclose(nb.fit_polynomial(z, z, 3), [0, 1, 0, 0], atol=1e-10)
    assert_allclose(
        nb.weighted_least_squares(Phi, z, weights), nb.weighted_least_squares(LINE, Z, W)
    )
    assert_allclose(nb.least_absolute_deviations(Phi, z), nb.least_absolute_deviations(LINE, Z))


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("fit_polynomial", ([], [], 1), "x is empty"),
        ("fit_polynomial", ([1, 2], [1], 1), "z must have length 2"),
        ("fit_polynomial", ([1, 2], [1, 2], -1), "K must be at least 0"),
        ("fit_polynomial", ([1e9, 1e9 + 1, 1e9 + 2], [0, 1, 0], 2), "center x"),
        ("fit_polynomial", (np.arange(2000, 2020), np.arange(20), 9), "center x"),
        ("weighted_least_squares", ([[1], [1]], [0, 1], np.diag([1, -2])), "no minimum"),
        ("weighted_least_squares", ([[1], [1]], [0, 0], np.diag([1, -2])), "no minimum"),
        ("weighted_least_squares", ([[1], [1]], [0, 1], np.diag([1, -1])), "no minimum"),
        ("weighted_least_squares", ([[1], [1]], [0, 1], [[1, 1], [0, 1]]), "W must be symmetric"),
        ("weighted_least_squares", (LINE, Z, np.diag([1, 1e30, 1, 0])), "lost to round-off"),
        ("weighted_least_squares", (LINE, Z, [1, 1, 1, 1]), "W must be two-dimensional"),
        ("weighted_least_squares", (LINE, Z, np.eye(3)), "W must have 4 rows"),
        ("weighted_least_squares", (LINE, [1, 2, 3, np.nan], np.eye(4)), "z contains NaN"),
        ("weighted_least_squares", (np.ones((0, 2)), [], np.eye(0)), "Phi is empty"),
        ("least_absolute_deviations", (Z, Z), "Phi must be two-dimensional"),
        ("least_absolute_deviations", (LINE, [1, np.inf, 0, 0]), "z contains NaN or infinity"),
    ],
)
def test_bad_input(nb, name, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(nb, name)(*arguments)
