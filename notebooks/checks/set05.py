"""The cases that mark the exercises of the notebook on Bayesian estimation."""

import functools
import itertools
import tracemalloc

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from scipy.fft import idctn

from problem_sets.datasets.cheetah import Cheetah, Prior, TrainingSet
from problem_sets.datasets.cheetah_stand_in import zigzag
from problem_sets.inputs import Array
from problem_sets.marking import Checks, Function, assert_close

check = Checks()

GAUSSIAN = (np.ndarray, np.ndarray)


def regression_data() -> tuple[Array, Array]:
    """The powers 0 to 2 of seven inputs, and the responses."""
    x = np.array([-2.0, -1, 0, 0.5, 1, 3, 4])
    return np.vander(x, 3, increasing=True), np.array([3.0, 2.5, 0.2, 9, -1, -4.5, -5])


@check.marks(forbid=["numpy.*.polyfit", "numpy.polynomial.*.fit"])
def fit_polynomial(f: Function) -> None:
    for x, K in [(np.array([0.0, 1, 3]), 1), (np.linspace(-1, 2, 9), 3), (np.array([1.0, 2]), 1)]:
        z = np.exp(x).round(2)
        highest_first = np.polyfit(x, z, K)
        slips = {"The constant term must come first.": highest_first}
        assert_close(f(x, z, K), highest_first[::-1], "the coefficients", atol=1e-5, slips=slips)


@check.marks(returns=float, forbid=["scipy.stats.*"])
def log_likelihood(f: Function) -> None:
    Phi, z = regression_data()
    for theta, sigma in [(np.array([1.0, -2, 0.5]), 3.0), (np.array([2.0, -1, 0]), 0.4)]:
        terms = stats.norm.logpdf(z, Phi @ theta, sigma)
        peak = stats.norm.logpdf(0, 0, sigma)
        slips = {
            "The density's constant factor is missing.": np.sum(terms - peak),
            "The density's constant factor counts once for each point.": peak
            + np.sum(terms - peak),
            "sigma is the standard deviation, not the variance.": np.sum(
                stats.norm.logpdf(z, Phi @ theta, np.sqrt(sigma))
            ),
        }
        assert_close(f(theta, Phi, z, sigma), terms.sum(), "the log-likelihood", slips=slips)


def library_fit(Phi: Array, z: Array, noise: Array) -> Array:
    """SciPy's fit, given the noise's standard deviations or its covariance matrix."""
    start = np.ones(Phi.shape[1])
    return optimize.curve_fit(lambda P, *t: P @ t, Phi, z, start, noise, jac=lambda P, *t: P)[0]


@check.marks()
def fit_unequal_variances(f: Function) -> None:
    Phi, z = regression_data()
    sigmas = np.array([0.5, 2, 0.1, 4, 1, 0.3, 1.5])
    for P in (Phi, Phi[:, :2]):
        slips = {
            "All the points count equally in that fit.": library_fit(P, z, sigmas**0),
            "The weights are too even: check the power of sigma.": library_fit(P, z, sigmas**0.5),
            "The weights are too uneven: check the power of sigma.": library_fit(P, z, sigmas**2),
            "That trusts the noisy points most.": library_fit(P, z, 1 / sigmas),
        }
        want = library_fit(P, z, sigmas)
        assert_close(f(P, z, sigmas), want, "the estimate", atol=1e-4, slips=slips)


@check.marks()
def weighted_least_squares(f: Function) -> None:
    Phi, z = regression_data()
    root = np.random.default_rng(0).integers(-2, 3, (7, 7))
    for P, W in [(Phi[:, :2], np.diag(np.arange(1, 8) / 10)), (Phi, root @ root.T + np.eye(7) / 2)]:
        L = np.linalg.cholesky(W)
        slips = {
            "Is a factor of W transposed?": library_fit(P, z, np.linalg.inv(L.T @ L)),
            "That fit has the inverse of W for its weights.": library_fit(P, z, W),
            "That fit has W @ W for its weights.": library_fit(P, z, np.linalg.inv(W @ W)),
            "That fit uses only the diagonal of W.": library_fit(P, z, np.diag(W) ** -0.5),
        }
        want = library_fit(P, z, np.linalg.inv(W))
        assert_close(f(P, z, W), want, "the minimizer", atol=1e-4, slips=slips)


