"""Answers to the exercises of the notebook on Bayesian estimation."""

from dataclasses import replace

import cvxpy as cp
import numpy as np
from scipy import fft, linalg, special, stats

from benchmarks.bench_cheetah import scipy_table
from problem_sets.datasets.cheetah_stand_in import zigzag
from tests.answers import right, wrong


@wrong("fit_polynomial", "constant first")
def highest_power_first(x, z, K):
    return np.polyfit(x, z, K)


@wrong("fit_polynomial", "shape")
def one_power_short(x, z, K):
    return np.linalg.pinv(np.vander(x, K, increasing=True)) @ z


@right("fit_polynomial")
def by_pseudoinverse(x, z, K):
    return np.linalg.pinv(x[:, None] ** np.arange(K + 1)) @ z


@wrong("weighted_least_squares", "the constant")
def weights_squared(Phi, z, W):
    return np.linalg.lstsq(W @ Phi, W @ z)[0]


@wrong("weighted_least_squares", "not diagonal")
def diagonal_only(Phi, z, W):
    root = np.sqrt(np.diag(W))
    return np.linalg.lstsq(root[:, None] * Phi, root * z)[0]


@wrong("weighted_least_squares", "not diagonal")
def cholesky_not_transposed(Phi, z, W):
    L = np.linalg.cholesky(W)
    return np.linalg.lstsq(L @ Phi, L @ z)[0]


@wrong("weighted_least_squares", "no minimum")
def any_stationary_point(Phi, z, W):
    return np.linalg.pinv(Phi.T @ W @ Phi) @ Phi.T @ W @ z


@wrong("weighted_least_squares", "least norm exists")
def assumes_independent_columns(Phi, z, W):
    return np.linalg.solve(Phi.T @ W @ Phi, Phi.T @ W @ z)


@wrong("weighted_least_squares", r"2 t² - \(1 - t\)² exists")
def refuses_every_indefinite_matrix(Phi, z, W):
    R = np.linalg.cholesky(W).T
    return np.linalg.lstsq(R @ Phi, R @ z)[0]


@right("weighted_least_squares")
def normal_equations(Phi, z, W):
    A, b = Phi.T @ W @ Phi, Phi.T @ W @ z
    theta = np.linalg.pinv(A) @ b
    if np.linalg.eigvalsh(A)[0] < -1e-10 or not np.allclose(A @ theta, b):
        raise ValueError("unbounded")
    return theta


@wrong("least_absolute_deviations", "best constant")
def squares_instead(Phi, z):
    return np.linalg.lstsq(Phi, z)[0]


@wrong("least_absolute_deviations", "best constant")
def coefficients_kept_nonnegative(Phi, z):
    theta = cp.Variable(Phi.shape[1], nonneg=True)  # As linprog's default bounds do.
    cp.Problem(cp.Minimize(cp.norm1(z - Phi @ theta))).solve(solver=cp.CLARABEL)
    return theta.value


@right("least_absolute_deviations")
def reweighted_least_squares(Phi, z):
    root = np.ones(len(z))
    for _ in range(500):
        theta = np.linalg.lstsq(root[:, None] * Phi, root * z)[0]
        root = np.maximum(np.abs(z - Phi @ theta), 1e-9) ** -0.5
    return theta


@wrong("bernoulli_predictive", "the probability")
def plugs_in_ml(samples, x):
    return stats.bernoulli.pmf(x, samples.mean(axis=0)).prod()


@wrong("bernoulli_predictive", "the probability")
def forgets_the_zeros(samples, x):
    return np.prod(((samples.sum(axis=0) + 1) / (len(samples) + 2)) ** x)


@right("bernoulli_predictive")
def ratio_of_evidences(samples, x):
    ones, zeros = samples.sum(axis=0), (1 - samples).sum(axis=0)
    return np.prod(special.beta(ones + x + 1, zeros + 2 - x) / special.beta(ones + 1, zeros + 1))


@wrong("dirichlet_map", "the estimate")
def posterior_mean_instead(counts, u):
    return (counts + u) / (counts + u).sum()


@wrong("dirichlet_map", "the estimate")
def subtracts_one_only_once(counts, u):
    return (counts + u - 1) / (counts.sum() + u.sum() - 1)


@wrong("dirichlet_map", "no single highest point")
def negative_probabilities(counts, u):
    return (counts + u - 1) / (counts + u - 1).sum()


@wrong("dirichlet_map", "no single highest point")
def divides_zero_by_zero(counts, u):
    if (counts + u < 1).any():
        raise ValueError("unbounded")
    return (counts + u - 1) / (counts + u - 1).sum()


@right("dirichlet_map")
def by_loop(counts, u):
    powers = [c + v - 1 for c, v in zip(counts, np.broadcast_to(u, len(counts)), strict=True)]
    if min(powers) < 0 or sum(powers) == 0:
        raise ValueError("no mode")
    return [power / sum(powers) for power in powers]


def features_by_loop(image, pad=(3, 4), mode="symmetric", norm="ortho", order=None):
    padded = np.pad(image, pad, mode=mode)
    order = np.argsort(zigzag(), axis=None) if order is None else order
    return np.array(
        [
            fft.dctn(padded[i : i + 8, j : j + 8], norm=norm).ravel()[order]
            for i, j in np.ndindex(image.shape)
        ]
    )


@wrong("block_features", "orthonormal")
def unnormalized_dct(image):
    return features_by_loop(image, norm=None)


@wrong("block_features", "padding")
def zero_padding(image):
    return features_by_loop(image, mode="constant")


@wrong("block_features", "padding")
def edge_not_repeated(image):
    return features_by_loop(image, mode="reflect")


@wrong("block_features", "position")
def pixel_at_top_left(image):
    return features_by_loop(image, pad=(0, 7))


