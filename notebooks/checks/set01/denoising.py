"""Wavelet denoising."""

import numpy as np
import pywt

from checks.set01.registry import check
from problem_sets.marking import Function, assert_close

GRID = np.linspace(-10, 10, 2001)  # the candidates in a search for a minimizer


@check.marks(returns=list)
def wavelet_bands(f: Function) -> None:
    for wavelet, level, lengths in [
        ("haar", 1, [3, 3]),
        ("db2", 2, [7, 7, 14]),
        ("sym8", 3, [17, 17, 34, 68]),
    ]:
        x = np.random.default_rng(0).integers(-9, 10, sum(lengths)).astype(float)
        bands = [np.asarray(band) for band in f(x, wavelet, level)]
        what = "the lengths of the bands (mind the mode, the level and the order)"
        assert_close([band.size for band in bands], lengths, what)
        assert_close(pywt.waverec(bands, wavelet, "periodization"), x, "x, rebuilt from the bands")


@check.marks(forbid=["pywt.*"])
def soft_threshold(f: Function) -> None:
    c = np.array([-3.0, -1, 0, 0.5, 1.5, 4])
    for tau in (1.0, 2.5, 0.0):
        want = GRID[np.argmin((GRID - c[:, None]) ** 2 / 2 + tau * np.abs(GRID), axis=1)]
        slips = {
            "That is hard thresholding: large entries must move too.": c * (np.abs(want) > 1e-9),
            "The signs are lost.": np.abs(want),
        }
        assert_close(f(c, tau), want, "the minimizers", slips=slips)
    try:
        got = f(np.array([[2.0, -5, 0]]), 3.0)
    except (TypeError, ValueError):
        raise AssertionError("It works for a vector, but c may have any shape.") from None
    assert_close(got, [[0, -2, 0]], "the result for a matrix")


@check.marks()
def denoise(f: Function) -> None:
    # The first pair is merged. The second differs by more, and its samples move toward each other.
    got, move = f(np.array([1.0, 3, 20, 0]), 3.0, "haar", 1), 3.532230
    slips: dict[str, list[float]] = {
        "That is hard thresholding.": [2, 2, 20, 0],
        "The threshold is for the details only.": [0, 0, 20 - 2 * move, 0],
        "In the threshold, n is the length of y, and not of a band.": [2, 2, 17.502336, 2.497664],
        "The threshold is too large: sigma is the standard deviation.": [2, 2, 10, 10],
    }
    assert_close(got, [2, 2, 20 - move, move], "the signal", atol=1e-5, slips=slips)

    # A constant, and a wavelet of each level, whose coefficients go from 9 to 6.367231.
    bands = [np.zeros(8), np.eye(8)[0], -np.eye(16)[5]]
    wavelets = pywt.waverec(bands, "db2", "periodization")
    got, what = f(5 + 9 * wavelets, 1.0, "db2", 2), "the signal (mind the mode and the level)"
    assert_close(got, 5 + 6.367231 * wavelets, what, atol=1e-5)

    y = np.array([3.0, 1, 4, 1, 5, 9, 2])
    assert_close(f(y, 0.0, "haar", 2), y, "a signal of odd length, with no noise")
    assert_close(f(y, 1.0, "haar", 0), y, "the signal at level 0, where there are no details")


@check.marks()
def wavelet_matrix(f: Function) -> None:
    want = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, -1, 0, 0], [0, 0, 1, -1]]) / np.sqrt(2)
    assert_close(f(4, "haar", 1), want, "the matrix")
    W, x = f(28, "db2", 2), np.sqrt(np.arange(28))
    assert W.shape == (28, 28), f"Expected shape (28, 28), got {W.shape}. Mind the mode."
    rebuilt = pywt.waverec(np.split(W @ x, [7, 14]), "db2", "periodization")
    assert_close(rebuilt, x, "x = sqrt(0, ..., 27), rebuilt from W @ x")
    try:
        shape = f(12, "haar", 3).shape
    except ValueError:
        shape = None
    assert shape == (13, 12), "Here the bands hold 13 numbers, so W must have shape (13, 12)."


@check.marks()
def shrink_l1(f: Function) -> None:
    got = f(np.array([7.0, 0.5, 4]), np.array([[1.0, 0, 0], [0, 1, 0]]), 3.0)
    slips = {
        "The squared norm has a factor 1/2.": [5.5, 0, 4],
        "The penalty is the l1 norm, and `cp.norm` is the l2 norm by default.": [4.008, 0.286, 4],
    }
    assert_close(got, [4, 0, 4], "x", atol=5e-3, slips=slips)
    got = f(np.array([0.0, 1, 6]), np.array([[1.0, -1, 0], [0, 1, -1]]), 1.5)
    assert_close(got, [1.25, 1.25, 4.5], "x for a D whose rows are not orthonormal", atol=5e-3)


@check.marks(returns=float)
def equivalent_threshold(f: Function) -> None:
    for a, b in [(1.0, 3.0), (2.5, 4.0), (0.2, 1.0)]:
        minimizer = GRID[np.argmin(a * (GRID - 9) ** 2 + b * np.abs(GRID))]
        assert_close(f(a, b), 9 - minimizer, "the threshold")
