"""Notebook 04's AdaBoost against scikit-learn's, on the centered zeros and eights."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.ensemble import AdaBoostClassifier

import helpers
from benchmarks.timing import Result, median_seconds
from problem_sets.definitions import load_definitions

ROUNDS = 100


def _training_set() -> tuple[np.ndarray, np.ndarray]:
    mnist = helpers.load_mnist()
    return mnist.X_train - mnist.X_train.mean(axis=0), mnist.y_train


def peer() -> Callable[[], object]:
    """scikit-learn's 100 rounds of stumps, with the data already loaded."""
    X, y = _training_set()
    return lambda: AdaBoostClassifier(n_estimators=ROUNDS, random_state=0).fit(X, y)


def run() -> Iterator[Result]:
    adaboost = load_definitions("04").adaboost
    X, y = _training_set()
    assert len(adaboost(X, y, ROUNDS)) == ROUNDS, "an early stop would flatter the ratio"
    ours, theirs = median_seconds(lambda: adaboost(X, y, ROUNDS), peer(), repeats=3)
    yield Result(
        "adaboost, times as fast as scikit-learn",
        theirs / ours,
        f"{ours:.2f} s against {theirs:.1f} s for {ROUNDS} rounds on {len(X):,} images, "
        "set-up included",
        at_least=20,
    )
