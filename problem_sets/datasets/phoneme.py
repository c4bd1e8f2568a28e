"""Log-periodograms of five phonemes, from the TIMIT speech corpus."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from problem_sets.datasets.record import Download, Record
from problem_sets.datasets.text import check_size, read_table
from problem_sets.errors import DataError

FREQUENCIES = 256
PHONEMES = ("aa", "ao", "dcl", "iy", "sh")
COLUMNS = (*(f"x.{j}" for j in range(1, FREQUENCIES + 1)), "g", "speaker")
_SPEAKER = re.compile(r"(train|test)(\.[^.\s]+){3}")

# The spectra, phonemes and speakers in a file, and what to call row i of it in a message.
_Content = tuple[NDArray[np.float64], list[str], list[str], Callable[[int], str]]


@dataclass(frozen=True, eq=False)
class Phoneme(Record):
    """One frame of speech a row: its spectrum at 256 frequencies, its phoneme, and its speaker.

    A speaker such as `train.dr1.mcpm0.sa1` is split, dialect, person and sentence. No person is
    in both splits, and both splits have the phonemes aa and ao.
    """

    spectra: NDArray[np.float64]
    phoneme: NDArray[np.str_]
    speaker: NDArray[np.str_]

    name = "phoneme"
    credit = (
        "log-periodograms from the TIMIT speech corpus, published with The Elements of "
        "Statistical Learning by Hastie, Tibshirani and Friedman"
    )
    files = (("phoneme_data.txt", "phoneme.data", "phoneme.RData"),)
    checksum = "d384574b4084da64b1711c2d68b89970d7deff73697f6183faaaadc29765de98"
    downloads = (
        Download(
            "phoneme.RData",
            "4dea961c4450d436210417f01c8d12fa94e3ab4506bdd5680e0e976e1be4285c",
            (
                "https://raw.githubusercontent.com/cran/ElemStatLearn/"
                "253e54016d004ac67879b594311651be3debbed4/data/phoneme.RData",
            ),
        ),
    )

    @classmethod
    def read(cls, *paths: Path) -> Self:
        (path,) = paths
        reader = _read_rdata if path.suffix == ".RData" else _read_text
        spectra, phonemes, speakers, place = reader(path)
        _check_labels(path, phonemes, speakers, place)
        return cls(spectra, np.array(phonemes), np.array(speakers))

    @classmethod
    def stand_in(cls, seed: int = 0) -> Self:
        """Smooth formants, under speaker effects, correlated noise and a periodogram's scatter."""
        rng = np.random.default_rng(seed)
        frames, people = 4509, 437
        frequency = np.arange(1, FREQUENCIES + 1)

        def bumps(centers: object, width: float) -> NDArray[np.float64]:
            return np.exp(-0.5 * ((frequency - np.array(centers)[:, None]) / width) ** 2)

        def smooth_noise(count: int, width: float) -> NDArray[np.float64]:
            basis = bumps(np.arange(-width, FREQUENCIES + 2 * width, width), width)
            return rng.standard_normal((count, len(basis))) @ basis / np.linalg.norm(basis, axis=0)

        slope = frequency / FREQUENCIES
        means = np.array(
            [
                14 - 5 * slope + [4.0, 3.0, 2.5] @ bumps([25, 55, 110], 16),  # aa
                14 - 5 * slope + [4.6, 1.2, 2.9] @ bumps([25, 55, 110], 16),  # ao
                8 - 3 * slope + [4.0] @ bumps([5], 10),  # dcl
                12 - 3 * slope + [5.0, 4.0] @ bumps([10, 85], 14),  # iy
                10 + 2 * slope + [5.0] @ bumps([130], 45),  # sh
            ]
        )
        person = np.sort(np.arange(frames) % people)
        label = rng.choice(len(PHONEMES), frames, p=[0.16, 0.22, 0.17, 0.25, 0.20])
        spectra = (
            means[label]
            + 0.8 * smooth_noise(people, 30)[person]
            + 1.0 * smooth_noise(frames, 10)
            + 0.7 * np.log(rng.exponential(size=(frames, FREQUENCIES)))
        )
        speakers = [
            f"{'train' if p < 0.75 * people else 'test'}.dr{p % 8 + 1}.syn{p:03}.sa1"
            for p in range(people)
        ]
        return cls(spectra, np.array(PHONEMES)[label], np.array(speakers)[person])


