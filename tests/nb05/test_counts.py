"""Problems 2 and 3: estimates from counts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 30), st.integers(1, 6))
def test_predictive_is_beta_binomial(nb, seed, n, d):
    x, *samples = np.random.default_rng(seed).integers(2, size=(n + 1, d)).tolist()
    s = np.sum(samples, axis=0)
    wanted = stats.betabinom.pmf(x, 1, s + 1, n - s + 1).prod()
    assert_allclose(nb.bernoulli_predictive(samples, x), wanted)


@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_small_types_do_not_wrap(nb, dtype):
    assert_allclose(nb.bernoulli_predictive(np.ones((998, 1), dtype), np.zeros(1, dtype)), 0.001)


@given(seeds, st.integers(2, 6))
def test_no_point_is_higher_than_the_map_estimate(nb, seed, N):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, 9, N)
    u = rng.uniform(0.1, 4, N) + (counts == 0)
    pi, law = nb.dirichlet_map(counts, u), stats.dirichlet(counts + u)
    steps = np.geomspace(1e-3, 1, 200)[:, None]
    rivals = (1 - steps) * pi + steps * rng.dirichlet(np.ones(N), 200)
    assert law.logpdf(rivals.T).max() < law.logpdf(pi)


@pytest.mark.parametrize(
    ("counts", "u", "wanted"),
    [
        ([3, 0, 1], 1, [0.75, 0, 0.25]),
        ([0, 0], [2, 4], [0.25, 0.75]),
        (np.array([255, 0], np.uint8), np.array([46, 101], np.uint8), [0.75, 0.25]),
    ],
)
def test_map_edge_cases(nb, counts, u, wanted):
    assert_allclose(nb.dirichlet_map(counts, u), wanted)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("bernoulli_predictive", ([[0, 2]], [0, 1]), "only zeros and ones"),
        ("bernoulli_predictive", ([[0, 1]], [1]), "x must have length 2"),
        ("dirichlet_map", ([4, 0], 0.5), "no single MAP"),
        ("dirichlet_map", ([0, 0], 1), "no single MAP"),
        ("dirichlet_map", ([4, -1], 3), "whole numbers >= 0"),
        ("dirichlet_map", ([0.4, 0.6], 3), "whole numbers >= 0"),
        ("dirichlet_map", ([4, 2], [0, 1]), "u positive"),
        ("dirichlet_map", ([4, 2], [1, 1, 1]), "same length"),
        ("dirichlet_map", ([4, np.nan], 1), "counts contains NaN"),
        ("dirichlet_map", ([], []), "counts is empty"),
        ("dirichlet_map", ([[1, 2]], 1), "one-dimensional"),
    ],
)
def test_bad_input(nb, name, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(nb, name)(*arguments)
