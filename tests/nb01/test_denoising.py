"""Thresholding, the transform matrix, the l1 problem and SURE."""

import numpy as np
import pytest
import pywt
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize

seeds, wavelets = st.integers(0, 10**6), st.sampled_from(["haar", "db3", "sym8"])


def walk(seed, n):
    return np.random.default_rng(seed).standard_t(2, n).cumsum()


def test_soft_threshold_of_any_shape(nb):
    assert_allclose(nb.soft_threshold([[-3, 1], [0, 5]], 2), [[-1, 0], [0, 3]])
    assert nb.soft_threshold(-3, 1) == -2
    assert_allclose(nb.soft_threshold([0, 1e-300, -1e300], 0), [0, 1e-300, -1e300])


@pytest.mark.filterwarnings("ignore:Level value")
@given(seeds, st.integers(2, 200), wavelets, st.integers(1, 5))
def test_denoise_equals_pywavelets_at_any_length(nb, seed, n, wavelet, level):
    y = walk(seed, n)
    a, *details = pywt.wavedec(y, wavelet, "periodization", level)
    bands = [a, *(pywt.threshold(d, np.sqrt(np.log(n) / 2), "soft") for d in details)]
    want = pywt.waverec(bands, wavelet, "periodization")[:n]
    assert_allclose(nb.denoise(y, 0.5, wavelet, level), want, atol=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [1, 2, 3, 17, 1001])
def test_without_noise_or_levels_nothing_changes(nb, n):
    y = walk(0, n)
    assert_allclose(nb.denoise(y, 0, "sym8", 4), y, atol=1e-8)
    assert_allclose(nb.denoise(y, 5, "sym8", 0), y)
    assert not nb.denoise(np.zeros(n), 0, "sym8", 4).any()


@pytest.mark.parametrize("scale", [1e-150, 1e-6, 1e6, 1e150])
def test_every_method_scales_with_the_signal(nb, scale):
    y, D = walk(1, 32), nb.wavelet_matrix(32, "db2", 2)[8:]
    for method in (nb.denoise, nb.denoise_sure):
        assert_allclose(method(scale * y, scale, "db2", 2) / scale, method(y, 1, "db2", 2))
    assert_allclose(nb.shrink_l1(scale * y, D, scale) / scale, nb.shrink_l1(y, D, 1), atol=1e-5)


@settings(max_examples=25)
@given(seeds, st.integers(1, 12), st.floats(0.01, 10))
def test_l1_solution_equals_that_of_the_dual_problem(nb, seed, rows, tau):
    y, D = walk(seed, 8), np.random.default_rng(seed).normal(size=(rows, 8))
    dual = optimize.lsq_linear(D.T, y, (-tau, tau), method="bvls", tol=1e-14, max_iter=1000).x
    assert_allclose(nb.shrink_l1(y, D, tau), y - D.T @ dual, atol=1e-4)


def test_the_dense_matrix_has_a_size_limit(nb):
    with pytest.raises(ValueError, match="n must be between"):
        nb.wavelet_matrix(10**6, "haar", 1)


@given(seeds, st.integers(1, 40), st.floats(0.2, 3))
def test_no_threshold_has_a_lower_stein_estimate(nb, seed, n, sigma):
    c = np.random.default_rng(seed).standard_t(2, n).round(1)

    def stein(tau):
        kept = nb.soft_threshold(c, tau)
        return np.sum((kept - c) ** 2) + 2 * sigma**2 * np.count_nonzero(kept)

    rivals = np.r_[np.abs(c), np.linspace(0, 8, 30)]
    assert stein(nb.sure_threshold(c, sigma)) <= min(map(stein, rivals)) + 1e-9


def test_cycle_spinning_commutes_with_shifts(nb):
    y = walk(2, 64)
    shifted = nb.denoise_sure(np.roll(y, 3), 1, "db2", 3, shifts=8)
    assert_allclose(shifted, np.roll(nb.denoise_sure(y, 1, "db2", 3, shifts=8), 3), atol=1e-9)


@pytest.mark.parametrize("tau", [1e-9, 1e-6, 1e-3, 1e3, 1e6])
def test_l1_solution_with_a_threshold_far_from_the_signal(nb, tau):
    y, D = np.array([1.0, 5, 2, 9]), np.diff(np.eye(4), axis=0)
    want = y + tau * np.array([1, -2, 2, -1]) if tau < 1 else np.full(4, y.mean())
    assert_allclose(nb.shrink_l1(y, D, tau), want, rtol=0, atol=1e-4 * min(tau, 1))


@pytest.mark.parametrize("shifts", [1, 3, 8])
def test_cycle_spinning_keeps_the_mean(nb, shifts):
    y = walk(3, 64)
    assert nb.denoise_sure(y, 1, "db2", 3, shifts).mean() == pytest.approx(y.mean())


def test_one_shift_is_the_unshifted_transform(nb):
    pairs = np.repeat([0.0, 3, 1, 7], 2)  # Its finest Haar details are zero only when unshifted.
    assert_allclose(nb.denoise_sure(pairs, 10, "haar", 1), pairs, atol=1e-12)
