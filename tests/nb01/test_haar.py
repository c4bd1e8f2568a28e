"""The Haar transform, and the expected maximum."""

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

dyadic = arrays(float, st.integers(0, 8).map(lambda J: 2**J), elements=st.floats(-1e3, 1e3))


@given(dyadic)
def test_equals_pywavelets_and_inverts(nb, x):
    c = nb.haar_forward(x)
    assert_allclose(c, np.concatenate(pywt.wavedec(x, "haar")), atol=1e-9)
    assert_allclose(nb.haar_direct(x), c, atol=1e-9)
    assert_allclose(nb.haar_inverse(c), x, atol=1e-9)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_scales(nb, scale):
    c = nb.haar_forward(scale * np.array([4, 2, 5, 9]))
    assert_allclose(c / scale, [10, -4, 2**0.5, -(8**0.5)])
    assert_allclose(nb.haar_inverse(c) / scale, [4, 2, 5, 9])


def test_one_sample_is_copied(nb):
    x = np.array([3.0])
    for result in (nb.haar_forward(x), nb.haar_inverse(x)):
        assert result.tolist() == [3] and not np.shares_memory(result, x)


@pytest.mark.parametrize("J", [16, 17, 21])
def test_signals_of_one_and_many_pieces(nb, J):
    x = np.random.default_rng(J).normal(size=2**J)
    assert_allclose(nb.haar_forward(x), np.concatenate(pywt.wavedec(x, "haar")), atol=1e-11)


def test_a_strided_view(nb):
    x = np.arange(32.0)[::-2] ** 2
    assert_allclose(nb.haar_forward(x), np.concatenate(pywt.wavedec(x.copy(), "haar")))


@given(dyadic, st.floats(0, 1))
def test_dropping_keeps_the_largest(nb, c, share):
    count = int(share * len(c))
    want = np.r_[np.zeros(count), np.sort(np.abs(c))[count:]]
    assert_allclose(np.sort(np.abs(nb.drop_smallest(c, count))), want)


def test_expected_maximum_of_four_and_five(nb):
    angle = np.arcsin(1 / 3) / np.pi
    assert_allclose(nb.expected_maximum(4), 1.5 * (1 + 2 * angle) / np.sqrt(np.pi))
    assert_allclose(nb.expected_maximum(5), 1.25 * (1 + 6 * angle) / np.sqrt(np.pi))
