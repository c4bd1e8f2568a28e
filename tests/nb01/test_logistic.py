"""Logistic regression, separability and spline bases."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import interpolate, optimize
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit

seeds = st.integers(0, 10**6)


def sample(seed, n=120, p=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    return X, np.sign(0.5 + X[:, 0] + rng.logistic(size=n))


def peer(X, y):
    """scikit-learn's fit. The huge weights drown its penalty."""
    return LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y, sample_weight=1e12)


@settings(max_examples=25)
@given(seeds, st.integers(1, 6))
def test_both_fits_equal_scikit_learn(nb, seed, p):
    X, y = sample(seed, p=p)
    model = peer(X, y)
    want = np.r_[model.intercept_, model.coef_[0]]
    assert_allclose(nb.fit_logistic(X, y), want, atol=1e-3)
    assert_allclose(nb.newton_logistic(X, y), want, atol=1e-6)


def test_units_and_offsets_do_not_matter(nb):
    X, y = sample(0)
    units = np.array([1e-150, 1, 1e150])
    plain, theta = nb.fit_logistic(X, y), nb.fit_logistic((X + 1e6) * units, y)
    assert_allclose(theta[1:] * units, plain[1:], atol=1e-3)
    assert_allclose(theta[0] + 1e6 * units @ theta[1:], plain[0], atol=1e-3)


def test_constant_and_repeated_columns(nb):
    X, y = sample(1, p=1)
    b, w = nb.fit_logistic(X, y)
    got = nb.fit_logistic(np.column_stack([X, X, np.full(len(X), 0.1)]), y)
    assert_allclose(got, [b, w / 2, w / 2, 0], atol=1e-3)


def test_only_constant_columns_give_the_log_odds(nb):
    assert_allclose(nb.fit_logistic(np.ones((4, 1)), [1, 1, 1, -1]), [np.log(3), 0], atol=1e-3)


@pytest.mark.parametrize(
    ("x", "y"),
    [([0, 1], [-1, 1]), ([0, 1, 1, 2], [-1, -1, 1, 1]), ([0, 1, 1 + 1e-9, 2], [-1, -1, 1, 1])],
    ids=["strictly", "with ties on the boundary", "narrowly"],
)
def test_separable_data_is_refused_with_a_remedy(nb, x, y):
    with pytest.raises(ValueError, match=r"separable.*fewer features"):
        nb.fit_logistic(np.array(x)[:, None], y)


@given(seeds, st.integers(1, 14), st.integers(1, 4))
def test_separability_agrees_with_a_linear_program(nb, seed, n, p):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-2, 3, (n, p)), rng.choice([-1, 1], n)
    M = y[:, None] * np.column_stack([np.ones(n), X])
    best = optimize.linprog(-M.sum(axis=0), A_ub=-M, b_ub=np.zeros(n), bounds=(-1, 1))
    assert nb.is_separable(X, y) == (best.fun < -1e-6)


def test_cross_validation_equals_scikit_learn(nb):
    (X, y), fold = sample(2), np.arange(120) % 7
    splits = PredefinedSplit(fold).split()
    want = sum(np.sum(peer(X[a], y[a]).predict(X[b]) != y[b]) for a, b in splits) / len(y)
    assert nb.cross_validate(X, y, fold) == pytest.approx(want)


def test_copies_within_a_group_do_not_lower_the_standard_error(nb):
    values = np.random.default_rng(0).normal(size=30)
    got = nb.standard_error(np.repeat(values, 4), np.repeat(np.arange(30).astype(str), 4))
    assert got == pytest.approx(values.std() / np.sqrt(30))


@given(st.sets(st.integers(2, 39), max_size=20))
def test_basis_interpolates_like_natural_b_splines(nb, interior):
    knots = np.array([1, *sorted(interior), 40])
    spline = interpolate.make_interp_spline(knots, np.sin(knots), bc_type="natural")
    assert_allclose(nb.spline_basis(knots, 40) @ np.sin(knots), spline(np.arange(1, 41)), atol=1e-9)


def test_basis_is_linear_beyond_the_boundary_knots(nb):
    curvature = np.diff(nb.spline_basis([4, 6, 7, 10], 14), 2, axis=0)
    assert_allclose(curvature[[0, 1, -3, -2, -1]], 0, atol=1e-12)
    assert np.abs(curvature[4]).max() > 0.1


def test_basis_continues_a_line_beyond_the_boundary_knots(nb):
    knots = np.array([4, 6, 7, 10])
    assert_allclose(nb.spline_basis(knots, 14) @ knots, np.arange(1, 15))
