"""PCA, kernel PCA and least squares, on data that is built from a known answer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from problem_sets.inputs import Array
from problem_sets.marking import Checks, Function, assert_close

check = Checks()

LIBRARIES = ["sklearn.*", "statsmodels.*"]
SOLVERS = [f"{library}.*.{name}" for library in ("numpy", "scipy") for name in ("lstsq", "pinv")]
TOLERANCE = (
    "Compare the eigenvalues of the centered matrix, not the variances, with 2e-15 times m "
    "times the largest magnitude in the uncentered matrix."
)


class Cloud(NamedTuple):
    """Points with a known mean, known axes of positive variance, and known scores on them."""

    X: np.ndarray
    mean: Array
    axes: Array
    scores: Array

    @property
    def variances(self) -> Array:
        return self.scores.var(axis=0)


def _cloud(m: int, d: int, spreads: list[float], constant: int = 0, unit: float = 1) -> Cloud:
    """m points in d dimensions, of which the first few are `constant`."""
    rng, rank = np.random.default_rng(m), len(spreads)
    basis = np.linalg.qr(np.column_stack([np.ones(m), rng.normal(size=(m, rank))]))[0]
    scores = unit * basis[:, 1:] * np.sqrt(m) * spreads
    axes = np.linalg.qr(rng.normal(size=(d - constant, rank)))[0].T
    axes, mean = np.pad(axes, [(0, 0), (constant, 0)]), unit * rng.normal(3, 1, d)
    return Cloud(mean + scores @ axes, mean, axes, scores)


def _line() -> Cloud:
    X = np.array([[10.0, 0], [13, 4], [16, 8]])
    return Cloud(X, X[1], np.array([[0.6, 0.8]]), np.array([[-5.0], [0], [5]]))


def _pixels() -> Cloud:
    """Bytes, whose products and differences wrap around."""
    mean, axes = np.array([120.0, 130, 255]), np.array([[0.6, 0.8, 0], [0.8, -0.6, 0]])
    scores = np.array([[100.0, 25], [100, -25], [-100, 25], [-100, -25], [0, 0]])
    return Cloud((mean + scores @ axes).round().astype(np.uint8), mean, axes, scores)


def _kernel_cases() -> Iterator[tuple[Cloud, int]]:
    """With the kernel x . x', the features are the points themselves."""
    yield _line(), 1
    yield _cloud(7, 4, [3, 2, 1, 0.5]), 3
    yield _cloud(5, 8, [3, 2, 1]), 2
    yield _cloud(6, 3, [2, 1]), 6  # beyond the rank, at three scales
    yield _cloud(9, 3, [2, 1], unit=1e-7), 4
    yield _cloud(9, 3, [2, 1], unit=1e5), 4
    yield _cloud(8, 3, [1, 0.002]), 2  # a small variance that is not rounding
    many = _cloud(150, 2, [1])  # More points make more rounding, and one is at the origin.
    yield many._replace(X=many.X - many.X[0], mean=many.mean - many.X[0]), 4
    yield _cloud(200, 3, [1, 0.5]), 4
    near = _cloud(30, 3, [1, 0.5])  # A distant mean makes more rounding too.
    yield near._replace(X=near.X + 100, mean=near.mean + 100), 5


@check.marks(forbid=LIBRARIES)
def center_kernel(f: Function) -> None:
    for cloud in (_line(), _cloud(6, 4, [3, 2, 1])):
        K, want = cloud.X @ cloud.X.T, cloud.scores @ cloud.scores.T
        slips = {
            "The overall mean has been removed twice.": want - K.mean(),
            "Look at the sign of the overall mean.": want - 2 * K.mean(),
            "Only the columns are centered.": K - K.mean(axis=0),
            "Only the rows are centered.": (K - K.mean(axis=0)).T,
        }
        assert_close(f(K), want, "the centered matrix", slips=slips)