@check.marks(seconds=15)  # Time to import a solver.
def least_absolute_deviations(f: Function) -> None:
    Phi, z = regression_data()
    for P, y in [(Phi[:, :1], z - 3), (Phi[:, :2] / 20, z / 20), (Phi, z[::-1] / 4)]:
        # Some minimizer passes through as many points as it has coefficients, so try them all.
        subsets = map(list, itertools.combinations(range(len(y)), P.shape[1]))
        fits = np.array([np.linalg.solve(P[rows], y[rows]) for rows in subsets])
        best = fits[np.abs(y - fits @ P.T).sum(axis=1).argmin()]
        slips = {
            "That is the least-squares fit.": np.linalg.lstsq(P, y)[0],
            "The entries of theta may be negative: check their bounds.": best.clip(0),
        }
        assert_close(f(P, y), best, "the minimizer", atol=5e-3, slips=slips)


def unit_cube(d: int) -> tuple[Array, Array]:
    """Points and weights that integrate polynomials up to degree 23 exactly over the cube."""
    nodes, weights = special.roots_sh_legendre(12)
    index = np.indices([12] * d).reshape(d, -1).T
    return nodes[index], weights[index].prod(axis=1)


@check.marks()
def posterior_density(f: Function) -> None:
    theta, (nodes, weights) = np.array([0, 0.1, 0.45, 0.8, 1]), unit_cube(1)
    for s, n in [(2, 7), (0, 1), (1, 1), (4, 16)]:
        likelihood = stats.binom.pmf(s, n, theta)
        want = likelihood / (weights @ stats.binom.pmf(s, n, nodes[:, 0]))
        slip = "The shape is right, but it does not integrate to 1."
        slips = {slip: likelihood, f"{slip} It has no constant.": likelihood / special.comb(n, s)}
        assert_close(f(theta, s, n), want, "the density", slips=slips)


@check.marks(returns=float)
def bernoulli_predictive(f: Function) -> None:
    for samples in (np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0]]), np.eye(1)):
        cube, weights = unit_cube(samples.shape[1])
        mass = weights * np.where(samples[:, None], cube, 1 - cube).prod(axis=(0, 2))
        share = samples.mean(axis=0)
        for x in itertools.product((0, 1), repeat=samples.shape[1]):
            want = np.average(np.where(x, cube, 1 - cube).prod(axis=1), weights=mass)
            slip = "That plugs in the share of ones, and does not average over the posterior."
            slips = {slip: np.where(x, share, 1 - share).prod()}
            assert_close(f(samples.astype(int), np.array(x)), want, "the probability", slips=slips)


@check.marks(returns=(float, float))
def ml_and_map(f: Function) -> None:
    theta = np.linspace(0, 1, 4001)
    for s, n in [(3, 8), (0, 5), (4, 4), (7, 10)]:
        likelihood = stats.binom.pmf(s, n, theta)
        density = likelihood * stats.uniform.pdf(theta)
        ml, map_ = f(s, n)
        slips = {"That is the posterior's mean, not a peak.": np.average(theta, weights=density)}
        assert_close(ml, theta[likelihood.argmax()], "the ML estimate", atol=1e-3, slips=slips)
        assert_close(map_, theta[density.argmax()], "the MAP estimate", atol=1e-3, slips=slips)


def log_posterior(pi: Array, counts: Array, u: Array) -> Array:
    """The logarithm of likelihood times prior at each row of pi, up to a constant."""
    return special.xlogy(counts, pi).sum(axis=1) + stats.dirichlet.logpdf(pi.T, u)


