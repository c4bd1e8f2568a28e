"""Problem 6: principal axes and reconstructions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA

from problem_sets.definitions import load_definitions

nb = load_definitions("04")

matrices = arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-5, 5))


def test_points_on_a_line():
    vectors, values = nb.pca([[10, 0], [7, 4], [4, 8]], 2)
    assert_allclose(vectors, [[-0.6, 0.8], [0.8, 0.6]])
    assert_allclose(values, [50 / 3, 0], atol=1e-12)


@given(matrices, st.data())
def test_axes_are_the_leading_eigenvectors(X, data):
    k = data.draw(st.integers(1, X.shape[1]))
    vectors, values = nb.pca(X, k)
    C = np.atleast_2d(np.cov(X, rowvar=False, bias=True)) if len(X) > 1 else 0 * X.T @ X
    assert_allclose(values, np.linalg.eigvalsh(C)[::-1][:k], atol=1e-10)
    assert_allclose(vectors @ C, values[:, None] * vectors, atol=1e-10)
    assert_allclose(vectors @ vectors.T, np.eye(k), atol=1e-10)
    assert values.min() >= 0 and np.all(vectors.max(axis=1) >= -vectors.min(axis=1) - 1e-8)
    residual = X - nb.reconstruct(X, X.mean(axis=0), vectors)
    assert np.sum(residual**2) / len(X) == pytest.approx(np.trace(C) - values.sum(), abs=1e-9)


@pytest.mark.parametrize("shape", [(40, 6), (6, 40), (6, 30_000)])
def test_equals_scikit_learn(shape):
    X = np.random.default_rng(0).normal(5, 1, shape)
    X[:, 2] = 3
    vectors, values = nb.pca(X, 4)
    library = PCA(4, svd_solver="full").fit(X)
    assert_allclose(vectors, library.components_, atol=1e-10)
    assert_allclose(values, library.transform(X).var(axis=0))


@pytest.mark.parametrize(("scale", "shift"), [(1e6, 0), (1e-4, 0), (1, 1e9)])
def test_scale_and_shift(scale, shift):
    X = np.random.default_rng(1).integers(0, 9, (20, 3))
    vectors, values = nb.pca(X, 3)
    moved = nb.pca(X * scale + shift, 3)
    assert_allclose(moved[0], vectors)
    assert_allclose(moved[1], values * scale**2)


def test_the_first_of_two_equal_entries_is_positive():
    assert_allclose(
        nb.pca([[0.1, -0.1], [0.7, -0.7], [0.3, -0.3]], 1)[0], [[0.5**0.5, -(0.5**0.5)]]
    )


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.uint8, np.int64, np.asfortranarray])
def test_input_forms(form):
    X = np.array([[255.0, 0, 3], [1, 200, 7], [90, 255, 0], [4, 4, 250]])
    X.flags.writeable = False
    vectors, values = nb.pca(form(X), 3)
    assert_allclose(values, np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1])
    assert_allclose(nb.reconstruct(form(X), form(X[0]), vectors), X, atol=1e-10)


@pytest.mark.parametrize(
    ("X", "k", "cause"),
    [
        ([[1, np.nan]], 1, "X contains NaN"),
        (np.empty((0, 2)), 1, "X is empty"),
        ([1, 2], 1, "two-dimensional"),
        ([[1, 2]], 0, "k must be between 1 and 2"),
        ([[1, 2]], 3, "k must be between 1 and 2"),
        ([[1, 2]], 1.0, "k must be an integer"),
    ],
)
def test_bad_input(X, k, cause):
    with pytest.raises(ValueError, match=cause):
        nb.pca(X, k)


@pytest.mark.parametrize(
    ("mean", "vectors", "cause"),
    [([0], [[1, 0]], "mean must"), ([0, 0], [[1], [0]], "2 columns"), ([0, 0], [[1, 1]], "ortho")],
)
def test_bad_reconstruction(mean, vectors, cause):
    with pytest.raises(ValueError, match=cause):
        nb.reconstruct([[1, 2]], mean, vectors)


def test_an_overflow_is_refused():
    with np.errstate(over="ignore"), pytest.raises(ValueError, match="covariance of X"):
        nb.pca([[1e200], [-1e200]], 1)


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_unscaled_measurements(load):
    X = load().data
    library = PCA(8, svd_solver="full").fit(X)
    scores = library.transform(X)
    vectors, values = nb.pca(X, 8)
    assert_allclose(vectors, library.components_, atol=1e-7)
    assert_allclose(values, scores.var(axis=0))
    assert_allclose(np.abs(nb.kernel_pca(X @ X.T, X @ X.T, 8)), np.abs(scores), atol=1e-5)