@wrong("block_features", "zig-zag")
def ranks_used_as_positions(image):
    return features_by_loop(image, order=zigzag().ravel())


@right("block_features")
def block_by_block(image):
    return features_by_loop(image)


def by_precisions(samples, mu0, sigma0, ddof=0, n=None):
    sigma = np.atleast_2d(np.cov(samples.T, ddof=ddof))
    precision = (n or len(samples)) * linalg.inv(sigma)
    sigma_n = linalg.inv(linalg.inv(sigma0) + precision)
    mu_n = sigma_n @ (linalg.solve(sigma0, mu0) + precision @ samples.mean(axis=0))
    return mu_n, sigma_n, sigma


@wrong("posterior", "posterior mean")
def divisor_n_minus_one(samples, mu0, sigma0):
    return by_precisions(samples, mu0, sigma0, ddof=1)[:2]


@wrong("posterior", "posterior mean")
def sigma_not_divided_by_n(samples, mu0, sigma0):
    return by_precisions(samples, mu0, sigma0, n=1)[:2]


@wrong("posterior", "posterior mean")
def gain_in_the_wrong_order(samples, mu0, sigma0):
    S = np.atleast_2d(np.cov(samples.T, bias=True)) / len(samples)
    gain = linalg.solve(sigma0 + S, sigma0)
    return mu0 + gain @ (samples.mean(axis=0) - mu0), gain @ S


@right("posterior")
def precisions_add(samples, mu0, sigma0):
    return by_precisions(samples, mu0, sigma0)[:2]


@wrong("predictive", "covariance is not")
@right("map_gaussian")
def without_sigma_n(samples, mu0, sigma0):
    mu_n, _, sigma = by_precisions(samples, mu0, sigma0)
    return mu_n, sigma


@wrong("predictive", "covariance is not")
@wrong("map_gaussian", "covariance of x")
def the_posterior_itself(samples, mu0, sigma0):
    return by_precisions(samples, mu0, sigma0)[:2]


@right("predictive")
@wrong("map_gaussian", "covariance of x")
def with_sigma_n(samples, mu0, sigma0):
    mu_n, sigma_n, sigma = by_precisions(samples, mu0, sigma0)
    return mu_n, sigma + sigma_n


@wrong("map_gaussian", "highest point")
def peak_of_the_prior(samples, mu0, sigma0):
    return mu0, by_precisions(samples, mu0, sigma0)[2]


def score(X, gaussian, determinant=True):
    mean, covariance = gaussian
    distance = np.einsum("ij,jk,ik->i", X - mean, linalg.inv(covariance), X - mean)
    return distance + determinant * np.log(linalg.det(covariance))


@wrong("classify", "unequal class shares")
def no_class_probabilities(X, foreground, background, p_cheetah):
    return score(X, foreground) < score(X, background)


@wrong("classify", "unequal class shares")
def no_factor_two(X, foreground, background, p_cheetah):
    return score(X, foreground) - score(X, background) < special.logit(p_cheetah)


@wrong("classify", "unequal variances")
def no_determinant(X, foreground, background, p_cheetah):
    return score(X, foreground, False) - score(X, background, False) < 2 * special.logit(p_cheetah)


@wrong("classify", "underflow")
def compares_densities(X, foreground, background, p_cheetah):
    one, other = (stats.multivariate_normal(*g).pdf(X) for g in (foreground, background))
    return p_cheetah * one > (1 - p_cheetah) * other


@wrong("classify", "correlated")
def independent_features(X, foreground, background, p_cheetah):
    one, other = (score(X, (m, np.diag(np.diag(C)))) for m, C in (foreground, background))
    return one - other < 2 * special.logit(p_cheetah)


@right("classify")
def by_scores(X, foreground, background, p_cheetah):
    return score(X, foreground) - score(X, background) < 2 * special.logit(p_cheetah)


@wrong("probability_of_error", "always saying grass")
def share_of_pixels(decisions, mask, p_cheetah):
    return np.mean(decisions != mask)


@wrong("probability_of_error", "always saying grass")
def weights_swapped(decisions, mask, p_cheetah):
    return (1 - p_cheetah) * np.mean(~decisions[mask]) + p_cheetah * np.mean(decisions[~mask])


@right("probability_of_error")
def weighted_pixels(decisions, mask, p_cheetah):
    weights = np.where(mask, p_cheetah / mask.sum(), (1 - p_cheetah) / (~mask).sum())
    return weights[decisions != mask].sum()


@wrong("ml_gaussian", "the covariance")
def unbiased_covariance(samples):
    return samples.mean(axis=0), np.cov(samples.T)


@wrong("ml_gaussian", "the covariance")
def variances_only(samples):
    return samples.mean(axis=0), np.diag(samples.var(axis=0))


@right("ml_gaussian")
def by_library(samples):
    return stats.multivariate_normal.fit(samples)


@wrong("error_table", "rule predictive")
def predictive_is_map(cheetah):
    table = scipy_table(cheetah)
    table.loc[table.rule == "predictive", "error"] = table.error[table.rule == "map"].to_numpy()
    return table


@wrong("error_table", "strategy 2")
def first_prior_twice(cheetah):
    return scipy_table(replace(cheetah, priors=cheetah.priors[:1] * 2))


@wrong("error_table", "24 rows")
def ml_listed_once(cheetah):
    table = scipy_table(cheetah)
    return table[(table.rule != "ml") | (table.alpha == cheetah.alphas[0])]


@wrong("error_table", "strategy 1")
def numbered_from_zero(cheetah):
    table = scipy_table(cheetah)
    return table.assign(strategy=table.strategy - 1, dataset=table.dataset - 1)


@right("error_table")
def directly_in_another_order(cheetah):
    return scipy_table(cheetah).iloc[::-1]
