"""The checks that mark an exercise reject real mistakes and accept other correct solutions."""

import importlib
import pkgutil
import re

import pytest

from problem_sets import marking
from problem_sets.definitions import load_definitions
from problem_sets.notebook import exercises, find_notebook, marked_by, read_notebook
from tests import answers
from tests.support import NUMBERS, ROOT

for module in pkgutil.iter_modules(answers.__path__):
    importlib.import_module(f"{answers.__name__}.{module.name}")


@pytest.mark.filterwarnings("ignore")  # Wrong answers overflow and divide by zero.
@pytest.mark.parametrize(
    "answer", answers.ANSWERS, ids=lambda a: f"nb{a.notebook}-{a.exercise}-{a.function.__name__}"
)
def test_verdict(answer, monkeypatch, capsys):
    namespace = vars(load_definitions(answer.notebook))
    namespace.update({answer.exercise: answer.function, **answer.along_with})
    cells = read_notebook(find_notebook(ROOT, answer.notebook)).cells
    (check,) = [cell for cell in cells if answer.exercise in marked_by(cell)]
    monkeypatch.setattr(marking, "_verdicts", None)
    marking.start_workbook(exercises(cells))

    exec(check.source, namespace)

    feedback = capsys.readouterr().out
    verdict = marking.verdicts()[answer.exercise]
    if answer.says is None:
        assert verdict == "correct", feedback
    else:
        assert verdict == "wrong", feedback
        assert re.search(answer.says, feedback), feedback
        assert "Input:" in feedback, feedback


@pytest.mark.parametrize("number", NUMBERS, ids=lambda number: f"nb{number}")
def test_every_exercise_has_two_mistakes_and_another_solution(number):
    for name in exercises(read_notebook(find_notebook(ROOT, number)).cells):
        own = [a for a in answers.ANSWERS if (a.notebook, a.exercise) == (number, name)]
        assert sum(a.says is not None for a in own) >= 2, f"{name} needs two wrong answers"
        assert any(a.says is None for a in own), f"{name} needs a right answer"
