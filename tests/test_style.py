"""Tables, and the mark on figures that are drawn from a stand-in."""

from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.figure import Figure

from problem_sets import style
from problem_sets.datasets.dam import Dam


def test_a_table_has_fixed_digits_no_negative_zero_and_escaped_text(monkeypatch):
    shown = []
    monkeypatch.setattr(style, "display", lambda bundle, raw: shown.append(bundle))
    frame = pd.DataFrame({"a": [0.5, -1e-9, None], "<b>": [1, 2, 3]}, pd.Index([*"xyz"], name="n"))
    style.show_table(frame, {"a": 2})
    rows = [line.split() for line in shown[0]["text/plain"].splitlines()]
    assert rows == [["n", "a", "<b>"], ["x", "0.50", "1"], ["y", "0.00", "2"], ["z", "–", "3"]]
    assert "<b>" not in shown[0]["text/html"]


@pytest.mark.parametrize(("origin", "marks"), [("stand-in", 1), ("course", 0), ("own", 0)])
def test_only_a_stand_in_is_stamped(origin, marks):
    figure = Figure(layout="constrained")
    style.stamp(figure, replace(Dam.stand_in(), origin=origin))
    assert sum("stand-in" in text.get_text() for text in figure.texts) == marks
