"""Answers that a student might hand in, for testing the marking: nbNN.py or nbNN_subject.py."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    notebook: str
    exercise: str
    function: Callable
    says: str | None  # a pattern that the feedback must match; None for a correct answer
    along_with: dict


ANSWERS: list[Answer] = []


def _register(exercise, says, along_with):
    def decorate(function):
        number = function.__module__.rpartition(".")[2][2:4]
        ANSWERS.append(Answer(number, exercise, function, says, along_with))
        return function

    return decorate


def wrong(exercise, says, **along_with):
    """A mistake that must be rejected. Keywords replace other exercises at the same time."""
    return _register(exercise, says, along_with)


def right(exercise, **along_with):
    """A correct solution, written differently from the notebook's, that must be accepted."""
    return _register(exercise, None, along_with)
