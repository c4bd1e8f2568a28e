"""Marking exercises.

In a solved notebook a failed check raises, so that tests see it. A workbook starts with
`start_workbook`; from then on a failure is reported in words, and the next cell still runs.
"""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

Verdict = Literal["correct", "wrong", "not attempted"]

# The latest verdict on each exercise of a workbook. None in a solved notebook.
_verdicts: dict[str, Verdict] | None = None


def start_workbook(exercises: Iterable[str]) -> None:
    """Report failures from here on instead of raising them, and keep score."""
    global _verdicts
    _verdicts = dict.fromkeys(exercises, "not attempted")


def verdicts() -> dict[str, Verdict]:
    """The latest verdict on each exercise."""
    return dict(_verdicts or {})


@contextmanager
def mark(exercise: str) -> Iterator[None]:
    """Mark the function named `exercise`: it is correct if the block raises nothing."""
    if _verdicts is None:
        yield
        print(f"{exercise}: correct.")
        return
    _verdicts[exercise] = "not attempted"  # Stands if the block is interrupted.
    try:
        yield
    except NotImplementedError as error:
        other = str(error) in _verdicts and str(error) != exercise
        print(f"{exercise}: not attempted." + (f" It needs {error} first." if other else ""))
    except Exception as error:
        _verdicts[exercise] = "wrong"
        print(f"{exercise}: wrong. {_explain(error)}")
    else:
        _verdicts[exercise] = "correct"
        print(f"{exercise}: correct.")


@contextmanager
def attempt(*exercises: str) -> Iterator[None]:
    """Run a block that uses the named exercises, or results computed with them."""
    if _verdicts is None:
        yield
        return
    import matplotlib.pyplot as plt

    figures = set(plt.get_fignums())
    try:
        yield
    except Exception as error:
        for half_drawn in set(plt.get_fignums()) - figures:
            plt.close(half_drawn)
        waiting = [name for name in exercises if _verdicts.get(name) == "not attempted"]
        if isinstance(error, NotImplementedError) and not waiting:
            waiting = [str(error)]
        if waiting and isinstance(error, NotImplementedError | NameError):
            print(f"This cell waits for {', '.join(waiting)}: not attempted.")
        else:
            print(f"This cell could not finish with your {', '.join(exercises)}. {_explain(error)}")


def tally() -> None:
    """Print each exercise's latest verdict, and the score."""
    latest = verdicts()
    width = max(map(len, latest), default=0)
    for exercise, verdict in latest.items():
        print(f"{exercise:<{width}}  {verdict}")
    print(f"Score: {list(latest.values()).count('correct')} of {len(latest)} exercises correct.")


def assert_close(
    got: object,
    want: ArrayLike,
    what: str,
    /,
    *,
    rtol: float = 1e-7,
    atol: float = 1e-9,
    **inputs: object,
) -> None:
    """Assert that `got` has the shape and values of `want`. NaN equals nothing.

    The message says `what` is off, and shows the `inputs` on which that happened.
    """
    expected = np.asarray(want, dtype=float)
    found: np.ndarray | None
    try:
        found = np.real_if_close(np.asarray(got))
        found = None if got is None or np.iscomplexobj(found) else found.astype(float)
    except (TypeError, ValueError):
        found = None
    if found is None:
        fault = f"expected numbers, got {_show(got)}"
    elif found.shape != expected.shape:
        fault = f"expected shape {expected.shape}, got shape {found.shape}"
    elif (close := np.isclose(found, expected, rtol=rtol, atol=atol)).all():
        return
    elif expected.size <= 12:
        fault = f"expected {_show(expected)}, got {_show(found)}"
    else:
        at = tuple(np.argwhere(~close)[0].tolist())
        fault = (
            f"{np.count_nonzero(~close)} of {close.size} entries are off; "
            f"at {list(at)} expected {expected[at]:.8g}, got {found[at]:.8g}"
        )
    raise AssertionError(f"{what}: {fault.rstrip('.')}.{on_input(**inputs)}")


def on_input(**inputs: object) -> str:
    """The end of a failure message: the inputs, one a line, in a form that can be pasted."""
    lines = [f"\n  {name} = {_show(value)}" for name, value in inputs.items()]
    return "".join(["\nInput:", *lines]) if lines else ""


def _show(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        text = np.array2string(
            np.asarray(value), precision=8, separator=", ", threshold=80, suppress_small=False
        )
        return " ".join(text.split())
    text = repr(value)
    return text if len(text) <= 400 else f"{text[:400]} ..."


def _explain(error: Exception) -> str:
    """A check's own message; for a crash, the error, its line and the call that led to it."""
    if isinstance(error, AssertionError) and str(error):
        return str(error).strip()
    # The first frame is the context manager's, the second the cell's. Libraries are left out.
    steps = list(traceback.walk_tb(error.__traceback__))[1:]
    own = [(frame, line) for frame, line in steps if frame.f_globals is steps[0][0].f_globals]
    text = f"{type(error).__name__}: {error}"
    if own and (last := traceback.StackSummary.extract(iter(own[-1:]))[0]).line:
        text += f"\n  in {last.name}: {last.line}"
    for frame, _ in own:
        if (code := frame.f_code).co_name in verdicts():
            names = [
                name for name in code.co_varnames[: code.co_argcount] if name in frame.f_locals
            ]
            return text + on_input(**{name: frame.f_locals[name] for name in names})
    return text
