"""The constant of the prior on trigonometric polynomials."""

import math

import numpy as np
import pytest
from scipy.special import loggamma

from problem_sets.definitions import load_definitions

nb = load_definitions("02")


@pytest.mark.parametrize("n", [0, 1, 2, 30, 105, np.uint8(100)])
def test_constant_agrees_with_the_gamma_function(n):
    # The product of 1 + k^2 = |k + i|^2 is |Gamma(n + 1 + i) / Gamma(1 + i)|^2.
    expected = 2 * (loggamma(n + 1 + 1j) - loggamma(1 + 1j)).real - n * math.log(2)
    assert math.log(nb.prior_constant(n)) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("n", "cause"), [(-1, "0 and 105"), (106, "0 and 105"), (2.5, "integer")])
def test_constant_refuses_bad_input(n, cause):
    with pytest.raises(ValueError, match=cause):
        nb.prior_constant(n)
