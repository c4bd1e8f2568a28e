"""Reading numeric variables from a MAT file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from problem_sets.errors import DataError


def read_mat(path: Path, *names: str) -> list[NDArray[np.float64]]:
    """The named variables, as finite float64 arrays in MATLAB's shapes (at least 2-D)."""
    variables = _load(path)
    if missing := [name for name in names if name not in variables]:
        present = ", ".join(name for name in variables if not name.startswith("__"))
        if not present:
            raise DataError(f"{path} is truncated or holds no variables: it lacks {missing[0]}.")
        raise DataError(f"{path} lacks the variable {', '.join(missing)}. It has {present}.")
    return [_numeric(path, name, variables[name]) for name in names]


def _load(path: Path) -> dict[str, object]:
    from scipy.io import loadmat

    start = b""
    try:
        with path.open("rb") as file:
            start = file.read(10)
            file.seek(0)
            return loadmat(file)
    except Exception as error:  # SciPy raises many kinds, by where the damage lies.
        if isinstance(error, OSError) and error.strerror:
            cause = f"cannot be read: {error.strerror}."
        elif not start:
            cause = "is empty."
        elif start == b"MATLAB 7.3" or isinstance(error, NotImplementedError):
            cause = "is a MATLAB v7.3 file, which SciPy cannot read. Save it again with -v7."
        elif start.startswith(b"MATLAB"):
            cause = f"is truncated or damaged ({error}). Get a fresh copy."
        else:
            cause = "is not a MAT file. Get a fresh copy, or save it with -v7 in MATLAB or Octave."
        raise DataError(f"{path} {cause}") from error


def _numeric(path: Path, name: str, value: object) -> NDArray[np.float64]:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        raise DataError(f"{path}: {name} is not a real numeric array in full storage.")
    if value.size == 0:
        raise DataError(f"{path}: {name} is empty.")
    if not np.isfinite(value).all():
        place = ", ".join(str(i + 1) for i in np.argwhere(~np.isfinite(value))[0])
        raise DataError(f"{path}: {name}({place}) is not finite (NaN or Inf).")
    return np.array(value, dtype=np.float64, order="C")
