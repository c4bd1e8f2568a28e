"""Regression with the epsilon-insensitive loss, on a user's own data."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.svm import LinearSVR

from problem_sets.definitions import load_definitions

nb = load_definitions("02")
X = np.array([[1, 0], [2, 5], [3, 1], [0, 4], [200, 9]])
Y = np.array([2, 1, 7, 0, 250])
UNSCALED = {
    "diabetes": load_diabetes(return_X_y=True, scaled=False),
    "wine": load_wine(return_X_y=True),
    "breast cancer": load_breast_cancer(return_X_y=True),
}


def mean_loss(residuals, eps):
    return np.maximum(np.abs(residuals) - eps, 0).mean()


def least_linear_risk(A, y, eps, slope):
    """The minimum of the mean loss plus slope @ w, by HiGHS."""
    m, d = A.shape
    rows = np.block([[-A, -np.eye(m)], [A, -np.eye(m)]])
    bounds = [(None, None)] * d + [(0, None)] * m
    return linprog(np.r_[slope, np.ones(m) / m], rows, np.r_[eps - y, eps + y], bounds=bounds).fun


@pytest.mark.parametrize(
    ("m", "d", "eps", "lam"), [(40, 3, 0.5, 0.1), (4, 7, 0, 0.01), (1, 1, 0, 9)]
)
def test_fit_agrees_with_liblinear(m, d, eps, lam):
    rng = np.random.default_rng(m)
    A, y = rng.normal(size=(m, d)), 2 * rng.normal(size=m)
    peer = LinearSVR(
        epsilon=eps, C=1 / (m * lam), fit_intercept=False, tol=1e-9, max_iter=10**7, random_state=0
    )
    assert_allclose(nb.fit_eps_insensitive(A, y, eps, lam), peer.fit(A, y).coef_, atol=1e-6)


@pytest.mark.parametrize("unit", [1e-4, 1, 1e6])
@pytest.mark.parametrize("lam", [0, 0.1])
@pytest.mark.parametrize("name", UNSCALED)
def test_unscaled_data_and_targets_of_any_size(name, lam, unit):
    A, y = (values[::4] for values in UNSCALED[name])
    y = y / y.mean()
    w = nb.fit_eps_insensitive(A, unit * y, unit * 0.1, lam / unit) / unit
    # At the optimum, w also minimizes the risk in which the penalty is replaced by its tangent.
    least = least_linear_risk(A, y, 0.1, lam * w)
    assert mean_loss(y - A @ w, 0.1) + lam * w @ w == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("lam", [1e-6, 2, 1e6])
def test_one_target_of_a_million_is_pulled_to_the_edge_or_as_far_as_the_penalty_allows(lam):
    assert_allclose(nb.fit_eps_insensitive([[2]], [1e6], 2e5, lam), [min(4e5, 2 / lam)], rtol=1e-5)


def test_equal_columns_share_the_weight_and_a_zero_column_gets_none():
    w = nb.fit_eps_insensitive([[1, 1, 0]] * 3, [5, 5, 5], 1, 0.01)
    assert_allclose(w, [2, 2, 0], atol=1e-7)


@pytest.mark.parametrize("y", [[0, 0, 0, 0, 0], [0, 0, 0, 1, 1]])
def test_mostly_zero_targets_have_the_median_zero(y):
    assert_allclose(nb.fit_eps_insensitive(np.ones((5, 1)), y, 0, 0.1), [0], atol=1e-8)


def test_a_wild_target_moves_nothing_until_it_is_refused():
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    w = nb.fit_eps_insensitive(A, y, 0.2, 0.05)
    highest = np.arange(30) == np.argmax(y - A @ w)
    assert_allclose(nb.fit_eps_insensitive(A, y + 1e6 * highest, 0.2, 0.05), w, atol=1e-4)
    with pytest.raises(ValueError, match="drown the rest"):
        nb.fit_eps_insensitive(A, y + 1e12 * highest, 0.2, 0.05)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.uint8, np.float64])
def test_any_numeric_input_works_and_is_unchanged(convert):
    A, y = convert(X.copy()), convert(Y.copy())
    assert_allclose(nb.fit_eps_insensitive(A, y, 1, 1), nb.fit_eps_insensitive(X, Y, 1.0, 1.0))
    assert_array_equal(A, X)
    assert_array_equal(y, Y)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": X * np.nan}, "X contains NaN"),
        ({"X": Y}, "two-dimensional"),
        ({"y": Y[:3]}, "length 5"),
        ({"eps": -1}, "eps must"),
        ({"lam": -1}, "lam must"),
    ],
)
def test_fit_refuses_bad_input(change, cause):
    with pytest.raises(ValueError, match=cause):
        nb.fit_eps_insensitive(**{"X": X, "y": Y, "eps": 0.5, "lam": 0.1} | change)


def test_an_unsolved_program_is_an_error():
    z = cp.Variable()
    with pytest.raises(ValueError, match="infeasible"):
        nb.solve_program(z, [z >= 1, z <= 0])
