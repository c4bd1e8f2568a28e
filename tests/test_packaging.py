"""The three lists of dependencies say the same thing."""

import tomllib

import yaml
from packaging.requirements import Requirement

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = [line for group in PROJECT["optional-dependencies"].values() for line in group]
DECLARED = {*PROJECT["dependencies"], *EXTRAS}


def test_the_conda_environment_lists_what_the_project_declares():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    besides = {f"python{PROJECT['requires-python']}", "jupyter", "pip", "-e ."}
    assert {*conda, *pip["pip"]} == DECLARED | besides


def test_the_pins_meet_the_declared_bounds_and_name_no_address():
    pins = [Requirement(s) for s in (ROOT / "requirements.txt").read_text("utf-8").splitlines()]
    assert all(pin.url is None and str(pin.specifier).startswith("==") for pin in pins)
    for wanted in map(Requirement, DECLARED):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == wanted.name]
        assert versions and all(version in wanted.specifier for version in versions), wanted