@check.marks(returns=(np.ndarray, np.ndarray), forbid=LIBRARIES)
def kernel_components(f: Function) -> None:
    for cloud, k in _kernel_cases():
        m, want = len(cloud.X), cloud.variances[:k]
        r, Y = len(want), cloud.scores @ cloud.axes
        A, values = f(cloud.X @ cloud.X.T, k)
        assert A.shape == (k, m), f"A must have shape (k, m) = {(k, m)}, not {A.shape}."
        assert values.shape == (k,), f"There must be k = {k} variances, not {values.shape}."
        slips = {"Those are the eigenvalues of the matrix, not the variances.": m * want}
        slips[f"A small variance was taken for rounding. {TOLERANCE}"] = want * (values[:r] != 0)
        assert_close(values[:r], want, "the variances", rtol=1e-6, atol=0, slips=slips)
        assert not A[r:].any() and np.all(np.abs(values[r:]) <= 1e-12 * want[0]), (
            f"The centered matrix has rank {r}, so the later rows and variances must be zero. "
            + TOLERANCE
        )
        U, what = A[:r] @ Y, "the lengths of the components in H"
        lengths = np.linalg.norm(U, axis=1)
        unscaled = np.allclose(np.linalg.norm(A[:r], axis=1), 1)
        what += " (it is the component that has length one, not its coefficients)" * unscaled
        assert_close(lengths, np.ones(r), what, rtol=1e-6)
        cosines = np.abs(U @ cloud.axes[:r].T)
        assert_close(cosines, np.eye(r), "the cosines with the true components", atol=1e-6)
    assert_close(f(np.zeros((3, 3)), 2)[0], np.zeros((2, 3)), "A, for a sample with no variance")
    faint = _cloud(40, 2, [3, 1]).scores  # variances of 9 and 1
    A, values = f(1 + 2e-15 / 3 * faint @ faint.T, 2)
    assert [*A.any(axis=1), *(values != 0)] == [True, False, True, False], (
        "One eigenvalue here is 3 times the tolerance and must be kept, and the next is a third "
        f"of it and must count as zero. {TOLERANCE}"
    )


@check.marks(forbid=LIBRARIES)
def kernel_pca(f: Function) -> None:
    rng = np.random.default_rng(0)
    for (cloud, k), n in zip(_kernel_cases(), (2, 5, 1, 4, 2, 5, 3, 3, 2, 4), strict=True):
        unit, r = cloud.scores.std(), min(k, len(cloud.axes))
        known = unit * rng.normal(1, 1, (n, len(cloud.axes)))
        got = f(cloud.X @ cloud.X.T, (cloud.mean + known @ cloud.axes) @ cloud.X.T, k)
        assert got.shape == (n, k), f"The scores must have shape {(n, k)}, not {got.shape}."
        want = np.pad(known[:, :r], [(0, 0), (0, k - r)])
        want *= np.where(got[0] * want[0] < 0, -1, 1)  # Either sign of a column is right.
        slips = {}
        if n > 1 and np.allclose(np.abs(np.diff(got, axis=0)), np.abs(np.diff(want, axis=0))):
            slips["They are all shifted: center each new point by the mean of the sample."] = got
        assert_close(got, want, "the scores", atol=1e-5 * unit, slips=slips)
    thin = _cloud(12, 3, [1, 0.01])
    X = thin.X + 1000
    got = f(X @ X.T, X[:4] @ X.T, 2)
    assert np.allclose(np.abs(got), np.abs(thin.scores[:4]), rtol=0, atol=1e-4), (
        "With a small variance and a distant mean, rounding spoils your scores. "
        "Did you drop terms that cancel on paper? Keep them."
    )


@check.marks(forbid=[*LIBRARIES, *SOLVERS])
def min_norm_solution(f: Function) -> None:
    tenths = np.arange(1, 13).reshape(4, 3) / 10  # The middle column is the mean of the others.
    targets = np.array([1.6, 0.5, 1.4, 4.3])
    for X, y, want in [
        ([[1.0, 2], [1, 2], [1, 2]], [4.0, 6, 5], [1, 2]),
        ([[1.0, 0, 1], [0, 1, 1]], [3.0, 0], [2, -1, 1]),
        ([[2.0], [1]], [3.0, 4], [2]),
        (tenths, targets, [1, 1, 1]),
        (tenths * 1e-18, targets * 1e-18, [1, 1, 1]),
        (tenths * 1e12, targets * 1e12, [1, 1, 1]),
        ([[1, 0], [0, 1e-11], [0, 0]], [1.0, 2e-11, 0], [1, 2]),  # small, but not rounding
        (np.eye(40, 2) * [1, 3e-15], np.ones(40), [1, 0]),  # below the stated tolerance
        (np.eye(2, 40) * [[1], [3e-15]], np.ones(2), np.eye(40)[0]),
        (np.eye(40, 2) * [1, 3e-14], np.eye(40, 2) @ [1, 6e-14], [1, 2]),  # above it
        (np.zeros((2, 3)), [1.0, 2], [0, 0, 0]),
    ]:
        w = f(np.array(X), np.array(y))
        what = "the shortest solution"
        if not np.all(np.abs(w) < 1e6):
            what += " (did you divide by a singular value that is within the stated tolerance?)"
        elif np.count_nonzero(w) < np.count_nonzero(want):
            what += " (did you drop a singular value that is above the stated tolerance?)"
        assert_close(w, want, what, rtol=1e-6)


