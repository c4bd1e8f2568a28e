"""Problem 4: the posterior, the three rules and the decision."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import datasets

seeds = st.integers(0, 2**32 - 1)
SAMPLES, UNIT = [[0, 200], [2, 250], [1, 10], [3, 30]], ([0, 0], np.eye(2))


@given(seeds, st.integers(1, 4))
def test_rules_agree_with_updating_one_sample_at_a_time(nb, seed, d):
    rng = np.random.default_rng(seed)
    samples, mu0, root = rng.normal(size=(d + 4, d)), rng.normal(size=d), rng.normal(size=(d, d))
    sigma0, sigma = root @ root.T, np.atleast_2d(np.cov(samples.T, bias=True))
    mean, spread = mu0, sigma0
    for x in samples:
        gain = spread @ np.linalg.inv(spread + sigma)
        mean, spread = mean + gain @ (x - mean), spread - gain @ spread
    for rule, covariance in [
        (nb.posterior, spread),
        (nb.predictive, sigma + spread),
        (nb.map_gaussian, sigma),
    ]:
        found = rule(samples, mu0, sigma0)
        assert_allclose(found[0], mean, atol=1e-9)
        assert_allclose(found[1], covariance, atol=1e-9)


def test_certain_and_vague_priors(nb):
    mu_n, sigma_n = nb.posterior(SAMPLES, [5, 6], np.zeros((2, 2)))
    assert mu_n.tolist() == [5, 6] and not sigma_n.any()
    mu_n, sigma_n = nb.posterior(SAMPLES, [5, 6], 1e30 * np.eye(2))
    assert_allclose(mu_n, np.mean(SAMPLES, axis=0))
    assert_allclose(sigma_n, np.cov(np.transpose(SAMPLES), bias=True) / 4)


@pytest.mark.parametrize("name", ["diabetes", "wine", "breast_cancer"])
def test_unscaled_data_has_the_posterior_of_standardized_data(nb, name):
    options = {"scaled": False} if name == "diabetes" else {}
    X = getattr(datasets, f"load_{name}")(**options).data
    units, mu0, sigma0 = X.std(axis=0), np.ones(X.shape[1]), np.eye(X.shape[1]) / 100
    mu_n, sigma_n = nb.posterior(X, mu0 * units, sigma0 * units**2)
    wanted = nb.posterior(X / units, mu0, sigma0)
    assert_allclose(mu_n / units, wanted[0], atol=1e-8)
    assert_allclose(sigma_n / np.outer(units, units), wanted[1], atol=1e-10)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float64])
def test_array_types_and_unmodified_inputs(nb, dtype):
    lists = (SAMPLES, [3, 255], [[200, 0], [0, 200]])
    arrays = [np.array(a, dtype) for a in lists]
    for array in arrays:
        array.flags.writeable = False
    for found, wanted in zip(nb.posterior(*arrays), nb.posterior(*lists), strict=True):
        assert_allclose(found, wanted)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("posterior", ([[1, 2]], *UNIT), "singular"),
        ("posterior", ([[0.1, 1], [0.1, 2], [0.1, 4]], *UNIT), "singular"),
        ("posterior", ([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]], *UNIT), "singular"),
        ("posterior", (np.ones((0, 2)), *UNIT), "samples is empty"),
        ("posterior", ([1, 2, 3], [0], [[1]]), "samples must be two-dimensional"),
        ("posterior", ([[1], [np.nan]], [0], [[1]]), "samples contains NaN"),
        ("posterior", (SAMPLES, [0], np.eye(2)), "mu0 must have length 2"),
        ("posterior", (SAMPLES, [0, 0], [1, 1]), "sigma0 must be two-dimensional"),
        ("posterior", (SAMPLES, [0, 0], [[1, 1], [0, 1]]), "sigma0 must be symmetric"),
        ("posterior", (SAMPLES, [0, 0], [[1, 2], [2, 1]]), "sigma0 must be positive semi"),
    ],
)
def test_bad_input(nb, name, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(nb, name)(*arguments)