@check.marks()
def dirichlet_map(f: Function) -> None:
    cases: list[tuple[list[int], list[float] | float]] = [
        ([3, 1], [2, 6]),
        ([5, 0, 2], [0.5, 3, 2.5]),
        ([4, 0, 1], [4, 1, 3]),
        ([5, 1], 3),
        ([0, 0], [2, 4]),
        ([1, 4], 0.5),
        ([0, 1], 1),
    ]
    for counts, u in cases:
        # The highest point of a grid that holds the answer.
        steps = np.indices([41] * len(counts)).reshape(len(counts), -1).T
        grid = steps[steps.sum(axis=1) == 40].clip(1e-9)
        grid /= grid.sum(axis=1, keepdims=True)
        c, full_u = np.array(counts), np.broadcast_to(u, len(counts))
        want = grid[log_posterior(grid, c, full_u).argmax()].round(6)
        slips = {"That is the posterior's mean, not its peak.": stats.dirichlet.mean(c + full_u)}
        try:
            found = f(c, np.array(u, dtype=float) if isinstance(u, list) else u)
        except ValueError as error:
            advice = " The boundary of the simplex counts too." if want.min() == 0 else ""
            raise AssertionError(
                f"It raised {error!r}, but this posterior has a single highest point.{advice}"
            ) from None
        assert_close(found, want, "the estimate", atol=1e-3, slips=slips)
    cases = [([3, 0], [0.5, 0.5]), ([0, 0], [1, 1]), ([2, 0, 4], [3, 0.9, 2])]
    for counts, u in cases:
        try:
            f(np.array(counts), np.array(u, dtype=float))
        except ValueError:
            continue
        raise AssertionError("This posterior has no single highest point, so a ValueError is due.")


@check.marks()
def equivalent_histogram(f: Function) -> None:
    for counts, u in [([7, 2, 0], [3, 1, 4.5]), ([4, 9], [0.5, 2]), ([0, 5], [0.25, 3])]:
        c, prior = np.array(counts), np.array(u)
        pi = np.random.default_rng(0).dirichlet(np.ones(len(c)), 6)
        found = f(c, prior)
        assert found.shape == c.shape, f"It must return {len(c)} numbers, one for each value."
        ratios = np.log(pi) @ found - log_posterior(pi, c, prior)
        assert np.ptp(ratios) < 1e-6, (
            f"The likelihood of the histogram {found} is not proportional to the posterior. "
            "Compare the exponents of the two."
        )


@check.marks(returns=float)
def prior_weight(f: Function) -> None:
    # Two values, and all the draws show the first: ML is (1, 0). The grid holds the peaks.
    t = np.linspace(0, 1, 20_001)[1:-1]
    for n, u in [(21, np.array([2.5, 3.5])), (40, np.array([3.0, 9]))]:
        grid = np.column_stack([1 - t, t])
        peak, map_ = (t[log_posterior(grid, np.array([k, 0]), u).argmax()] for k in (0, n))
        before, after = (stats.dirichlet.mean(u + np.array([k, 0]))[1] for k in (0, n))
        slips = {
            "That is the weight of the ML estimate.": 1 - map_ / peak,
            "That is the prior's weight in the posterior's mean, not in its peak.": after / before,
        }
        assert_close(f(n, u), map_ / peak, "the weight", atol=1e-3, slips=slips)
    assert_close(f(18, np.array([2, 3, 1.5, 3.5])), 0.25, "the weight, for four values")


@check.marks()
def dirichlet_predictive(f: Function) -> None:
    # Integrate over the triangle, as the image of a square.
    square, weights = unit_cube(2)
    a, b = square.T
    pi = np.column_stack([a, (1 - a) * b, (1 - a) * (1 - b)])
    for counts, u in [([4, 0, 1], [2, 3, 5]), ([7, 2, 1], [1, 1, 1])]:
        c, prior = np.array(counts), np.array(u, dtype=float)
        mass = weights * (1 - a) * np.exp(log_posterior(pi, c, prior))
        peak = np.average(pi, axis=0, weights=mass / pi.prod(axis=1))
        slips = {"That is the posterior's peak, not its mean.": peak}
        want = np.average(pi, axis=0, weights=mass)
        assert_close(f(c, prior), want, "the probabilities", slips=slips)
    assert_close(f(np.array([3, 0]), np.array([0.5, 0.5])), [0.875, 0.125], "the probabilities")


SAMPLES = np.array([[0.0, 1], [2, 2], [1, -1], [3, 3], [-0.5, 1.5]])
MU0, SIGMA0 = np.array([-1.0, 2]), np.array([[0.4, -0.1], [-0.1, 2]])
DIVISOR = "That has the divisor n - 1 in Sigma."


