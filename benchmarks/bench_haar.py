"""The Haar transform of notebook 01: its speed beside PyWavelets, and its growth with length."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pywt

from benchmarks.timing import Result, median_seconds
from problem_sets.definitions import load_definitions


def run() -> Iterator[Result]:
    haar_forward = load_definitions("01").haar_forward
    rng = np.random.default_rng(0)

    x = rng.standard_normal(2**20)
    np.testing.assert_allclose(haar_forward(x), np.concatenate(pywt.wavedec(x, "haar")), atol=1e-9)
    ours, theirs = median_seconds(
        partial(haar_forward, x), partial(pywt.wavedec, x, "haar"), repeats=101
    )
    yield Result(
        "Haar transform of 2^20 samples, time relative to pywt.wavedec",
        ours / theirs,
        f"{1e3 * ours:.1f} ms against {1e3 * theirs:.1f} ms",
        at_most=1.25,
    )

    for power in range(10, 25, 2):
        x = rng.standard_normal(2**power)
        (seconds,) = median_seconds(partial(haar_forward, x), repeats=101 if power <= 20 else 7)
        yield Result(
            f"Haar transform of 2^{power} samples, nanoseconds a sample",
            1e9 * seconds / len(x),
            f"{1e3 * seconds:.3g} ms",
        )
