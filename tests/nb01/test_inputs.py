"""What all public functions share: the array types that they take, and the input they refuse."""

import numpy as np
import pytest

X = [[0, 3], [1, 1], [2, 5], [3, 0], [4, 4], [2, 2], [1, 4]]
TARGETS = [5, 1, 4, 0, 7, 2, 2]
LABELS = [1.0, 1.0, -1.0, -1.0, 1.0, -1.0, -1.0]
SIGNAL = [200, 250, 3, 9, 0, 255, 40, 41]

# A valid call of each function. Lists of integers are the arrays whose type the tests vary.
CALLS = {
    "haar_forward": {"x": SIGNAL},
    "haar_inverse": {"c": SIGNAL},
    "drop_smallest": {"c": SIGNAL, "count": 3},
    "soft_threshold": {"c": SIGNAL, "tau": 10},
    "wavelet_bands": {"x": SIGNAL, "wavelet": "db2", "level": 1},
    "denoise": {"y": SIGNAL, "sigma": 5, "wavelet": "db2", "level": 2},
    "denoise_sure": {"y": SIGNAL, "sigma": 5, "wavelet": "db2", "level": 2, "shifts": 2},
    "shrink_l1": {"y": [9, 1], "D": [[1, 2]], "tau": 1},
    "spline_basis": {"knots": [1, 3, 8], "p": 8},
    "fit_logistic": {"X": X, "y": LABELS},
    "fit_filtered": {"X": X, "y": LABELS, "H": [[1], [2]]},
    "ridge_cost": {"theta": [1, 2, 0], "X": X, "y": TARGETS, "lam": 2},
    "ridge_gradient": {"theta": [1, 2, 0], "X": X, "y": TARGETS, "lam": 2},
    "fit_ridge": {"X": X, "y": TARGETS, "lam": 2},
    "gradient_descent": {"X": X, "y": TARGETS, "lam": 2, "eta": 0.01, "steps": 3},
    "learning_curve": {"X": X, "y": TARGETS, "X_val": X, "y_val": TARGETS, "lam": 2},
    "polynomial_features": {"x": SIGNAL, "p": 9, "x_train": SIGNAL},
}
ARRAYS = [
    (name, key) for name, call in CALLS.items() for key in call if isinstance(call[key], list)
]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("name", CALLS)
def test_arrays_give_what_lists_give_and_are_not_written_to(nb, name, dtype):
    call = dict(CALLS[name])
    for key, value in call.items():
        if isinstance(value, list):
            call[key] = np.array(value, dtype=float if value is LABELS else dtype)
            call[key].flags.writeable = False
    function = getattr(nb, name)
    np.testing.assert_allclose(function(**call), function(**CALLS[name]), atol=1e-9)


@pytest.mark.parametrize(("name", "key"), ARRAYS)
def test_nan_and_empty_arrays_are_named(nb, name, key):
    spoiled = np.array(CALLS[name][key], dtype=float)
    spoiled.flat[0] = np.nan
    for value, cause in [(spoiled, "contains NaN"), (spoiled[:0], "is empty")]:
        with pytest.raises(ValueError, match=f"{key} {cause}"):
            getattr(nb, name)(**CALLS[name] | {key: value})


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("haar_forward", {"x": [1, 2, 3]}, "power of two"),
        ("haar_forward", {"x": np.ones((2, 2))}, "one-dimensional"),
        ("haar_forward", {"x": [1j, 2]}, "real numbers"),
        ("haar_inverse", {"c": np.ones(6)}, "power of two"),
        ("drop_smallest", {"count": 9}, "count must be between"),
        ("soft_threshold", {"tau": -1}, "tau must be"),
        ("denoise", {"sigma": -1}, "sigma must be"),
        ("denoise", {"level": -1}, "level must be"),
        ("denoise", {"level": 1.5}, "level must be an integer"),
        ("denoise", {"wavelet": "ripple"}, "Unknown wavelet"),
        ("denoise", {"y": np.ones((8, 2))}, "one-dimensional"),
        ("denoise_sure", {"shifts": 0}, "shifts must be"),
        ("shrink_l1", {"D": [[1, 2, 3]]}, "2 columns"),
        ("spline_basis", {"knots": [1]}, "between 2 and"),
        ("spline_basis", {"knots": np.linspace(1, 8, 9)}, "between 2 and"),
        ("spline_basis", {"knots": [1, 3, 3, 8]}, "strictly increasing"),
        ("spline_basis", {"knots": [0, 3, 7]}, r"lie in \[1, 8\]"),
        ("spline_basis", {"p": 8.0}, "p must be an integer"),
        ("fit_logistic", {"y": np.maximum(LABELS, 0)}, r"-1 or \+1"),
        ("fit_logistic", {"y": LABELS[1:]}, "length 7"),
        ("fit_logistic", {"y": np.ones(7)}, "one class"),
        ("fit_filtered", {"H": [[1]]}, "2 rows"),
        ("ridge_cost", {"theta": [1, 2]}, "theta must have length 3"),
        ("ridge_cost", {"lam": np.nan}, "lam must be"),
        ("ridge_gradient", {"theta": [1, 2]}, "theta must have length 3"),
        ("ridge_gradient", {"y": TARGETS[1:]}, "length 7"),
        ("fit_ridge", {"lam": -1}, "lam must be"),
        ("fit_ridge", {"X": TARGETS}, "two-dimensional"),
        ("gradient_descent", {"eta": 0}, "eta must be"),
        ("gradient_descent", {"eta": 10, "steps": 1000}, "diverged"),
        ("learning_curve", {"X": X[:1], "y": [1]}, "at least 2"),
        ("polynomial_features", {"x_train": [1]}, "at least 2"),
    ],
)
def test_bad_input_is_explained(nb, name, change, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(nb, name)(**CALLS[name] | change)
