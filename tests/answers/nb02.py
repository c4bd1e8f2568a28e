"""Answers to the exercises of "Losses and priors"."""

import cvxpy as cp
import numpy as np
from sklearn.svm import LinearSVR

from tests.answers import right, wrong

BOTH_SLACKS = np.array([[-1, 0], [0, -1], [-1, 0], [0, -1]])


@wrong("eps_loss_program", "the optimal value")
def slacks_may_be_negative(xi, eps):
    return np.ones(2), -np.eye(2), np.array([eps - xi, eps + xi])


@wrong("eps_loss_program", "the optimal value")
def eps_with_the_wrong_sign(xi, eps):
    return np.ones(2), BOTH_SLACKS, np.array([-eps - xi, xi - eps, 0, 0])


@wrong("eps_loss_program", "unbounded")
def inequalities_reversed(xi, eps):
    return np.ones(2), -BOTH_SLACKS, np.array([xi - eps, -xi - eps, 0, 0])


@wrong("eps_loss_program", "affine")
def absolute_value_in_a_constraint(xi, eps):
    return np.ones(1), -np.ones((2, 1)), np.array([eps - abs(xi), 0])


@right("eps_loss_program")
def one_slack(xi, eps):
    return [1], [[-1], [-1], [-1]], [eps - xi, eps + xi, 0]


def minimize(objective, d):
    w = cp.Variable(d)
    cp.Problem(cp.Minimize(objective(w))).solve()
    return w.value


def tube_losses(X, y, eps, w):
    return cp.pos(cp.abs(y - X @ w) - eps)


@wrong("fit_eps_insensitive", "a mean")
def losses_summed(X, y, eps, lam):
    return minimize(
        lambda w: cp.sum(tube_losses(X, y, eps, w)) + lam / 2 * cp.sum_squares(w), X.shape[1]
    )


@wrong("fit_eps_insensitive", "halved")
def penalty_not_halved(X, y, eps, lam):
    return minimize(
        lambda w: cp.mean(tube_losses(X, y, eps, w)) + lam * cp.sum_squares(w), X.shape[1]
    )


@wrong("fit_eps_insensitive", "negative targets")
def one_side_of_the_tube(X, y, eps, lam):
    return minimize(
        lambda w: cp.mean(cp.pos(y - X @ w - eps)) + lam / 2 * cp.sum_squares(w), X.shape[1]
    )


@wrong("fit_eps_insensitive", "into the tube")
def no_sign_constraints(X, y, eps, lam):
    w, s, t = cp.Variable(X.shape[1]), cp.Variable(len(y)), cp.Variable(len(y))
    objective = cp.Minimize(cp.mean(s + t) + lam / 2 * cp.sum_squares(w))
    cp.Problem(objective, [y - X @ w <= eps + s, X @ w - y <= eps + t]).solve()
    return w.value


@wrong("fit_eps_insensitive", "into the tube")
def with_an_offset(X, y, eps, lam):
    return LinearSVR(epsilon=eps, C=1 / (len(y) * lam), random_state=0).fit(X, y).coef_


@right("fit_eps_insensitive")
def one_slack_and_the_default_solver(X, y, eps, lam):
    w, t = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    objective = cp.Minimize(cp.mean(t) + lam / 2 * cp.sum_squares(w))
    cp.Problem(objective, [y - X @ w <= eps + t, X @ w - y <= eps + t]).solve()
    return w.value


@wrong("prior_constant", "n = 2")
def reciprocal(n):
    return np.prod(2 / (1 + np.arange(1, n + 1) ** 2))


@wrong("prior_constant", "n = 2")
def sines_forgotten(n):
    return np.prod(np.sqrt((1 + np.arange(1, n + 1) ** 2) / 2))


@wrong("prior_constant", "n = 1")
def constant_with_squared_norm_pi(n):
    return np.prod((1 + np.arange(1, n + 1) ** 2) / 2) / np.sqrt(2)


@wrong("prior_constant", "overflow")
def product_of_machine_integers(n):
    return np.prod(1 + np.arange(1, n + 1) ** 2) / 2**n


