"""Clean signals and their noisy versions, for wavelet denoising."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from problem_sets.datasets.record import Record
from problem_sets.datasets.text import Table, check_size, read_table
from problem_sets.errors import DataError

STAND_IN_NAMES = ("Blocks", "Bumps", "HeaviSine", "Doppler")


@dataclass(frozen=True, eq=False)
class Signals(Record):
    """Two arrays of shape (samples, signals). A file may have up to 50 MB and 2,000,000 lines."""

    clean: NDArray[np.float64]
    noisy: NDArray[np.float64]

    name = "signals"
    credit = (
        "Donoho and Johnstone's Blocks, Bumps, HeaviSine and Doppler, at standard deviation 7, "
        "with Gaussian noise of standard deviation 1"
    )
    files = (("clean_signal.txt",), ("noisy_signal.txt",))

    @classmethod
    def read(cls, *paths: Path) -> Self:
        for path in paths:
            check_size(path)
        # Clean signals often start at exactly 0. The noisy file tells such a row from a header.
        table = read_table(paths[1])
        clean, clean_names = _columns(read_table(paths[0], rows_expected=len(table.rows)))
        noisy, noisy_names = _columns(table)
        both = f"{paths[0]} and {paths[1]}"
        if clean.shape != noisy.shape:
            raise DataError(
                f"{both} must have the same shape (samples, signals), but have {clean.shape} "
                f"and {noisy.shape}."
            )
        if clean_names != noisy_names and sorted(clean_names) == sorted(noisy_names):
            raise DataError(f"{both} name their columns in different orders. Use one order.")
        if (same := (clean == noisy).all(axis=0)).any():
            raise DataError(
                f"{both} are equal in signal {same.argmax() + 1}, so it has no noise to remove. "
                "Delete that column if it is a time axis, and check that the files are not copies."
            )
        return cls(clean, noisy)

    @classmethod
    def stand_in(cls) -> Self:
        from pywt.data import demo_signal

        clean = np.column_stack([demo_signal(name, 1000) for name in STAND_IN_NAMES])
        clean *= 7 / clean.std(axis=0)
        return cls(clean, clean + np.random.default_rng(0).standard_normal(clean.shape))


def _columns(table: Table) -> tuple[NDArray[np.float64], list[str]]:
    values = table.matrix()
    samples, signals = values.shape
    if table.header is None and signals > max(samples, 16):
        raise DataError(
            f"{table.path} has {signals} columns of length {samples}, so its signals may be in "
            "rows. Transpose it, or add a header row if each column is a signal."
        )
    return values, table.header or []
