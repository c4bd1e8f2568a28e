"""The prior on trigonometric polynomials."""

import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import loggamma

from problem_sets.definitions import load_definitions

nb = load_definitions("02")


def test_known_constants():
    assert [nb.prior_constant(n) for n in range(5)] == [1, 1, 2.5, 12.5, 106.25]


@given(st.integers(0, 105))
def test_constant_agrees_with_the_gamma_function(n):
    # The product of 1 + k^2 = |k + i|^2 is |Gamma(n + 1 + i) / Gamma(1 + i)|^2.
    expected = 2 * (loggamma(n + 1 + 1j) - loggamma(1 + 1j)).real - n * math.log(2)
    assert math.log(nb.prior_constant(n)) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int64])
def test_numpy_integers_do_not_wrap_around(kind):
    assert nb.prior_constant(kind(100)) == nb.prior_constant(100)


@pytest.mark.parametrize(
    ("n", "cause"),
    [
        (-1, "at least 0"),
        (2.5, "integer"),
        (np.nan, "integer"),
        ([2], "integer"),
        (106, "overflow"),
    ],
)
def test_constant_refuses_bad_input(n, cause):
    with pytest.raises(ValueError, match=cause):
        nb.prior_constant(n)


@pytest.mark.parametrize("n", [0, 1, 2])
def test_the_grid_sum_has_its_four_digits(n):
    assert nb.unnormalized_mass(n) * nb.prior_constant(n) == pytest.approx(1, abs=1e-4)


def test_symbolic_and_numerical_energies_agree():
    x = sp.Symbol("x", real=True)
    f = 2 - sp.sin(x) + 3 * sp.cos(2 * x) + sp.sin(3 * x)
    z = np.array([2, 0, -1, 3, 0, 0, 1])
    assert float(nb.exact_energy(f, x)) == pytest.approx(z @ nb.energy_matrix(3) @ z)
    points = np.linspace(0, 6, 7)
    for basis, g in zip(nb.fourier_basis(points, 3), (f, f.diff(x)), strict=True):
        assert_allclose(basis @ z, sp.lambdify(x, g)(points), atol=1e-12)


def test_draws_have_the_energy_matrix_as_their_precision():
    draws = nb.draw_from_prior(np.random.default_rng(0), 3, 40_000)
    white = draws @ np.linalg.cholesky(nb.energy_matrix(3))
    assert_allclose(white.T @ white / len(white), np.eye(7), atol=0.03)


@given(st.integers(2, 60), st.floats(-2, 2))
def test_the_price_of_a_ripple(n, slope):
    expected = math.exp(-math.pi / 2 * slope**2 * (1 + n**-2))
    assert nb.density_ratio(n, slope / n) == pytest.approx(expected, rel=1e-6)
