"""Finding a data set's files, and loading it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TypeVar

from problem_sets.datasets.record import Record
from problem_sets.errors import DataError
from problem_sets.paths import BUNDLED, find_root

R = TypeVar("R", bound=Record)


def hand_over(imported: str) -> None:
    """Make `import helpers` give the root's `helpers.py`, if it found the file `imported` instead.

    JupyterLab starts a kernel in `notebooks/`, where only the installed copy is on the path.
    """
    root = find_root()
    if root and (root / "notebooks").is_dir() and not (root / "helpers.py").samefile(imported):
        spec = spec_from_file_location("helpers", root / "helpers.py")
        assert spec and spec.loader
        sys.modules["helpers"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


def data_folders() -> list[Path]:
    """The folders to search, in order: `PROBLEM_SETS_DATA`, the root's, the packaged one."""
    folders = []
    if named := os.environ.get("PROBLEM_SETS_DATA"):
        folders.append(Path(named).expanduser().absolute())
        if not folders[0].is_dir():
            raise DataError(f"PROBLEM_SETS_DATA names {folders[0]}, which is not a folder.")
    if root := find_root():
        folders.append(root / "data")
    return [*folders, BUNDLED / "data"]


def find_files(kind: type[Record], folders: Sequence[Path] | None = None) -> list[Path] | None:
    """The set's files, from the first folder that has any of them. None if no folder does.

    A file may lie directly in the folder, or in a subfolder named after the set. Files directly
    in the folder come first, so what a user drops there wins over a download.
    """
    for folder in data_folders() if folders is None else folders:
        for place in (folder, folder / kind.name):
            found = [
                next((place / name for name in names if _is_there(place / name)), None)
                for names in kind.files
            ]
            present = [path for path in found if path]
            if len(present) == len(found):
                return present
            if present:
                missing = [names[0] for names, p in zip(kind.files, found, strict=True) if not p]
                raise DataError(
                    f"The {kind.name} data in {place} is incomplete: it has "
                    f"{', '.join(path.name for path in present)} but lacks {', '.join(missing)}."
                )
    return None


def load(kind: type[R]) -> R:
    """Read a data set and decide its origin. Only a set with no file at all gets a stand-in."""
    paths = find_files(kind)
    if paths is None:
        return replace(kind.stand_in(), origin="stand-in")
    data = kind.read(*paths)
    return replace(data, origin="course" if data.digest() == kind.checksum else "own")


def _is_there(path: Path) -> bool:
    """Unlike `Path.exists`, this lets no broken link or locked folder pass for an absent file."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise DataError(f"{path.parent} cannot be searched: {error.strerror}.") from error
    return True
