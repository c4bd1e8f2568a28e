"""A figure with one parameter to move: a widget in JupyterLab, and frames in the handout."""

import base64
import io
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

SLIDER = "slider"  # the key of the frames in an output's metadata
WIDGET = "application/vnd.jupyter.widget-view+json"


def slider(draw: Callable[[Any], Figure], label: str, values: Iterable, start: object) -> None:
    """Show `draw(value)` for each of the values, beginning at `start`, the one that is printed.

    `draw` returns a new figure, with the same axis limits for every value.
    """
    values = list(values)
    if start not in values:
        raise ValueError(f"start must be one of the values, but it is {start!r}")
    first = values.index(start)
    images, limits = zip(*(_frame(draw(value)) for value in values), strict=True)
    if any(other != limits[0] for other in limits):
        raise ValueError(f"the axes move with {label}: give every frame the same xlim and ylim")
    frames = [_encoded(image, "WEBP", lossless=True, method=2, quality=30) for image in images]
    labels = [f"{value:.4g}" if isinstance(value, float) else str(value) for value in values]

    picture = ipywidgets.Image(value=frames[first], format="webp")
    control = ipywidgets.SelectionSlider(options=labels, index=first, description=label)
    control.style.description_width, control.layout.width = "initial", "28em"
    control.observe(lambda change: setattr(picture, "value", frames[change.new]), "index")
    widget = ipywidgets.VBox([control, picture], layout={"align_items": "flex-start"})
    data = {
        WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id},
        "image/png": base64.b64encode(_encoded(images[first], "PNG")).decode(),
        "text/plain": f"Slider: {label} = {', '.join(labels)}",
    }
    stored = [base64.b64encode(frame).decode() for frame in frames]
    facts = {"label": label, "values": labels, "start": first, "frames": stored}
    display(data, metadata={SLIDER: facts}, raw=True)


def _frame(figure: Figure) -> tuple[Image.Image, list]:
    """The figure's pixels, and the limits of its axes."""
    plt.close(figure)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    return image, [(axes.get_xlim(), axes.get_ylim()) for axes in figure.axes]


def _encoded(image: Image.Image, kind: str, **options: Any) -> bytes:  # noqa: ANN401
    packed = io.BytesIO()
    image.save(packed, kind, **options)
    return packed.getvalue()
