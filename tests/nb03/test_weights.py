"""Exponential weights of notebook 03."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from problem_sets.definitions import load_definitions

nb = load_definitions("03")
weights = nb.exponential_weights


@st.composite
def games(draw, loss):
    losses = draw(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=20), elements=loss))
    return losses, draw(arrays(int, losses.shape[1], elements=st.integers(1, 1000)))


@given(games(st.sampled_from([0, 1])))
def test_agrees_with_exact_halving(game):
    losses, masses = game
    current = [Fraction(mass) for mass in masses.tolist()]
    for row, loss in zip(weights(losses, masses / masses.sum(), math.log(2)), losses, strict=True):
        assert row == pytest.approx([float(w / sum(current)) for w in current])
        current = [w / 2 if lost else w for w, lost in zip(current, loss, strict=True)]


@given(games(st.floats(0, 1)))
def test_regret_bound(game):
    losses, masses = game
    T, prior = len(losses), masses / masses.sum()
    regret = np.sum(weights(losses, prior, math.sqrt(8 / T)) * losses) - losses.sum(axis=0)
    assert (regret <= (1 - np.log(prior)) * math.sqrt(T / 8)).all()
    assert nb.regrets(losses, prior, math.sqrt(8 / T))[-1] == pytest.approx(regret, abs=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("eta", [1.0, 1e4])
def test_an_expert_comes_back_from_any_distance(eta):
    losses = np.repeat([[0, 1, 0], [1, 0, 0]], [5000, 5001], axis=0)
    q = weights(losses, [0.75, 0.25, 0], eta)
    assert q[5000].tolist() == [1, 0, 0]
    assert q[-1] == pytest.approx([0.75, 0.25, 0])


def test_edge_cases():
    assert weights([[0.3]], [1], 2).tolist() == [[1]]
    assert weights([[1, 0], [1, 0]], [0.9, 0.1], 0) == pytest.approx(np.array([[0.9, 0.1]] * 2))
    assert weights([[1, 0]] * 2, [1, 1e-300], 300 * math.log(10))[1] == pytest.approx([0.5, 0.5])
    assert weights([[1, 0]], np.float32([0.9, 0.1]), 1).sum() == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize("dtype", [bool, np.uint8, int, np.float32, float])
def test_types_and_unmodified_inputs(dtype):
    rows = [[1, 0]] * 300
    losses, prior = np.array(rows, dtype=dtype), np.array([0.5, 0.5])
    assert weights(losses, prior, 0.01)[-1, 0] == pytest.approx(1 / (1 + math.exp(2.99)))
    assert losses.tolist() == rows and prior.tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("losses", "prior", "eta", "cause"),
    [
        ([0, 1], [0.5, 0.5], 1, "two-dimensional"),
        (np.zeros((0, 2)), [0.5, 0.5], 1, "empty"),
        ([[0, np.nan]], [0.5, 0.5], 1, "NaN"),
        ([[0, 2]], [0.5, 0.5], 1, r"\[0, 1\]"),
        ([[0, -1]], [0.5, 0.5], 1, r"\[0, 1\]"),
        ([[0, 1]], [1], 1, "length 2"),
        ([[0, 1]], [1, 1], 1, "sum to 1"),
        ([[0, 1]], [2, -1], 1, "negative"),
        ([[0, 1]], [0.5, 0.5], -1, "eta"),
        ([[0, 1]], [0.5, 0.5], np.inf, "eta"),
        ([[0, 1]], [0.5, 0.5], 1e11, "eta times the number of rounds"),
    ],
)
def test_bad_input(losses, prior, eta, cause):
    with pytest.raises(ValueError, match=cause):
        weights(losses, prior, eta)