@functools.cache
def spreads() -> tuple[Array, Array, Array]:
    """By Bayes' rule on a grid: the mean of mu, its covariance, and that of x given mu."""
    grid, given_mu = np.mgrid[-4:5:0.15, -4:5:0.15].reshape(2, -1).T, np.cov(SAMPLES.T, ddof=0)
    log_likelihoods = stats.multivariate_normal(cov=given_mu).logpdf(SAMPLES[:, None] - grid)
    log_prior = stats.multivariate_normal(MU0, SIGMA0).logpdf(grid)
    mass = special.softmax(log_likelihoods.sum(axis=0) + log_prior)
    return mass @ grid, np.cov(grid.T, aweights=mass, bias=True), given_mu


def assert_gaussian(
    f: Function, covariance: Array, slips: dict[str, np.ndarray], box_variances: list[float]
) -> None:
    """Compare a rule's Gaussian with the right one: for a box, and in two systems of units."""
    # The corners of a box have uncorrelated coordinates, so each can be worked by hand.
    corners = np.array(list(itertools.product((1.0, 3), (-1, 3), (4, 6))))
    box = corners, np.zeros(3), np.diag([0.125, 1.5, 0.5])
    divisor = {DIVISOR: np.array([14 / 15, 21 / 29, 35 / 9])}
    assert_close(f(*box)[0], [1, 0.75, 4], "the mean", rtol=1e-3, slips=divisor)
    for unit, rtol, note in [
        (np.ones(2), 1e-3, "check the order of the matrices"),
        (np.array([1, 1e-3]), 1e-5, "is something added to Sigma?"),  # as unequal as the cheetah's
    ]:
        squares = np.outer(unit, unit)
        found = f(SAMPLES * unit, MU0 * unit, SIGMA0 * squares)
        assert_close(found[0], spreads()[0] * unit, f"the mean ({note})", rtol=rtol, atol=0)
        scaled = {slip: value * squares for slip, value in slips.items()}
        want = covariance * squares
        assert_close(found[1], want, "the covariance", rtol=rtol, atol=0, slips=scaled)
    assert_close(f(*box)[1], np.diag(box_variances), "the covariance", atol=1e-4)


@check.marks(returns=GAUSSIAN)
def posterior(f: Function) -> None:
    _, of_mu, _ = spreads()
    assert_gaussian(f, of_mu, {"That is its inverse.": np.linalg.inv(of_mu)}, [0.0625, 0.375, 0.1])


@check.marks(returns=GAUSSIAN)
def predictive(f: Function) -> None:
    _, of_mu, given_mu = spreads()
    slips = {
        "That is the uncertainty of mu alone.": of_mu,
        "That leaves out the uncertainty of mu.": given_mu,
        DIVISOR: np.array([[2.2224335, 1.0956632], [1.0956632, 2.4664856]]),
    }
    known = np.array([[1.8124335, 0.8906632], [0.8906632, 2.0264856]])
    assert_gaussian(f, known, slips, [1.0625, 4.375, 1.1])


@check.marks(returns=GAUSSIAN)
def map_gaussian(f: Function) -> None:
    _, of_mu, given_mu = spreads()
    slips = {"That is the covariance of mu, not of x given mu.": of_mu, DIVISOR: np.cov(SAMPLES.T)}
    assert_gaussian(f, given_mu, slips, [1, 4, 1])


@check.marks(returns=GAUSSIAN)
def ml_gaussian(f: Function) -> None:
    for samples in (SAMPLES, np.random.default_rng(0).normal(size=(7, 3)).round(1) * [1, 1, 1e-3]):
        mean, covariance = f(samples)
        want = stats.multivariate_normal.fit(samples)
        assert_close(mean, want[0], "the mean")
        slips = {"That divides by n - 1.": np.cov(samples.T)}
        assert_close(covariance, want[1], "the covariance", atol=1e-14, slips=slips)


def assert_fits_in_memory(f: Function, *arguments: object) -> None:
    """Call f on 1,500 rows. An entry for each pair of them takes 18 MB, and far less will do."""
    X = np.tile(SAMPLES, (300, 1))
    tracemalloc.start()
    try:
        f(X, *arguments)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(X) ** 2, (
        "It builds a matrix with an entry for each pair of rows of X, which for the image would "
        "take over 30 GB. Compute only that matrix's diagonal."
    )


