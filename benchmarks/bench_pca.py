"""Notebook 04's PCA against scikit-learn's, on the zeros and eights."""

from collections.abc import Iterator

import numpy as np
from sklearn.decomposition import PCA

import helpers
from benchmarks.timing import Result, median_seconds
from problem_sets.definitions import load_definitions

AXES = 100


def run() -> Iterator[Result]:
    pca = load_definitions("04").pca
    X = helpers.load_mnist().X_train.astype(float)
    library = PCA(AXES, random_state=0)
    variances = library.fit(X).explained_variance_ * (len(X) - 1) / len(X)
    np.testing.assert_allclose(pca(X, AXES)[1], variances, rtol=1e-7)
    ours, theirs = median_seconds(lambda: pca(X, AXES), lambda: library.fit(X), repeats=11)
    yield Result(
        "pca, time as a multiple of scikit-learn's",
        ours / theirs,
        f"{ours:.3f} s against {theirs:.3f} s for {AXES} axes of {len(X):,} images",
        at_most=1.25,
    )
