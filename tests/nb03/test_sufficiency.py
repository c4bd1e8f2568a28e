"""Sampling given the maximum, in notebook 03."""

import numpy as np
import pytest
from scipy import stats

from problem_sets.definitions import load_definitions

sample = load_definitions("03").sample_given_maximum


@pytest.mark.parametrize("n", [1, 2, 7])
def test_exactly_one_coordinate_is_the_maximum(n):
    t = np.array([1e-200, 0.5, 3, 1e200])
    x = sample(t, n, np.random.default_rng(0))
    assert np.array_equal(x.max(axis=1), t)
    assert ((x == t[:, None]).sum(axis=1) == 1).all()


def test_a_random_maximum_gives_back_independent_uniforms():
    rng = np.random.default_rng(0)
    x = sample(rng.beta(3, 1, 20_000), 3, rng)
    counts, _ = np.histogramdd(x, bins=4, range=[(0, 1)] * 3)
    assert stats.chisquare(counts.ravel()).pvalue > 1e-3


@pytest.mark.parametrize(
    ("t", "n", "cause"), [([0], 2, "positive"), ([np.nan], 2, "NaN"), ([1], 0, "at least 1")]
)
def test_bad_input(t, n, cause):
    with pytest.raises(ValueError, match=cause):
        sample(t, n, np.random.default_rng(0))