def _find_columns(where: str, header: list[str]) -> list[int]:
    """The position of each of `COLUMNS`. Case and punctuation do not matter: X_1 is x.1."""
    names = [re.sub(r"[\W_]", "", name).lower() for name in header]
    for column in COLUMNS:
        count = names.count(column.replace(".", ""))
        if count != 1:
            raise DataError(
                f"{where}: the header {'repeats' if count else 'lacks'} the column {column}. "
                f"The table needs x.1 to x.{FREQUENCIES}, g and speaker."
            )
    return [names.index(column.replace(".", "")) for column in COLUMNS]


def _read_text(path: Path) -> _Content:
    table = read_table(path)
    if table.header is not None:
        columns = _find_columns(str(path), table.header)
    else:
        numbered = all(row[0].isdecimal() for row in table.rows)
        if table.width - numbered != len(COLUMNS):
            raise table.error(
                0,
                f"without a header, a row must be an optional row number, {FREQUENCIES} numbers, "
                f"the phoneme and the speaker, but this one has {table.width} cells.",
            )
        columns = list(range(numbered, table.width))
    phonemes, speakers = ([row[j] for row in table.rows] for j in columns[-2:])
    return table.numbers(columns[:-2]), phonemes, speakers, lambda i: f"line {table.lines[i]}"


def _read_rdata(path: Path) -> _Content:
    import pandas as pd
    import rdata

    check_size(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns before it fails.
            frame = rdata.read_rda(path).get("phoneme")
    except Exception as error:  # Each decompressor and parser raises its own kinds.
        raise DataError(
            f"{path} is truncated, damaged or not an RData file ({error}). Get a fresh copy."
        ) from error
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"{path} holds no data frame named phoneme.")
    frame = frame.iloc[:, _find_columns(str(path), [str(name) for name in frame.columns])]
    for name, column in frame.iloc[:, :-2].items():
        if not pd.api.types.is_any_real_numeric_dtype(column):
            raise DataError(f"{path}: the column {name} is not numeric.")
    spectra = np.array(frame.iloc[:, :-2].to_numpy(np.float64, na_value=np.nan), order="C")
    if not np.isfinite(spectra).all():
        i, j = np.argwhere(~np.isfinite(spectra))[0]
        raise DataError(f"{path}, row {i + 1}: {COLUMNS[j]} is missing or not finite.")
    phonemes, speakers = ([str(value) for value in frame.iloc[:, j]] for j in (-2, -1))
    return spectra, phonemes, speakers, lambda i: f"row {i + 1}"


def _check_labels(
    path: Path, phonemes: list[str], speakers: list[str], place: Callable[[int], str]
) -> None:
    splits: dict[str, str] = {}
    seen = set()
    for i, (phoneme, speaker) in enumerate(zip(phonemes, speakers, strict=True)):
        if phoneme not in PHONEMES:
            raise DataError(
                f"{path}, {place(i)}: the phoneme {phoneme!r} is none of {', '.join(PHONEMES)}."
            )
        if not _SPEAKER.fullmatch(speaker):
            raise DataError(
                f"{path}, {place(i)}: the speaker {speaker!r} is not of the form "
                "split.dialect.person.sentence, with train or test as the split."
            )
        split, _, person, _ = speaker.split(".")
        if splits.setdefault(person, split) != split:
            raise DataError(f"{path}, {place(i)}: the person {person} is in both train and test.")
        seen.add((split, phoneme))
    for split in ("train", "test"):
        for phoneme in ("aa", "ao"):
            if (split, phoneme) not in seen:
                raise DataError(f"{path} has no {phoneme} among its {split} speakers.")
