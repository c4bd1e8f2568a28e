import numpy as np
import pytest

import helpers
from problem_sets.datasets.mnist import Mnist
from problem_sets.paths import BUNDLED
from tests.datasets.support import refused

IMAGES = np.random.default_rng(0).integers(0, 256, (5, 28, 28), dtype=np.uint8)
SMALL = {
    "train_images": IMAGES[:3],
    "train_digits": [8, 0, 8],
    "test_images": IMAGES[3:],
    "test_digits": [0, 8],
}


def test_the_shipped_file():
    mnist = Mnist.read(BUNDLED / "data" / "mnist" / "mnist_0_8.npz")
    assert mnist.digest() == Mnist.checksum
    assert (mnist.X_train.shape, mnist.X_test.shape) == ((11774, 784), (1954, 784))
    assert [np.sum(mnist.y_train == label) for label in (-1, 1)] == [5923, 5851]
    assert [np.sum(mnist.y_test == label) for label in (-1, 1)] == [980, 974]
    center = mnist.X_train[:, 14 * 28 + 14]  # An eight has ink there, and a zero has none.
    assert center[mnist.y_train == 1].mean() > 150
    assert center[mnist.y_train == -1].mean() < 20


def test_own_file(places):
    np.savez(places.data / "mnist_0_8.npz", **SMALL)
    mnist = helpers.load_mnist()
    assert mnist.origin == "own"
    assert (mnist.y_train.tolist(), mnist.y_test.tolist()) == ([1, -1, 1], [-1, 1])
    assert mnist.X_train[2, 3 * 28 + 5] == IMAGES[2, 3, 5]
    assert mnist.X_test.tobytes() == IMAGES[3:].tobytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"train_images": IMAGES[:3] / 255}, "train_images must be uint8"),
        ({"test_images": IMAGES[3:, :20]}, r"test_images .*\(2, 20, 28\)"),
        ({"train_digits": [8, 0]}, "train_digits must give each image"),
        ({"test_digits": [0, 3]}, "test_digits .*a 0 or an 8"),
        ({"test_digits": [8, 8]}, "use both"),
        ({"test_digits": None}, "lacks the array test_digits"),
    ],
)
def test_misshapen_file(tmp_path, change, cause):
    path = tmp_path / "mnist_0_8.npz"
    np.savez(path, **{key: value for key, value in (SMALL | change).items() if value is not None})
    with refused(path, cause):
        Mnist.read(path)


def test_damaged_file(tmp_path):
    path = tmp_path / "mnist_0_8.npz"
    np.savez(path, **SMALL)
    whole = path.read_bytes()
    for content in (b"", b"text", whole[:1000], whole[:500] + bytes(20) + whole[520:]):
        path.write_bytes(content)
        with refused(path, "truncated, damaged or not an .npz archive"):
            Mnist.read(path)


def test_there_is_no_stand_in(places):
    with refused("mnist_0_8.npz", "mnist data is missing"):
        helpers.load_mnist()
