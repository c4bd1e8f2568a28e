import numpy as np
import pytest
from scipy.io import savemat
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import helpers
from problem_sets.datasets.dam import VARIABLES, Dam
from tests.datasets.support import published_file, refused

SMALL = {"X": [1, 2, 3], "y": [4, 5, 6], "Xval": [7, 8], "yval": [9, 10], "Xtest": 11, "ytest": 12}


def vectors(dam):
    return [dam.x_train, dam.y_train, dam.x_val, dam.y_val, dam.x_test, dam.y_test]


def errors(dam, degree, lam):
    """Mean squared errors on the training and the validation set."""
    model = make_pipeline(
        PolynomialFeatures(degree, include_bias=False), StandardScaler(), Ridge(lam, solver="svd")
    ).fit(dam.x_train[:, None], dam.y_train)
    pairs = (dam.x_train, dam.y_train), (dam.x_val, dam.y_val)
    return [np.mean((model.predict(x[:, None]) - y) ** 2) for x, y in pairs]


@pytest.mark.parametrize("orientation", ["row", "column"])
def test_own_file(places, orientation):
    savemat(places.data / "ex5data1.mat", SMALL, oned_as=orientation)
    dam = helpers.load_dam()
    assert dam.origin == "own"
    assert [v.tolist() for v in vectors(dam)] == [[1, 2, 3], [4, 5, 6], [7, 8], [9, 10], [11], [12]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": np.eye(3)}, r"X must be a vector, but has shape \(3, 3\)"),
        ({"yval": [1, 2, 3]}, "Xval has 2 values, but yval has 3"),
        ({"X": [2, 2, 2]}, "two different water levels"),
    ],
)
def test_misshapen_file(places, change, cause):
    savemat(places.data / "ex5data1.mat", SMALL | change)
    with refused(places.data / "ex5data1.mat", cause):
        helpers.load_dam()


def test_published_values_are_the_courses_however_they_are_saved(request):
    dam = Dam.read(published_file(Dam))
    assert [len(v) for v in vectors(dam)] == [12, 12, 21, 21, 21, 21]
    cost = (np.sum((1 + dam.x_train - dam.y_train) ** 2) + 1) / 24
    assert cost == pytest.approx(303.993, abs=5e-4)  # As the course publishes it.
    path = request.getfixturevalue("places").data / "ex5data1.mat"
    savemat(path, dict(zip(VARIABLES, vectors(dam), strict=True)), oned_as="row")
    assert helpers.load_dam().origin == "course"


def test_stand_in_has_the_courses_shapes(places):
    dam = helpers.load_dam()
    assert dam.origin == "stand-in"
    assert [v.shape for v in vectors(dam)] == [(12,)] * 2 + [(21,)] * 4
    assert dam.digest() == helpers.load_dam().digest()


@pytest.mark.parametrize("seed", range(5))
def test_stand_in_underfits_overfits_and_gains_from_a_moderate_penalty(seed):
    dam = Dam.stand_in(seed)
    line_train, line_val = errors(dam, 1, 0)
    train, val = np.transpose([errors(dam, 8, lam) for lam in (0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)])
    assert train[0] < line_train / 5
    assert val[0] > 5 * train[0]
    assert val.min() < min(line_val, val[0], val[-1]) / 2
