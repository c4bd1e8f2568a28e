"""The zeros and eights of MNIST, which ship with the collection."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from problem_sets.datasets.record import Record
from problem_sets.errors import DataError


@dataclass(frozen=True, eq=False)
class Mnist(Record):
    """One image a row: 28 x 28 pixels from 0 (paper) to 255 (ink). Eights are +1, zeros -1."""

    X_train: NDArray[np.uint8]
    y_train: NDArray[np.int64]
    X_test: NDArray[np.uint8]
    y_test: NDArray[np.int64]

    name = "mnist"
    credit = "the zeros and eights of MNIST, by LeCun, Cortes and Burges (CC BY-SA 3.0)"
    files = (("mnist_0_8.npz",),)
    ships = True
    checksum = "66efd7f09944bef3b74e5785d867638dcecae0b7c33a7846ce56ad6eaeb73d70"

    @classmethod
    def read(cls, *paths: Path) -> Self:
        (path,) = paths
        keys = ("train_images", "train_digits", "test_images", "test_digits")
        try:
            with path.open("rb") as file, NpzFile(file) as archive:
                arrays = [np.asarray(archive[key]) for key in keys if key in archive]
                missing = [key for key in keys if key not in archive]
        except Exception as error:  # NumPy, zipfile and zlib each raise their own kinds.
            raise DataError(
                f"{path} is truncated, damaged or not an .npz archive of numbers ({error})."
            ) from error
        if missing:
            raise DataError(f"{path} lacks the array {', '.join(missing)}.")
        return cls(*_split(path, "train", *arrays[:2]), *_split(path, "test", *arrays[2:]))


def _split(
    path: Path, split: str, images: np.ndarray, digits: np.ndarray
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    if images.dtype != np.uint8 or images.shape[1:] != (28, 28):
        raise DataError(
            f"{path}: {split}_images must be uint8 of shape (n, 28, 28), "
            f"but it is {images.dtype} of shape {images.shape}."
        )
    if digits.shape != (len(images),) or set(digits.tolist()) != {0, 8}:
        raise DataError(f"{path}: {split}_digits must give each image a 0 or an 8, and use both.")
    return images.reshape(len(images), -1), np.where(digits == 8, 1, -1)
