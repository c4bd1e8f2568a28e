"""Teaches nbval our tags, and compares outputs only where the data is the recorded data."""

import functools
import os

import pytest
from hypothesis import settings

import helpers
from problem_sets.notebook import tags
from problem_sets.style import ORIGINS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

os.environ["PROBLEM_SETS_OFFLINE"] = "1"
os.environ.pop("MPLBACKEND", None)
if os.environ.get("PROBLEM_SETS_DATA"):  # Kernels start in another folder.
    os.environ["PROBLEM_SETS_DATA"] = os.path.abspath(os.environ["PROBLEM_SETS_DATA"])  # noqa: PTH100


@functools.cache
def origin_now(name: str) -> str:
    return getattr(helpers, f"load_{name}")().origin


def other_data(recorded: dict[str, str]) -> list[str]:
    return [
        f"{name}: {origin_now(name)}" for name in recorded if origin_now(name) != recorded[name]
    ]


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if hasattr(item, "cell") and (
            tags(item.cell) & {"live-only", "not-stored"}
            or other_data(item.parent.nb.metadata.get(ORIGINS, {}))
        ):
            item.options["check"] = False
