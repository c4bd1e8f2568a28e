"""What the tests of the data sets share."""

import contextlib
import hashlib

import numpy as np
import pytest

from problem_sets.datasets.search import data_folders
from problem_sets.datasets.text import read_table
from problem_sets.errors import DataError


@contextlib.contextmanager
def refused(path, cause):
    """Expect a one-line `DataError` that names the file and matches the cause."""
    with pytest.raises(DataError, match=cause) as caught:
        yield
    assert str(path) in str(caught.value)
    assert "\n" not in str(caught.value)


def read_numbers(path):
    return np.column_stack([column for _, column in read_table(path) if column.dtype == float])


def published_file(kind):
    """The published file of a one-file set, known by its bytes. Skips the test without it."""
    (download,) = kind.downloads
    for folder in data_folders():
        for path in (folder / download.name, folder / kind.name / download.name):
            if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256:
                return path
    pytest.skip(f"the published {download.name} is not here")
