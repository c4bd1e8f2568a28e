"""The checks that mark an exercise reject real mistakes and accept other correct solutions."""

import importlib
import inspect
import pkgutil
import re

import pytest

from tests import answers
from tests.student import exercises_of, verdict, workbook_names
from tests.support import NUMBERS

for module in pkgutil.iter_modules(answers.__path__):
    importlib.import_module(f"{answers.__name__}.{module.name}")


@pytest.mark.parametrize(
    "answer", answers.ANSWERS, ids=lambda a: f"nb{a.notebook}-{a.exercise}-{a.function.__name__}"
)
def test_verdict(answer):
    names = workbook_names(answer.notebook)
    takes_input = bool(inspect.signature(names[answer.exercise]).parameters)
    names.update({answer.exercise: answer.function, **answer.along_with})

    given, feedback = verdict(answer.notebook, answer.exercise, names)

    if answer.says is None:
        assert given == "correct", feedback
    else:
        assert given == "wrong", feedback
        assert re.search(answer.says, feedback), feedback
        assert "Input:" in feedback or not takes_input, feedback


@pytest.mark.parametrize("number", NUMBERS, ids=lambda number: f"nb{number}")
def test_every_exercise_has_two_mistakes_and_another_solution(number):
    for name in exercises_of(number):
        own = [a for a in answers.ANSWERS if (a.notebook, a.exercise) == (number, name)]
        assert sum(a.says is not None for a in own) >= 2, f"{name} needs two wrong answers"
        assert any(a.says is None for a in own), f"{name} needs a right answer"
