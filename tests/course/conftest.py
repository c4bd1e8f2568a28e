import shutil

import pytest

from tests.course.sample import write_sets


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    return write_sets(tmp_path_factory.mktemp("course") / "my sets é")


@pytest.fixture
def root(collection, monkeypatch):
    """The sample sets with no site. The tests share one folder, so that each set runs once."""
    shutil.rmtree(collection / "build/course", ignore_errors=True)
    monkeypatch.chdir(collection)
    return collection
