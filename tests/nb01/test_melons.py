"""Circles fitted with the exponential loss."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

RING = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
RINGS, INNER_GOOD = np.vstack([RING, 3 * RING]), np.repeat([1.0, -1.0], 4)


@pytest.mark.parametrize("center", [[0, 0], [1e4, -7]])
def test_two_rings_are_split_midway_in_squared_radius(nb, center):
    circle = nb.fit_circle(RINGS + center, INNER_GOOD)
    assert_allclose([circle.r2, *circle.w], [5, *center], atol=1e-5)


def test_regularized_radius_for_two_rings(nb):
    # Stationarity in r^2 is a quadratic equation for u = exp(r^2).
    u = np.roots([4 * np.exp(-9), 2, -4 * np.e]).max()
    (circle,) = nb.circle_path(RINGS, INNER_GOOD, "size", [2])
    assert circle.r2 == pytest.approx(np.log(u), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_large_hinge_keeps_every_bad_melon_out_by_the_margin(nb, seed):
    X, y = nb.graded_melons(80, np.random.default_rng(seed))
    (circle,) = nb.circle_path(X, y, "hinge", [1e4], delta=0.3)
    assert circle.score(X[y < 0]).max() < -0.3 + 1e-4


def test_no_circle_is_best_if_a_line_separates(nb):
    with pytest.raises(ValueError, match="a line separates"):
        nb.fit_circle(RING, [1, 1, -1, -1])


def test_an_unknown_penalty_is_refused(nb):
    with pytest.raises(ValueError, match="penalty must be"):
        nb.circle_path(RINGS, INNER_GOOD, "area", [1])


def test_solve_raises_without_an_optimum(nb):
    with pytest.raises(RuntimeError, match="unbounded"):
        nb.solve(cp.Problem(cp.Minimize(cp.Variable())))


@pytest.mark.parametrize("lam", [0, 5])
def test_lopsided_data_agrees_with_a_search_over_radius_and_center(nb, lam):
    X, y = nb.graded_melons(150, np.random.default_rng(0))
    X, y = X[X[:, 0] > -1] + 1, y[X[:, 0] > -1]

    def cost(v):
        return np.exp(-y * (v[0] ** 2 - np.sum((X - v[1:]) ** 2, axis=1))).sum() + lam * v[0] ** 2

    r, *w = optimize.minimize(cost, [1, 1, 1], method="Nelder-Mead", tol=1e-9).x
    circles = nb.circle_path(X, y, "size", [lam]) + ([] if lam else [nb.fit_circle(X, y)])
    for circle in circles:
        assert_allclose([circle.r2, *circle.w], [r**2, *w], atol=1e-3)