@check.marks()
def log_density(f: Function) -> None:
    rng = np.random.default_rng(0)
    root = rng.normal(size=(64, 90))
    for what, X, gaussian in [
        ("the log densities", SAMPLES, (MU0, np.array([[2, 1.3], [1.3, 1]]))),
        ("the log densities far from the mean", 90 * SAMPLES, (MU0, SIGMA0)),
        (
            "the log densities when the determinant underflows",
            rng.normal(0, 1e-3, (3, 64)),
            (np.zeros(64), 1e-8 * root @ root.T),
        ),
    ]:
        want = stats.multivariate_normal(*gaussian).logpdf(X)
        slips = {"The factor with 2 pi is missing.": want + X.shape[1] / 2 * np.log(2 * np.pi)}
        assert_close(f(X, gaussian), want, what, slips=slips)
    assert_fits_in_memory(f, (MU0, SIGMA0))


@check.marks()
def classify(f: Function) -> None:
    def line(*positions: float) -> Array:
        return np.column_stack([positions, np.zeros(len(positions))])

    left, right = (np.zeros(2), np.eye(2)), (np.array([2.0, 0]), np.eye(2))
    wide, skewed = (np.zeros(2), np.diag([4.0, 1])), np.array([[2, 1.3], [1.3, 1]])
    rising, falling = (np.zeros(2), skewed), (np.zeros(2), skewed * [[1, -1], [-1, 1]])
    diagonals = np.array([[1.0, 2], [-1, 2], [-3, -1], [0.5, -0.2], [0.1, 0.3]])
    for what, X, one, other, p, want in [
        # Equal covariances: the boundary is at 1, and odds of 1 to 4 move it to 0.307.
        ("with equal class probabilities", line(-1, 0.9, 1.1), left, right, 0.5, [1, 1, 0]),
        ("with unequal class probabilities", line(0.29, 0.32, 1), left, right, 0.2, [1, 0, 0]),
        # Equal means: the wider class wins beyond 1.36.
        ("with unequal variances", line(-2, 1.3, 1.4), wide, left, 0.5, [1, 0, 1]),
        ("where the densities underflow", line(-90, 0, 90), left, right, 0.5, [1, 1, 0]),
        ("with correlated features", diagonals, rising, falling, 0.5, [1, 0, 1, 0, 1]),
    ]:
        slips = {"True must stand for the cheetah, the foreground.": 1 - np.array(want)}
        assert_close(f(X, one, other, p), want, f"the decisions {what}", slips=slips)
    assert_fits_in_memory(f, left, right, 0.5)


@check.marks(returns=float)
def probability_of_error(f: Function) -> None:
    mask = np.array([1, 1, 0, 0, 0, 0, 0], dtype=bool)
    for said, p, want in [
        ([1, 0, 1, 0, 0, 0, 0], 0.2, 0.26),
        ([0, 0, 0, 0, 0, 0, 0], 0.2, 0.2),
        ([1, 1, 1, 1, 1, 0, 0], 0.3, 0.42),
        ([1, 0, 1, 0, 0, 0, 0], 1.0, 0.5),
        ([1, 0, 1, 0, 0, 0, 0], 0.0, 0.2),
    ]:
        decisions = np.array(said, dtype=bool)
        slip = "That is the share of wrong pixels, which ignores p_cheetah."
        slips = {slip: np.mean(decisions != mask), "That is the chance of being right.": 1 - want}
        assert_close(f(decisions, mask, p), want, "the error", slips=slips)


@check.marks()
def block_features(f: Function) -> None:
    flat = np.full((8, 9), 0.5)
    what = "the features of a flat image (is the DCT orthonormal, and the padding symmetric?)"
    assert_close(f(flat), np.tile(4 * np.eye(64)[0], (72, 1)), what, atol=1e-5)

    image = np.random.default_rng(0).random((9, 11)).round(2)
    for arguments, scan in [((), zigzag()), ((zigzag()[::-1],), zigzag()[::-1])]:
        found = f(image, *arguments)
        assert found.shape == (99, 64), f"Expected the shape (99, 64), got {found.shape}."
        for (i, j), rows, columns, advice in [
            ((4, 5), range(1, 9), range(2, 10), "the scan, and the pixel's place in its block"),
            ((0, 10), [2, 1, 0, 0, 1, 2, 3, 4], [7, 8, 9, 10, 10, 9, 8, 7], "the padding"),
        ]:
            restored = idctn(found[11 * i + j][scan], norm="ortho")
            what = f"the block restored from the features of pixel [{i}, {j}] (check {advice})"
            assert_close(restored, image[np.ix_(rows, columns)], what, atol=1e-5)


