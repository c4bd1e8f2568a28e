"""Folders that keep these tests apart from whatever data the user has."""

from types import SimpleNamespace

import pytest

from problem_sets.datasets import search


@pytest.fixture
def places(tmp_path, monkeypatch):
    """An empty root as the working directory, and empty packaged data. `named` is not in use."""
    root, bundled, named = (tmp_path / name for name in ("root", "bundled", "named"))
    for folder in (root / "data", bundled / "data", named):
        folder.mkdir(parents=True)
    (root / "helpers.py").touch()
    monkeypatch.chdir(root)
    monkeypatch.delenv("PROBLEM_SETS_DATA", raising=False)
    monkeypatch.setattr(search, "BUNDLED", bundled)
    return SimpleNamespace(root=root, data=root / "data", bundled=bundled / "data", named=named)
