"""Stumps, AdaBoost and its loss. The best stump is found here by trying every one."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from problem_sets.inputs import Array
from problem_sets.marking import Checks, Function, assert_close, on_input

check = Checks()

LIBRARIES = ["sklearn.*"]


def _samples() -> Iterator[tuple[np.ndarray, np.ndarray, list[Array]]]:
    """Features, labels, and several distributions on them."""
    for x, labels, counts in [
        ([1, 2, 3], [1, 1, -1], [[1, 1, 1]]),
        ([1, 2, 3], [-1, -1, 1], [[1, 1, 1]]),  # the other sign
        ([1, 2, 3, 4], [1, -1, 1, -1], [[3, 1, 4, 2], [3, 4, 1, 2], [0, 1, 1, 0]]),
        ([1, 2, 2, 3], [1, 1, -1, -1], [[1, 1, 2, 1], [1, 2, 1, 1]]),  # a repeated value
        ([1, 2, 3], [1, -1, 1], [[2, 1, 2]]),  # A constant is best.
        ([1, 2, 3], [-1, 1, -1], [[2, 1, 2]]),
        ([5, 5, 5], [1, -1, -1], [[1, 1, 1], [5, 2, 2], [4, 3, 2]]),  # a feature that never changes
    ]:
        yield np.array(x, float)[:, None], np.array(labels), [np.divide(c, sum(c)) for c in counts]
    rng = np.random.default_rng(0)
    for _ in range(6):
        X = rng.integers(-3, 4, (11, 4)) / 4
        X[:, rng.integers(4)] = 0  # like the corner of an image
        yield X, rng.permutation(np.resize([1, -1], 11)), list(rng.dirichlet(np.ones(11), 3))


def _errors(X: np.ndarray, y: np.ndarray, D: Array) -> Array:
    """The weighted errors of all stumps of the sign +1 (first row) and -1 (second row)."""
    below = np.hstack([x[:, None] <= x for x in X.T])
    return np.array([D @ (below != (y == s)[:, None]) for s in (1, -1)])


def _mistakes(stump: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:  # noqa: ANN401
    assert hasattr(stump, "predict"), f"Expected a `Stump`, but got {stump!r}."
    assert stump.sign in (-1, 1), f"The sign of a stump must be -1 or +1, not {stump.sign}."
    return stump.predict(X) != y


def _assert_best(stump: object, X: np.ndarray, y: np.ndarray, D: Array) -> None:
    error, errors = D @ _mistakes(stump, X, y), _errors(X, y, D)
    slips = {
        "The opposite sign would be right.": 1 - errors.min(),
        "Did you try both signs?": errors.min(axis=1).max(),
    }
    what = f"the weighted error of {stump}"
    assert_close(error, errors.min(), what, slips=slips, X=X, y=y, D=D)


@check.marks(returns=object, forbid=LIBRARIES)
def best_stump(f: Function) -> None:
    for X, y, distributions in _samples():
        for D in distributions:
            _assert_best(f(X, y, D), X, y, D)


@check.marks(returns=object, forbid=LIBRARIES)
def stump_search(f: Function) -> None:
    for X, y, distributions in _samples():
        best = f(X, y)
        assert callable(best), "It must return a function, which takes the weights D."
        for D in distributions:
            passed = D.copy()
            stump = best(passed)
            assert np.array_equal(passed, D), (
                f"The function that it returns changes D. Work on a copy.{on_input(X=X, y=y, D=D)}"
            )
            _assert_best(stump, X, y, D)


def _assert_boosted(stumps: list, X: np.ndarray, y: np.ndarray) -> None:
    """Each stump is best under the shares of the loss, and its vote leaves it an error of 1/2."""
    margins, D = np.zeros(len(y)), np.full(len(y), 1 / len(y))
    for t, stump in enumerate(stumps, start=1):
        wrong, least = _mistakes(stump, X, y), _errors(X, y, D).min()
        slips = {}
        if t == 2:
            for slip, weights in [
                ("The weight update is reversed: the mistakes must gain weight.", np.exp(margins)),
                ("The weights have not changed since round 1.", np.ones(len(y))),
            ]:
                slips[slip] = _errors(X, y, weights / weights.sum()).min()
            slips["Divide the new weights by their sum."] = least * np.exp(-margins).mean()
        assert_close(stump.error, least, f"the `error` of stump {t}", slips=slips)
        assert_close(D @ wrong, least, f"stump {t} is not a best one; its weighted error")
        margins += stump.alpha * np.where(wrong, -1, 1)
        before, D = D @ wrong, np.exp(-margins) / np.exp(-margins).sum()
        doubled = np.isclose(D @ wrong, 1 - before)
        assert np.isclose(D @ wrong, 1 / 2), f"The vote `alpha` of stump {t} is off." + (
            " It is twice too large: look for a factor of 1/2." if doubled else ""
        )


@check.marks(returns=list, forbid=LIBRARIES)
def adaboost(f: Function) -> None:
    rng = np.random.default_rng(0)
    for X, y, rounds, expected in [
        (np.arange(7.0)[:, None], np.array([-1, -1, 1, 1, 1, -1, -1]), 4, 4),
        (rng.integers(-4, 5, (14, 3)) / 4, rng.choice([-1, 1], 14), 9, 9),
        (np.array([[0.0], [0], [1], [1]]), np.array([-1, 1, -1, 1]), 6, 0),
        (np.repeat([[0.0], [1]], 3, axis=0), np.array([1, 1, -1, -1, -1, 1]), 5, 1),
        (np.zeros((201, 1)), np.resize([1, -1], 201), 3, 1),  # A slight edge is enough.
    ]:
        stumps = f(X, y, rounds)
        _assert_boosted(stumps[:expected], X, y)
        assert len(stumps) == expected, (
            f"Expected a list of length {expected}, not {len(stumps)}. Training ends after the "
            "given rounds, or as soon as no stump has an error below 1/2 - 1e-10."
        )
    X, y = np.array([[3.0, 0], [1, 1], [2, 4]]), np.array([-1, -1, 1])
    stumps = f(X, y, 5)
    assert len(stumps) == 1 and not _mistakes(stumps[0], X, y).any(), (
        "A stump that makes no mistake must be returned alone."
    )
    assert 0 < stumps[0].alpha < np.inf, "A perfect stump must have a finite positive vote."
    assert_close(stumps[0].error, 0, "the `error` of a perfect stump")


@check.marks()
def training_losses(f: Function) -> None:
    for errors in (np.array([0.1, 0.3, 0.25]), np.array([0.04, 0.45, 0.2, 0.33]), np.array([0.2])):
        # Hypotheses with independent mistakes keep their errors when the weights change.
        agrees = np.array(list(itertools.product([-1, 1], repeat=len(errors))))
        p = np.where(agrees < 0, errors, 1 - errors).prod(axis=1)
        steps = agrees * np.log(1 / errors - 1) / 2
        slips = {
            "Those are the factors of the single rounds.": p @ np.exp(-steps),
            "That is only an upper bound.": np.exp(-2 * np.cumsum((1 / 2 - errors) ** 2)),
        }
        assert_close(f(errors), p @ np.exp(-steps.cumsum(axis=1)), "the losses", slips=slips)
