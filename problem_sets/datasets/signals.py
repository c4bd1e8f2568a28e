"""Clean signals and their noisy versions, for wavelet denoising."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from problem_sets.datasets.record import Record, require
from problem_sets.datasets.text import read_table
from problem_sets.inputs import Array

STAND_IN_NAMES = ("Blocks", "Bumps", "HeaviSine", "Doppler")


@dataclass(frozen=True, eq=False)
class Signals(Record):
    """Two arrays of shape (samples, signals)."""

    clean: Array
    noisy: Array

    name = "signals"
    credit = (
        "Donoho and Johnstone's Blocks, Bumps, HeaviSine and Doppler, at standard deviation 7, "
        "with Gaussian noise of standard deviation 1"
    )
    files = (("clean_signal.txt",), ("noisy_signal.txt",))

    @classmethod
    def read(cls, *paths: Path) -> Self:
        # Clean signals may start with 0 1 2. The noisy file tells such a row from column numbers.
        noisy_names, noisy = _columns(paths[1], 1)
        clean_names, clean = _columns(paths[0], len(noisy[0]))
        if sorted(clean_names) == sorted(set(noisy_names)) == sorted(noisy_names):
            noisy = [noisy[noisy_names.index(name)] for name in clean_names]
        if len(clean) == len(noisy) + 1 and _is_even(clean[0]):
            clean = clean[1:]
        elif len(noisy) > 1 and _is_even(noisy[0]):  # Noise never is, so this is an axis.
            clean, noisy = clean[len(clean) == len(noisy) :], noisy[1:]
        both, shapes = f"{paths[0]} and {paths[1]}", [(len(x[0]), len(x)) for x in (clean, noisy)]
        fault = f"they need the same shape (samples, signals), not {shapes[0]} and {shapes[1]}."
        require(shapes[0] == shapes[1], both, fault)
        kept = [j for j, column in enumerate(clean) if (column != noisy[j]).any()]
        for j in set(range(len(clean))) - set(kept):  # What is in both must be a time or an index.
            fault = f"they are equal in signal {j + 1}, so it has no noise. Is one file a copy?"
            index = not (clean[j] % 1).any() and len(np.unique(clean[j])) == len(clean[j])
            require(kept and (index or (np.diff(clean[j]) > 0).all()), both, fault)
        return cls(*(np.column_stack([columns[j] for j in kept]) for columns in (clean, noisy)))

    @classmethod
    def stand_in(cls) -> Self:
        from pywt.data import demo_signal

        clean = np.column_stack([demo_signal(name, 1000) for name in STAND_IN_NAMES])
        clean *= 7 / clean.std(axis=0)
        return cls(clean, clean + np.random.default_rng(0).standard_normal(clean.shape))


def _columns(path: Path, length: int) -> tuple[list[str], list[Array]]:
    table = [(name, column) for name, column in read_table(path, length) if column.dtype == float]
    require(table, path, "it has no column of numbers such as 1234.5.")
    names, columns = [name for name, _ in table], [column for _, column in table]
    named = not re.fullmatch(r"(v|x|var|column)? ?\d*", names[-1])  # by a person, not by a program
    fault = "it has more columns than rows. Transpose it, or name each column if it is a signal."
    require(named or len(columns) <= max(len(columns[0]), 16), path, fault)
    return names, columns


def _is_even(column: Array) -> bool:
    steps = np.diff(column)
    return len(steps) > 1 and np.ptp(steps) < 1e-6 * steps[0]
