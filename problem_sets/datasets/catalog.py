"""The list of data sets."""

import importlib
import pkgutil

from problem_sets import datasets
from problem_sets.datasets.record import Record


def all_datasets() -> list[type[Record]]:
    """Every named `Record` that a module of this package defines, in the order of their names."""
    kinds = {
        value
        for found in pkgutil.iter_modules(datasets.__path__, f"{datasets.__name__}.")
        if not found.name.endswith(".__main__")
        for value in vars(importlib.import_module(found.name)).values()
        if isinstance(value, type)
        and issubclass(value, Record)
        and value.__module__ == found.name
        and hasattr(value, "name")
    }
    return sorted(kinds, key=lambda kind: kind.name)
