import pytest

from problem_sets.publish.tex import Typesetter


@pytest.fixture(scope="session")
def typesetter():
    with Typesetter() as typesetter:
        yield typesetter


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty working directory, with a space and an accent in its name."""
    folder = tmp_path / "my sets é"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PROBLEM_SETS_DATA", raising=False)
    return folder
