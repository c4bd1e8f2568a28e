"""Haar coefficients, their prefix code and the penalized estimator of notebook 03."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from problem_sets.definitions import load_definitions

nb = load_definitions("03")
ROOT2 = math.sqrt(2)
BASIS = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [ROOT2, -ROOT2, 0, 0], [0, 0, ROOT2, -ROOT2]])


def test_coefficients_of_one_jump():
    f = nb.Steps(np.array([0, 0.125, 1]), np.array([1.0, 0.0]))
    assert f.coefficients(1) == pytest.approx([1 / 8, 1 / 8, ROOT2 / 8, 0])
    assert nb.squared_distance(f, nb.synthesize(f.coefficients(1))) == pytest.approx(1 / 16)


@given(arrays(float, 32, elements=st.floats(-10, 10)))
def test_integrals_agree_with_the_transform(values):
    a = nb.Steps(np.linspace(0, 1, 33), values).coefficients(4)
    assert a == pytest.approx(nb.analyze(values), abs=1e-12)
    assert nb.synthesize(a).levels == pytest.approx(values, abs=1e-12)


@pytest.mark.parametrize("n", [0, 1, 3, 6])
def test_the_transform_does_not_pad(n):
    with pytest.raises(ValueError, match="power of two"):
        nb.analyze(np.ones(n))


def test_rate_bound_by_hand():
    # n = 16, s = 2, M = 3: N = 9, B = 12 and b = 3 + 3 + 4.
    assert nb.rate_bound(16, 2, 3, 5) == pytest.approx((18 + 9 / 4 + 5 * 91) / 16)


def test_grid_holds_the_midpoints():
    assert nb.grid(4).tolist() == [1 / 8, 3 / 8, 5 / 8, 7 / 8]


def test_measured_rate_of_a_constant_by_hand():
    # f = 1 and n = 16: one exact coefficient, whose codeword has 1 + (3 + 3 + 2) bits.
    row = nb.measure_rate(16, 0, 0.01, np.random.default_rng(0), runs=2)
    lam = 4e-4 * math.log(2)
    assert row["error"] == pytest.approx(0, abs=1e-20)
    assert row["oracle (1.16)"] == pytest.approx(2 * lam * 9 / 16)
    # With one jump, N = 5.
    row = nb.measure_rate(16, 1, 0.01, np.random.default_rng(0), runs=2)
    assert row["bound (1.17)"] == pytest.approx((4 * (1 + 5 / 4 + lam * 41) + 8) / 16)


@given(st.integers(0, 5), st.integers(1, 70), st.text("01", max_size=20), st.data())
def test_coefficient_code_decodes_and_has_the_stated_length(l, B, tail, data):
    beta = data.draw(arrays(np.int64, 2 ** (l + 1), elements=st.integers(-B, B)))
    word = nb.encode_coefficients(beta, B)
    assert len(word) == 1 + np.count_nonzero(beta) * nb.record_length(l, B)
    assert np.array_equal(nb.decode_coefficients(word + tail, l, B), beta)
    with pytest.raises(ValueError, match="cut short"):
        nb.decode_coefficients(word[: data.draw(st.integers(0, len(word) - 1))], l, B)


def test_a_coefficient_out_of_range_is_refused():
    with pytest.raises(ValueError, match="exceed"):
        nb.encode_coefficients(np.array([0, -3]), 2)


@given(arrays(float, 4, elements=st.floats(-4, 4)), st.floats(0.05, 2), st.floats(0, 3))
def test_estimate_is_the_minimizer(y, eps, price):
    def objective(a):
        return np.mean((y - a @ BASIS) ** 2, axis=-1) + price * np.count_nonzero(a, axis=-1)

    best = objective(eps * np.array(list(product(range(-3, 4), repeat=4)))).min()
    assert objective(nb.penalized_estimate(y, eps, 3, price)) == pytest.approx(best, abs=1e-9)


def test_fit_on_grid_pays_for_the_real_codeword():
    betas = np.array(list(product(range(-2, 3), repeat=4)))
    lengths = np.array([len(nb.encode_coefficients(beta, 2)) for beta in betas])
    for y in np.random.default_rng(0).normal(size=(50, 4)):
        scores = np.mean((y - betas @ BASIS / 2) ** 2, axis=1) + 0.2 * lengths / 4
        assert nb.fit_on_grid(y, 1, 0.2) == pytest.approx(betas[scores.argmin()] / 2)


def test_certificate_is_below_the_norm_of_the_exact_minimizer():
    betas = np.array(list(product(range(-2, 3), repeat=4)))
    values, lengths = betas @ BASIS / 2, 1 + np.count_nonzero(betas, axis=1) * 5
    rng, certified = np.random.default_rng(0), []
    for _ in range(200):
        x, y = rng.random(4), 3 * rng.standard_normal(4)
        best = np.argmin(np.sum((y - values[:, (4 * x).astype(int)]) ** 2, axis=1) + lengths)
        certified.append(nb.certified_error(x, y))
        assert certified[-1] <= np.mean(values[best] ** 2)
    assert max(certified) > 0.1


def test_certificate_is_the_gain_of_the_best_fit_on_the_finest_scale():
    betas = np.array([(0, 0, *pair) for pair in product(range(-2, 3), repeat=2)])
    values, rng = betas @ BASIS / 2, np.random.default_rng(0)
    lengths = np.array([len(nb.encode_coefficients(beta, 2)) for beta in betas])
    for x, y in zip(rng.random((100, 4)), 3 * rng.standard_normal((100, 4)), strict=True):
        inside = (4 * x).astype(int) == np.arange(4)[:, None]
        best = np.min(np.mean((y - values @ inside) ** 2, axis=1) + lengths / 4)
        gain = np.mean(y**2) + 1 / 4 - best
        expected = gain**2 / (4 * np.mean((inside @ y) ** 2))
        assert nb.certified_error(x, y) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("dtype", [np.uint8, int, float])
def test_types_and_unmodified_input(dtype):
    y = np.array([0, 200], dtype=dtype)
    assert nb.penalized_estimate(y, 1, 500, 1).tolist() == [100, -100]
    assert y.tolist() == [0, 200]


@pytest.mark.parametrize("scale", [1e-100, 1.0, 1e100])
def test_scales(scale):
    a = nb.penalized_estimate([3 * scale, 1 * scale], scale, 5, 2 * scale**2)
    assert (a / scale).tolist() == [2, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2, 3], 1, 1, 1), "power of two"),
        (([1], 1, 1, 1), "power of two"),
        (([], 1, 1, 1), "empty"),
        (([1, np.nan], 1, 1, 1), "NaN"),
        (([1, 2], 0, 1, 1), "eps"),
        (([1, 2], 1, 0, 1), "B must"),
        (([1, 2], 1, 1, -1), "price"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        nb.penalized_estimate(*arguments)