def small_scene() -> Cheetah:
    """A noisy ramp of gray, with three training sets, two priors and a scan of its own."""
    rng = np.random.default_rng(5)
    ramp = np.linspace(0.1, 0.4, 29) + np.zeros((20, 1))
    image = (ramp + rng.normal(0, 0.05, ramp.shape)).clip(0, 1)
    dc, spread = np.eye(64)[0], np.r_[0.3, np.linspace(0.07, 0.04, 63)]
    training = tuple(
        TrainingSet(rng.normal(1.6 * dc, spread, (n, 64)), rng.normal(2.4 * dc, spread, (m, 64)))
        for n, m in [(100, 130), (150, 110), (120, 200)]
    )
    priors = Prior(dc, 3 * dc, np.ones(64)), Prior(2 * dc, 2.2 * dc, 0.1 + 3 * dc)
    mask = ramp + rng.normal(0, 0.03, ramp.shape) < 0.22
    return Cheetah(image, mask, zigzag().T, training, priors, np.array([1e-4, 0.1]))


# The errors on the small scene, by SciPy's densities: a row for each strategy and training set,
# with the predictive rule at both alphas, MAP at both, and ML.
SMALL_SCENE_ERRORS = (
    (0.26732, 0.33204, 0.26915, 0.33387, 0.3357),
    (0.31124, 0.37512, 0.31371, 0.37759, 0.37883),
    (0.21144, 0.28443, 0.2146, 0.286, 0.286),
    (0.36571, 0.33204, 0.36754, 0.3357, 0.3357),
    (0.40837, 0.37635, 0.40837, 0.38006, 0.37883),
    (0.34134, 0.28443, 0.34134, 0.286, 0.286),
)


@check.marks(returns=object, seconds=20)
def looped_error_table(f: Function) -> None:
    scene, keys = small_scene(), ["strategy", "dataset", "rule", "alpha"]
    table = f(scene)
    assert isinstance(table, pd.DataFrame) and {*keys, "error"} <= set(table.columns), (
        f"It must return a DataFrame with the columns {', '.join(keys)} and error."
    )
    assert len(table) == 36, (
        f"2 priors, 3 training sets, 3 rules and 2 alphas make 36 rows, but it has {len(table)}."
    )
    assert 0 not in {*table["strategy"], *table["dataset"]}, (
        "The strategies and the training sets are numbered from 1."
    )
    errors = table.set_index(keys)["error"].to_dict()
    labels = itertools.product((1, 2), (1, 2, 3), ("predictive", "map", "ml"), scene.alphas)
    rows = {key: "strategy {}, dataset {}, rule {!r} and alpha {:g}".format(*key) for key in labels}
    for key, row in rows.items():
        assert key in errors, f"There is no row for {row}."
        if errors[key] < 0:
            raise AssertionError(
                f"The error for {row} is negative. Does classify return booleans? "
                "On the integers 0 and 1, ~ gives -1 and -2."
            )
    known = np.array(SMALL_SCENE_ERRORS)[:, [0, 1, 2, 3, 4, 4]].ravel()
    for (key, row), want in zip(rows.items(), known, strict=True):
        what = f"the error for {row} (the record has its own image, scan and class sizes)"
        assert_close(errors[key], want, what, atol=1e-4)


@check.marks(returns=float)
def break_even(f: Function) -> None:
    mu = np.linspace(-4, 5, 9001)
    for variance, alpha, w in [(0.6, 0.01, 2.5), (3.0, 0.5, 0.8)]:
        n = f(variance, alpha, w)
        assert 0 < n < np.inf, f"It must return a positive number of samples, not {n:g}."
        # Bayes' rule on a grid, for the prior mean 0 and the sample mean 1.
        log_mass = n * stats.norm.logpdf(1, mu, np.sqrt(variance))
        moved = mu @ special.softmax(log_mass + stats.norm.logpdf(mu, 0, np.sqrt(alpha * w)))
        assert abs(moved - 0.5) < 1e-4, (
            f"With {n:g} samples the posterior mean has gone {moved:.1%} of the way, not 50%."
        )
