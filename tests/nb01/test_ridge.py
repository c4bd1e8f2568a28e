"""Ridge regression and polynomial features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import Ridge


@st.composite
def regressions(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p = draw(st.integers(1, 12)), draw(st.integers(1, 8))
    return rng.normal(3, 1, (n, p)), rng.normal(size=n)


@given(regressions(), st.floats(1e-3, 1e3))
def test_fit_equals_scikit_learn_and_is_stationary(nb, data, lam):
    theta, model = nb.fit_ridge(*data, lam), Ridge(alpha=lam).fit(*data)
    assert_allclose(theta, np.r_[model.intercept_, model.coef_], atol=1e-8)
    assert_allclose(nb.ridge_gradient(theta, *data, lam), 0, atol=1e-9)


@given(regressions())
def test_without_a_penalty_the_slopes_have_least_norm(nb, data):
    X, y = data
    want = np.linalg.pinv(X - X.mean(axis=0), 1e-11) @ (y - y.mean())
    assert_allclose(nb.fit_ridge(X, y, 0)[1:], want, atol=1e-8)


@given(regressions(), st.floats(0, 10))
def test_gradient_equals_finite_differences(nb, data, lam):
    theta = np.cos(np.arange(data[0].shape[1] + 1))
    want = optimize.approx_fprime(theta, nb.ridge_cost, 1e-7, *data, lam)
    assert_allclose(nb.ridge_gradient(theta, *data, lam), want, atol=1e-4)


@pytest.mark.parametrize("lam", [0, 1])
def test_one_sample_or_constant_columns_give_the_mean(nb, lam):
    assert_allclose(nb.fit_ridge([[2, 5]], [7], lam), [7, 0, 0])
    assert_allclose(nb.fit_ridge(np.full((3, 2), 0.1), [1, 2, 6], lam), [3, 0, 0])


def test_proportional_columns_share_by_least_norm(nb):
    x = np.arange(5.0)
    assert_allclose(nb.fit_ridge(np.column_stack([x, 2 * x]), 1 + 5 * x, 0), [1, 1, 2])


@pytest.mark.parametrize("constant_columns", [0, 2])
def test_columns_of_very_different_sizes(nb, constant_columns):
    X, units = np.random.default_rng(0).normal(size=(9, 3)), np.array([1e-150, 1, 1e150])
    padded = np.column_stack([X * units, np.ones((9, constant_columns))])
    theta = nb.fit_ridge(padded, 4 + X @ [1, 2, 3], 0)
    assert_allclose(theta[:4] * np.r_[1, units], [4, 1, 2, 3])
    assert not theta[4:].any()


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_features_are_z_scores_of_the_powers_in_any_unit(nb, unit):
    x = np.array([-4.0, -1, 0.5, 2, 3])
    want = stats.zscore(np.vander(x, 9, increasing=True)[:, 1:], ddof=1)
    assert_allclose(nb.polynomial_features(unit * x, 8, unit * x), want)


def test_a_constant_power_gives_zeros(nb):
    assert_allclose(nb.polynomial_features([3], 2, [-1, 1]), [[3 / np.sqrt(2), 0]])


@pytest.mark.parametrize("lam", [0, 2])
def test_far_more_features_than_samples(nb, lam):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, 50_000)), rng.normal(size=8)
    X[7] = X[0]
    Z = X - X.mean(axis=0)
    want = Z.T @ np.linalg.pinv(Z @ Z.T + lam * np.eye(8), 1e-10) @ (y - y.mean())
    assert_allclose(nb.fit_ridge(X, y, lam)[1:], want, atol=1e-12)


@pytest.mark.parametrize("n", [3, 5, 7])
def test_few_samples_of_raw_powers_are_interpolated(nb, n):
    X = np.vander(np.linspace(-48, 37, n), 9, increasing=True)[:, 1:]
    theta = nb.fit_ridge(X, np.cos(np.arange(n)), 0)
    assert_allclose(theta[0] + X @ theta[1:], np.cos(np.arange(n)), atol=1e-7)