@check.marks(returns=(np.ndarray, np.ndarray), forbid=LIBRARIES)
def pca(f: Function) -> None:
    for cloud, k in [
        (_line(), 1),
        (_cloud(8, 4, [3, 2, 1, 0.5]), 3),
        (_cloud(4, 7, [3, 2, 1]), 2),
        (_cloud(9, 3, [0.3, 0.2, 0.1]), 3),
        (_pixels(), 2),
        (_cloud(40, 24, [9, 7, 5, 3, 2, 1], constant=5), 5),  # like images with a blank border
        (_cloud(7, 5, [2, 1], constant=2), 3),  # beyond the rank
    ]:
        (m, d), axes = cloud.X.shape, cloud.axes[:k]
        vectors, values = f(cloud.X, k)
        assert vectors.shape == (k, d), f"The axes must have shape {(k, d)}, not {vectors.shape}."
        want = np.pad(cloud.variances[:k], (0, k - len(axes)))
        slips = {
            "That divides by m - 1, not by m.": want * m / (m - 1),
            "Divide by the number of rows.": want * m,
            "Those are standard deviations.": np.sqrt(want),
        }
        what = "the eigenvalues (of the centered data, largest first)"
        if cloud.X.dtype == np.uint8:
            what = "the eigenvalues (products of uint8 wrap around: convert to float first)"
        assert_close(values, want, what, slips=slips)
        assert_close(vectors @ vectors.T, np.eye(k), "the inner products of the axes", atol=1e-7)
        cosines = np.abs(vectors[: len(axes)] @ axes.T)
        assert_close(cosines, np.eye(len(axes)), "the cosines with the true axes", atol=1e-7)
        assert np.all(vectors.max(axis=1) >= -vectors.min(axis=1) - 1e-8), (
            "The entry of largest magnitude of each axis must be positive."
        )


@check.marks(returns=float)
def explained_share(f: Function) -> None:
    for cloud, k in [(_cloud(8, 5, [3, 2, 1.5, 1]), 2), (_pixels(), 1)]:
        m, shares = len(cloud.X), cloud.variances / cloud.variances.sum()
        want = shares[:k].sum()
        slips = {
            "The total must include the eigenvalues that were not computed.": 1.0,
            "The total variance must have the divisor m, as the eigenvalues do.": want
            * (1 - 1 / m),
            "Return a fraction, not a percentage.": 100 * want,
        }
        assert_close(f(cloud.X, cloud.variances[:k]), want, "the share", slips=slips)


@check.marks()
def pooled_covariance(f: Function) -> None:
    rng = np.random.default_rng(0)
    for sizes, d in [((3, 7), 2), ((9, 4), 3)]:
        A, B = rng.normal(4, 1, (sizes[0], d)), rng.normal(1, 2, (sizes[1], d))
        p, C_A, C_B = len(A) / sum(sizes), np.cov(A.T, bias=True), np.cov(B.T, bias=True)
        got = f(p, A.mean(axis=0), C_A, B.mean(axis=0), C_B)
        slips = {"That is only the spread within the groups.": p * C_A + (1 - p) * C_B}
        assert_close(got, np.cov(np.vstack([A, B]).T, bias=True), "the covariance", slips=slips)


def _projection_cases() -> Iterator[Cloud]:
    """Only some of a cloud's points, so that their own mean is not the cloud's."""
    for cloud, n, k in [(_cloud(8, 5, [3, 2, 1]), 3, 2), (_pixels(), 2, 1), (_pixels(), 1, 2)]:
        yield Cloud(cloud.X[:n], cloud.mean, cloud.axes[:k], cloud.scores[:n, :k])


@check.marks()
def project(f: Function) -> None:
    for X, mean, axes, scores in _projection_cases():
        slips = {
            "Subtract the mean first.": scores + axes @ mean,
            "Use the given mean, not that of X.": scores - scores.mean(axis=0),
        }
        assert_close(f(X, mean, axes), scores, "the scores", slips=slips)


@check.marks()
def reconstruct(f: Function) -> None:
    for X, mean, axes, scores in _projection_cases():
        change = scores @ axes
        slips = {
            "Add the mean back.": change,
            "Subtract the mean before you project.": mean + change + axes @ mean @ axes,
        }
        assert_close(f(X, mean, axes), mean + change, "the reconstructions", slips=slips)
    got = f(np.array([[255, 255]], np.uint8), np.zeros(2), np.array([[0.6, -0.8]]))
    assert_close(got, [[-30.6, 40.8]], "the reconstruction, neither clipped nor rounded")
    got = f(np.array([[255, 255]], np.uint8), np.zeros(2), np.array([[0.6, 0.8]]))
    assert_close(got, [[214.2, 285.6]], "the reconstruction, neither clipped nor rounded")
