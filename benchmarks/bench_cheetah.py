"""The cheetah's 216 errors, against the same table from `scipy.stats.multivariate_normal`."""

import functools
import itertools
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dctn
from scipy.stats import multivariate_normal

import helpers
from benchmarks.timing import Result, median_seconds
from problem_sets.datasets.cheetah import Cheetah, TrainingSet
from problem_sets.definitions import load_definitions
from problem_sets.inputs import Array

KEYS = ["strategy", "dataset", "rule", "alpha"]


def scipy_table(data: Cheetah) -> pd.DataFrame:
    """The table by the textbook formulas. ML is evaluated once for each set and strategy."""
    blocks = sliding_window_view(np.pad(data.image, (3, 4), mode="symmetric"), (8, 8))
    coefficients = dctn(blocks, axes=(2, 3), norm="ortho").reshape(-1, 64)
    X = coefficients.take(np.argsort(data.zigzag, axis=None), axis=1)
    truth = data.mask.ravel()

    def error(D: TrainingSet, cheetah: tuple[Array, Array], grass: tuple[Array, Array]) -> float:
        p = len(D.cheetah) / (len(D.cheetah) + len(D.grass))
        ratio = multivariate_normal(*cheetah).logpdf(X) - multivariate_normal(*grass).logpdf(X)
        said = ratio > np.log((1 - p) / p)
        return p * np.mean(~said[truth]) + (1 - p) * np.mean(said[~truth])

    rows = []
    for (i, prior), (j, D) in itertools.product(
        enumerate(data.priors, start=1), enumerate(data.training, start=1)
    ):
        ml = error(D, *((B.mean(axis=0), np.cov(B.T, bias=True)) for B in (D.cheetah, D.grass)))
        for alpha in data.alphas:
            cheetah = _bayesian(D.cheetah, prior.mu0_cheetah, alpha * prior.weights)
            grass = _bayesian(D.grass, prior.mu0_grass, alpha * prior.weights)
            rows += [(i, j, rule, alpha, error(D, cheetah[rule], grass[rule])) for rule in cheetah]
            rows.append((i, j, "ml", alpha, ml))
    return pd.DataFrame(rows, columns=[*KEYS, "error"])


def _bayesian(samples: Array, mu0: Array, variances: Array) -> dict[str, tuple[Array, Array]]:
    sigma = np.cov(samples.T, bias=True)
    precision = len(samples) * np.linalg.inv(sigma)
    sigma_n = np.linalg.inv(np.diag(1 / variances) + precision)
    mu_n = sigma_n @ (mu0 / variances + precision @ samples.mean(axis=0))
    return {"predictive": (mu_n, sigma + sigma_n), "map": (mu_n, sigma)}


def peer() -> Callable[[], object]:
    """A call that computes SciPy's table, with the data already loaded."""
    return functools.partial(scipy_table, helpers.load_cheetah())


def run() -> Iterator[Result]:
    data, error_table = helpers.load_cheetah(), load_definitions("05").error_table
    tables = [error_table(data)]  # Also warms up BLAS.
    (theirs,) = median_seconds(lambda: tables.append(scipy_table(data)), repeats=1)
    fast, direct = (table.sort_values(KEYS, ignore_index=True) for table in tables)
    pd.testing.assert_frame_equal(fast, direct, rtol=0, atol=1e-9)

    large = replace(data, image=np.tile(data.image, (2, 5)), mask=np.tile(data.mask, (2, 5)))
    ours, ours_large = median_seconds(
        lambda: error_table(data), lambda: error_table(large), repeats=3
    )
    yield Result(
        "Cheetah error table, times as fast as SciPy",
        theirs / ours,
        f"{ours:.2f} s against {theirs:.1f} s, with equal errors; {data.origin} data",
        at_least=30,
    )
    yield Result(
        "Cheetah error table, time for ten times the pixels, as a multiple",
        ours_large / ours,
        f"{ours_large:.2f} s for {large.image.size:,} pixels",
        at_most=12,
    )

    tracemalloc.start()
    try:
        error_table(large)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    yield Result(
        "Cheetah error table, MB for ten times the pixels",
        (peak + large.image.nbytes + large.mask.nbytes) / 1e6,
        "the image, the mask and the call's peak allocation, by tracemalloc",
        at_most=500,
    )
