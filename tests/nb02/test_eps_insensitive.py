"""The epsilon-insensitive loss as a linear program, and its risk as a quadratic one."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.svm import LinearSVR

from problem_sets.definitions import load_definitions

nb = load_definitions("02")
SEEDS = st.integers(0, 2**32 - 1)
X = np.array([[1, 0], [2, 5], [3, 1], [0, 4]])
Y = np.array([2, 1, 7, 0])


@given(st.floats(-100, 100), st.floats(0, 10))
def test_the_program_has_the_loss_as_its_value(xi, eps):
    value = linprog(*nb.eps_loss_program(xi, eps), bounds=(None, None)).fun
    assert value == pytest.approx(max(0, xi - eps, -xi - eps), abs=1e-6)


@pytest.mark.parametrize(("xi", "eps", "cause"), [(np.nan, 1, "xi"), (1, -1, "eps")])
def test_the_program_refuses_bad_input(xi, eps, cause):
    with pytest.raises(ValueError, match=cause):
        nb.eps_loss_program(xi, eps)


@settings(max_examples=30)
@given(SEEDS, st.integers(1, 25), st.integers(1, 8), st.floats(0, 2), st.floats(0.01, 10))
def test_fit_agrees_with_liblinear(seed, m, d, eps, lam):
    rng = np.random.default_rng(seed)
    A, y = rng.normal(size=(m, d)), 2 * rng.normal(size=m)
    peer = LinearSVR(
        epsilon=eps, C=1 / (m * lam), fit_intercept=False, tol=1e-9, max_iter=10**7, random_state=0
    )
    assert_allclose(nb.fit_eps_insensitive(A, y, eps, lam), peer.fit(A, y).coef_, atol=1e-4)


@pytest.mark.parametrize("lam", [1e-10, 1e-3, 0.9, 2.0, 1e3, 1e12])
def test_one_sample_is_pulled_to_the_edge_or_as_far_as_the_penalty_allows(lam):
    assert_allclose(nb.fit_eps_insensitive([[2]], [5], 1, lam), [min(2, 2 / lam)], rtol=1e-6)


def test_no_tube_and_a_weak_penalty_give_the_median():
    w = nb.fit_eps_insensitive(np.ones((5, 1)), [1, 2, 3, 50, 900], 0, 1e-6)
    assert_allclose(w, [3], rtol=1e-6)


def test_zero_when_nothing_can_be_gained():
    assert_array_equal(nb.fit_eps_insensitive(X, Y, 7, 1), [0, 0])
    assert_array_equal(nb.fit_eps_insensitive(X, 0 * Y, 0, 1), [0, 0])
    assert_array_equal(nb.fit_eps_insensitive(0 * X, Y, 0, 1), [0, 0])


def test_equal_columns_share_the_weight_and_a_zero_column_gets_none():
    w = nb.fit_eps_insensitive([[1, 1, 0]] * 3, [5, 5, 5], 1, 0.01)
    assert_allclose(w, [2, 2, 0], atol=1e-7)


@pytest.mark.parametrize(("u", "v"), [(1e100, 1), (1e-100, 1), (1, 1e100), (1e-50, 1e-100)])
def test_units_do_not_matter(u, v):
    w = nb.fit_eps_insensitive(v * X, u * Y, u * 0.5, 0.1 * v**2 / u)
    assert_allclose(w * v / u, nb.fit_eps_insensitive(X, Y, 0.5, 0.1), rtol=1e-6)


@pytest.mark.parametrize("lam", [0, 0.05])
@pytest.mark.parametrize("shift", [1e3, 1e12, 1e300])
def test_a_target_outside_the_tube_may_move_further_out(shift, lam):
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    w = nb.fit_eps_insensitive(A, y, 0.2, lam)
    r = y - A @ w
    y[[r.argmax(), r.argmin()]] += [shift, -shift]
    assert_allclose(nb.fit_eps_insensitive(A, y, 0.2, lam), w, atol=1e-7)


@pytest.mark.parametrize("lam", [0, 1e-6])
@pytest.mark.parametrize("small", [1e-3, 1e-17, 1e-200])
@pytest.mark.parametrize("sign", [-1, 1])
def test_large_targets_that_the_fit_can_reach_are_not_clipped(sign, small, lam):
    y = sign * np.array([small, small, 4, 5, 6])
    assert_allclose(nb.fit_eps_insensitive(np.ones((5, 1)), y, 0, lam), [sign * 4], rtol=1e-6)


@settings(max_examples=20)
@given(SEEDS, st.integers(1, 25), st.integers(1, 6), st.sampled_from([0, 0.1, 1]))
def test_without_a_penalty_the_loss_is_that_of_the_linear_program(seed, m, d, eps):
    rng = np.random.default_rng(seed)
    A, y = rng.normal(size=(m, d)), 2 * rng.normal(size=m)
    peer = linprog(
        np.r_[np.zeros(d), np.ones(m) / m],
        np.block([[-A, -np.eye(m)], [A, -np.eye(m)]]),
        np.r_[eps - y, eps + y],
        bounds=[(None, None)] * d + [(0, None)] * m,
    )
    w = nb.fit_eps_insensitive(A, y, eps, 0)
    assert nb.eps_loss(y - A @ w, eps).mean() == pytest.approx(peer.fun, abs=1e-7)


@pytest.mark.parametrize(
    ("A", "y", "eps", "shortest"),
    [
        ([[1], [1]], [3, 3], 1, [2]),
        ([[1]] * 4, [1, 2, 7, 9], 0, [2]),
        ([[1, 2, 0]], [6], 1, [1, 2, 0]),
        ([[1, 1], [0, 0], [1, 1.001]], [1, 5, 2], 0, [-999, 1000]),
    ],
)
def test_without_a_penalty_the_shortest_minimizer_is_returned(A, y, eps, shortest):
    assert_allclose(nb.fit_eps_insensitive(A, y, eps, 0), shortest, rtol=1e-6, atol=1e-6)


def test_columns_may_have_very_different_units():
    units = np.array([1e9, 1e-9])
    w = nb.fit_eps_insensitive(X * units, Y, 0.5, 0)
    assert_allclose(w * units, nb.fit_eps_insensitive(X, Y, 0.5, 0), rtol=1e-6)
    w = nb.fit_eps_insensitive([[1e9, 0], [0, 1]], [3, 5], 0, 0.25)
    assert_allclose(w, [3e-9, 2], rtol=1e-6)


@pytest.mark.parametrize("A", [X * [[1], [1e20], [1], [1]], np.c_[np.ones(4), 1e12 + np.arange(4)]])
def test_without_a_penalty_a_nearly_singular_matrix_is_refused(A):
    with pytest.raises(ValueError, match="singular"):
        nb.fit_eps_insensitive(A, Y, 0.5, 0)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.int64, np.uint8, np.float32, np.float64])
def test_any_numeric_input_works_and_is_unchanged(convert):
    A, y = convert(X.copy()), convert(Y.copy())
    w = nb.fit_eps_insensitive(A, y, 1, 1)
    assert_allclose(w, nb.fit_eps_insensitive(X.astype(float), Y.astype(float), 1.0, 1.0))
    assert_array_equal(A, X)
    assert_array_equal(y, Y)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": X * np.nan}, "X contains NaN"),
        ({"y": [1, 2, np.inf, 4]}, "y contains NaN"),
        ({"X": np.empty((0, 2)), "y": []}, "X is empty"),
        ({"X": Y}, "two-dimensional"),
        ({"y": Y[:3]}, "length 4"),
        ({"y": Y[:, None]}, "one-dimensional"),
        ({"eps": -1}, "eps must"),
        ({"lam": -1}, "lam must"),
        ({"lam": np.nan}, "lam must"),
    ],
)
def test_fit_refuses_bad_input(change, cause):
    with pytest.raises(ValueError, match=cause):
        nb.fit_eps_insensitive(**{"X": X, "y": Y, "eps": 0.5, "lam": 0.1} | change)


def test_an_unsolved_program_is_an_error():
    z = cp.Variable()
    with pytest.raises(ValueError, match="infeasible"):
        nb._minimize(z, [z >= 1, z <= 0])