@right("prior_constant")
def in_logarithms(n):
    return np.exp(np.log1p(np.arange(1, n + 1) ** 2).sum() - n * np.log(2))


def design(x, n, first=1, width=1):
    bumps = [np.exp(-((i - x) ** 2) / width) for i in range(first, first + n)]
    return np.column_stack([np.ones_like(x), x, *bumps])


def split(theta):
    return theta[0], theta[1], theta[2:]


@wrong("fit_least_squares", "an exact fit")
def centers_from_zero(x, y, n):
    return split(np.linalg.pinv(design(x, n, first=0)) @ y)


@wrong("fit_least_squares", "an exact fit")
def exponent_halved(x, y, n):
    return split(np.linalg.pinv(design(x, n, width=2)) @ y)


@wrong("fit_least_squares", "shortest")
def surplus_columns_dropped(x, y, n):
    theta = np.zeros(n + 2)
    theta[: len(x)] = np.linalg.lstsq(design(x, n)[:, : len(x)], y)[0]
    return split(theta)


@wrong("fit_least_squares", "shortest")
def intercept_by_centering(x, y, n):
    Phi = design(x, n)[:, 1:]
    rest = np.linalg.pinv(Phi - Phi.mean(axis=0)) @ (y - y.mean())
    return y.mean() - Phi.mean(axis=0) @ rest, rest[0], rest[1:]


@right("fit_least_squares")
def by_lstsq(x, y, n):
    a, b, *alpha = np.linalg.lstsq(design(x, n), y)[0]
    return a, b, alpha


def true_function(x):
    return 1 + 2 * x + 3 * np.exp(-((3 - x) ** 2)) + 2 * np.exp(-((5 - x) ** 2))


@wrong("draw_sample", "sigma is a variance")
def sigma_as_deviation(rng, m, sigma):
    x = rng.uniform(0, 10, m)
    return x, rng.normal(true_function(x), sigma)


@wrong("draw_sample", "uniform")
def integer_inputs(rng, m, sigma):
    x = rng.integers(0, 11, m)
    return x, rng.normal(true_function(x), np.sqrt(sigma))


@wrong("draw_sample", "of the noise")
def one_noise_term_for_all(rng, m, sigma):
    x = rng.uniform(0, 10, m)
    return x, true_function(x) + rng.normal(0, np.sqrt(sigma))


@wrong("draw_sample", "use rng")
def noise_from_another_generator(rng, m, sigma):
    x = rng.uniform(0, 10, m)
    return x, np.random.default_rng().normal(true_function(x), np.sqrt(sigma))


@right("draw_sample")
def sorted_with_the_noise_first(rng, m, sigma):
    noise = sigma**0.5 * rng.standard_normal(m)
    x = np.sort(10 * rng.random(m))
    return x, true_function(x) + noise


def ridge(x, y, n, diagonal):
    Phi = design(x, n)
    return split(np.linalg.pinv(Phi.T @ Phi + np.diag(diagonal)) @ Phi.T @ y)


@wrong("fit_bumps", "is a mean")
def ridge_without_m(x, y, n, lam=0.0):
    return ridge(x, y, n, np.full(n + 2, lam))


@wrong("fit_bumps", "all three are penalized")
def intercept_spared(x, y, n, lam=0.0):
    return ridge(x, y, n, np.r_[0, np.full(n + 1, len(x) * lam)])


@wrong("fit_bumps", "factor 1/2")
def ridge_doubled(x, y, n, lam=0.0):
    return ridge(x, y, n, np.full(n + 2, 2 * len(x) * lam))


@wrong("fit_bumps", "lowers your risk")
def lam_squared(x, y, n, lam=0.0):
    return ridge(x, y, n, np.full(n + 2, len(x) * lam**2))


@right("fit_bumps")
def augmented_least_squares(x, y, n, lam=0.0):
    stacked = np.vstack([design(x, n), np.sqrt(len(x) * lam) * np.eye(n + 2)])
    return split(np.linalg.lstsq(stacked, np.r_[y, np.zeros(n + 2)])[0])
