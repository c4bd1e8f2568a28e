"""A slider's frames, and the widget that shows them."""

import base64

import ipywidgets
import pytest
from matplotlib.figure import Figure

from problem_sets import sliders


def line(slope, **limits):
    figure = Figure(figsize=(1, 1))
    figure.subplots().plot([0, 1], [0, slope])[0].axes.set(**limits)
    return figure


def test_the_widget_and_the_page_get_the_same_frames(monkeypatch):
    shown = {}
    monkeypatch.setattr(
        sliders, "display", lambda data, metadata, raw: shown.update(data | metadata)
    )
    sliders.slider(lambda slope: line(slope, ylim=(0, 2)), "slope", [0.5, 1, 2], start=1)

    facts = shown[sliders.SLIDER]
    assert (facts["values"], facts["start"], len(set(facts["frames"]))) == (["0.5", "1", "2"], 1, 3)
    model = {"model": f"IPY_MODEL_{shown[sliders.WIDGET]['model_id']}"}
    control, picture = ipywidgets.widget_serialization["from_json"](model, None)["model"].children
    control.index = 2
    assert picture.value == base64.b64decode(facts["frames"][2])


@pytest.mark.parametrize(("start", "cause"), [(1, "the axes move"), (3, "one of the values")])
def test_refusals(start, cause):
    with pytest.raises(ValueError, match=cause):
        sliders.slider(line, "slope", [1, 2], start)
