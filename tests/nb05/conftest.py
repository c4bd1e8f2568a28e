import pytest

from problem_sets.definitions import load_definitions


@pytest.fixture(scope="package")
def nb():
    return load_definitions("05")
