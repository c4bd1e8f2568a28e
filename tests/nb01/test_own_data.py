"""Dam records on which the polynomial of degree 8 cannot be fitted are refused with the cause."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.student import cells_of, run, workbook_names


def run_the_guard(levels):
    (cell,) = [cell for cell in cells_of("01") if "def draw_polynomial" in cell.source]
    run(cell.source, workbook_names("01") | {"dam": SimpleNamespace(x_train=levels)})


def test_levels_far_from_zero_are_refused_and_the_remedy_works():
    levels = np.linspace(1160, 1240, 12)
    with pytest.raises(ValueError, match="Subtract a typical level"):
        run_the_guard(levels)
    run_the_guard(levels - 1200)


def test_levels_that_differ_only_in_sign_are_refused():
    with pytest.raises(ValueError, match="same square"):
        run_the_guard(np.array([-3.0, 3.0, 3.0]))
