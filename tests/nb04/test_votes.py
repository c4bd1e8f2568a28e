"""Problems 1 and 2: majority votes, and AdaBoost on a table of hypotheses."""

import numpy as np
import pytest

from problem_sets.definitions import load_definitions

nb = load_definitions("04")


@pytest.mark.parametrize(
    ("k", "eps", "worst"),
    [(0, 0.3, 0.3), (1, 0.2, 0.3), (2, 0.3, 0.5), (2, 0.6, 1), (2, 0.9, 1), (3, 0, 0)],
)
def test_worst_majority(k, eps, worst):
    assert nb.worst_majority_error(k, eps) == pytest.approx(worst)


@pytest.mark.parametrize(("k", "eps", "cause"), [(-1, 0.1, "k must be"), (1, -0.1, "eps = -0.1")])
def test_bad_majority(k, eps, cause):
    with pytest.raises(ValueError, match=cause):
        nb.worst_majority_error(k, eps)


def test_three_hypotheses_settle_into_the_golden_cycle():
    chosen, D = nb.boost_table(1 - 2 * np.eye(3), np.ones(3), 30)
    golden = (1 + 5**0.5) / 2
    assert chosen == [0, 1, 2] * 10
    np.testing.assert_allclose(np.sort(D[-1]), np.array([golden**-2, golden**-1, 1]) / 2)


@pytest.mark.parametrize("prediction", [1, -1])
def test_an_infinite_vote_is_refused(prediction):
    with pytest.raises(ValueError, match="vote is infinite"):
        nb.boost_table(np.full((1, 6), prediction), np.ones(6), 1)
