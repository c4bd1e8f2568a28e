import os

import numpy as np
import pytest
from pywt.data import demo_signal

import helpers
from problem_sets.datasets.text import MAX_BYTES
from tests.datasets.support import refused


def save(places, clean, noisy, header=""):
    paths = places.data / "clean_signal.txt", places.data / "noisy_signal.txt"
    for path, values in zip(paths, (clean, noisy), strict=True):
        np.savetxt(path, values, header=header, comments="")
    return paths


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (7, 1), (1000, 4), (1001, 40)])
def test_own_signals_of_any_length_and_number(places, shape):
    clean, noisy = np.random.default_rng(0).normal(size=(2, *shape))
    save(places, clean, noisy)
    signals = helpers.load_signals()
    assert (signals.origin, signals.is_reference) == ("own", False)
    assert (signals.clean.tolist(), signals.noisy.tolist()) == (clean.tolist(), noisy.tolist())


def test_shapes_must_agree(places):
    paths = save(places, np.zeros((5, 2)), np.ones((4, 2)))
    with refused(paths[1], r"same shape .*\(5, 2\) and \(4, 2\)"):
        helpers.load_signals()


def test_a_time_axis_is_not_taken_for_a_signal(places):
    paths = save(places, [[0.1, 5], [0.2, 6]], [[0.1, 5.5], [0.2, 6.5]])
    with refused(paths[0], "equal in signal 1.*time axis"):
        helpers.load_signals()


def test_columns_must_be_in_one_order(places):
    paths = save(places, [[5, 6]], [[5.5, 6.5]], header="a b")
    paths[1].write_text("b a\n6.5 5.5\n")
    with refused(paths[1], "different orders"):
        helpers.load_signals()


def test_a_wide_table_needs_a_header_to_show_that_it_is_not_transposed(places):
    paths = save(places, np.zeros((4, 100)), np.ones((4, 100)))
    with refused(paths[0], "Transpose it, or add a header"):
        helpers.load_signals()
    save(places, np.zeros((4, 100)), np.ones((4, 100)), " ".join(f"s{j}" for j in range(100)))
    assert helpers.load_signals().noisy.shape == (4, 100)


def test_size_is_checked_before_either_file_is_parsed(places):
    clean, noisy = save(places, [np.nan], [1])
    os.truncate(noisy, MAX_BYTES + 1)
    with refused(noisy, "limit is 50 MB"):
        helpers.load_signals()
    noisy.unlink()
    with refused(clean.parent, "lacks noisy_signal.txt"):
        helpers.load_signals()


def test_stand_in(places):
    signals = helpers.load_signals()
    assert (signals.origin, signals.is_reference) == ("stand-in", True)
    assert "not published" in signals.notice
    assert signals.digest() == helpers.load_signals().digest()
    assert signals.clean.shape == signals.noisy.shape == (1000, 4)
    assert signals.clean.std(axis=0) == pytest.approx(7)
    assert (signals.noisy - signals.clean).std(axis=0) == pytest.approx(1, abs=0.07)
    for column, name in enumerate(["Blocks", "Bumps", "HeaviSine", "Doppler"]):
        correlation = np.corrcoef(signals.clean[:, column], demo_signal(name, 1000))[0, 1]
        assert correlation == pytest.approx(1)


def test_a_clean_signal_may_start_at_zero(places):
    paths = save(places, [0, 0, 4], [0.5, -0.25, 4.5])
    paths[0].write_text("0\n0\n4\n")
    assert helpers.load_signals().clean.tolist() == [[0], [0], [4]]
    paths[0].write_text("0\n0\n0\n4\n")  # One row too many: the first is a column number.
    with refused(paths[0], "column numbers or data"):
        helpers.load_signals()
