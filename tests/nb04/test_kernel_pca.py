"""Problem 3: kernel PCA."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics.pairwise import pairwise_kernels

from problem_sets.definitions import load_definitions

nb = load_definitions("04")

x = np.array([1.0, 2.0, 6.0])
K_LINE, K_NEW = np.outer(x, x), np.outer([4.0, 9.0], x)


def assert_equal_up_to_sign(ours, theirs, atol=1e-7):
    assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=atol)


@given(st.integers(0, 999), st.integers(5, 15), st.sampled_from(["linear", "poly", "rbf"]))
def test_equals_scikit_learn(seed, m, kernel):
    X, new = np.split(np.random.default_rng(seed).normal(1, 1, (m + 4, 3)), [m])
    K, K_new = pairwise_kernels(X, metric=kernel), pairwise_kernels(new, X, metric=kernel)
    library = KernelPCA(3, kernel=kernel).fit(X)
    assert_equal_up_to_sign(nb.kernel_pca(K, K_new, 3), library.transform(new))
    assert_allclose(nb.kernel_components(K, 3)[1], library.transform(X).var(axis=0))


@pytest.mark.parametrize("scale", [1, 1e-8, 1e12])
def test_components_beyond_the_rank_are_zero(scale):
    scores = nb.kernel_pca(K_LINE * scale, K_NEW * scale, 3)
    assert_allclose(scores, np.sqrt(scale) * np.array([[1, 0, 0], [6, 0, 0]]))


def test_rounding_from_a_distant_mean_is_not_a_component():
    X, new = np.split(np.random.default_rng(0).normal(1e4, 1, (35, 2)), [30])
    scores = nb.kernel_pca(X @ X.T, new @ X.T, 4)
    assert_equal_up_to_sign(scores[:, :2], PCA(2, svd_solver="full").fit(X).transform(new), 1e-5)
    assert not scores[:, 2:].any()


@pytest.mark.parametrize("K", [[[4]], np.zeros((3, 3)), np.full((3, 3), 0.1)])
def test_a_sample_without_variance(K):
    assert nb.kernel_pca(K, [np.arange(len(K))], 1).tolist() == [[0]]


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.uint8, np.int64, np.ndarray.view])
def test_input_forms(form):
    K, K_new = K_LINE.copy(), K_NEW.copy()
    K.flags.writeable = K_new.flags.writeable = False
    assert_allclose(nb.center_kernel(form(K)), np.outer(x - 3, x - 3))
    assert_allclose(nb.kernel_pca(form(K), form(K_new), 1), [[1], [6]])


@pytest.mark.parametrize(
    ("K", "K_new", "k", "cause"),
    [
        (K_NEW, K_NEW, 1, "square"),
        (np.triu(K_LINE), K_NEW, 1, "symmetric"),
        (-K_LINE, K_NEW, 1, "positive semidefinite"),
        (K_LINE * np.nan, K_NEW, 1, "K contains NaN"),
        (K_LINE, K_NEW * np.nan, 1, "K_new contains NaN"),
        (np.empty((0, 0)), K_NEW, 1, "K is empty"),
        (K_LINE, K_NEW.T, 1, "K_new must have 3 columns"),
        (K_LINE, K_NEW, 0, "k must be between 1 and 3"),
        (K_LINE, K_NEW, 4, "k must be between 1 and 3"),
    ],
)
def test_bad_input(K, K_new, k, cause):
    with pytest.raises(ValueError, match=cause):
        nb.kernel_pca(K, K_new, k)
