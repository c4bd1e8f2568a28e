"""One look for every figure and table, and the notices that say where data came from."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from cycler import cycler
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import set_matplotlib_formats

from problem_sets.datasets.record import ORIGINS, Record
from problem_sets.paths import DATA_COMMAND

# Okabe and Ito's palette, which stays distinct under the common forms of color blindness.
BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GRAY = "#CC79A7", "#56B4E9", "#222222", "#8A8A8A"

WIDTH = 7.5  # inches: the width of the text in a handout


def use_style() -> None:
    """Set Matplotlib's defaults. Successive lines differ in dashes too, so they read in gray."""
    if (shell := get_ipython()) is not None:
        shell.run_line_magic("matplotlib", "inline")
        # Constrained layout already fits a figure; the default, "tight", would draw it twice.
        set_matplotlib_formats("png", bbox_inches=None)
    colors = cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, SKY])
    dashes = cycler(linestyle=["-", "--", "-.", ":", (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1))])
    plt.style.use(
        {
            "figure.figsize": (WIDTH, 3.4),
            "figure.dpi": 110,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "figure.titlesize": 11,
            "figure.labelsize": 10,
            "font.size": 10,
            "axes.prop_cycle": colors + dashes,
            "axes.titlesize": 10,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "xtick.labelsize": 9,
            "ytick.labelsize": 9,
            "lines.linewidth": 1.6,
            "lines.markersize": 4.5,
            "legend.frameon": False,
            "legend.fontsize": 9,
            "image.cmap": "gray",
            "image.interpolation": "nearest",
        }
    )


def show_table(frame: pd.DataFrame, digits: int | Mapping[str, int] = 3) -> None:
    """Display a table, with `digits` decimals in every float column or in each named one.

    The index is shown unless it only numbers the rows.
    """
    shown = frame.astype(object)
    for position, (column, values) in enumerate(frame.items()):
        places = digits if isinstance(digits, int) else digits.get(str(column), 3)
        shown.isetitem(position, [_cell(value, places) for value in values])
    index = frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame)))
    if frame.index.name is not None and frame.columns.nlevels == 1:
        # Otherwise the index's name takes a header row of its own.
        shown = shown.rename_axis(index=None, columns=frame.index.name)
    with pd.option_context("display.max_colwidth", None):
        html, text = shown.to_html(index=index, border=0), shown.to_string(index=index)
    display({"text/html": html, "text/plain": text}, raw=True)


def _cell(value: object, places: int) -> str:
    if isinstance(value, float):
        return "–" if pd.isna(value) else f"{value:z.{places}f}"
    return str(value)


def announce(data: Record) -> None:
    """Say where a data set came from. A build reads the same facts from the output's metadata."""
    facts = {"origin": data.origin, "reference": data.is_reference, "notice": data.notice}
    display(
        {"text/markdown": f"**Data.** {data.notice}", "text/plain": data.notice},
        metadata={ORIGINS: {data.name: facts}},
        raw=True,
    )


def stamp(figure: Figure, data: Record) -> None:
    """Write on a figure that it was drawn from a stand-in, if it was."""
    if data.origin != "stand-in":
        return
    strip = 0.22 / figure.get_figheight()
    if engine := figure.get_layout_engine():
        engine.set(rect=(0, strip, 1, 1 - strip))  # type: ignore[call-arg]
    files = ", ".join(names[0] for names in data.files)
    if data.checksum is None:
        text = f"Stand-in {data.name}: the course's files ({files}) are not published."
    else:
        text = (
            f"Synthetic stand-in for the {data.name} data. "
            f"The text describes the real files ({DATA_COMMAND} gets them)."
        )
    figure.text(0.995, strip / 2, text, ha="right", va="center", fontsize=7.5, color="#A33C00")
