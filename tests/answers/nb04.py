"""Answers to the exercises of "Boosting and PCA"."""

import itertools
from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.decomposition import PCA, KernelPCA

from problem_sets.definitions import load_definitions
from tests.answers import right, wrong


@cache
def stump_class():
    return load_definitions("04").Stump


def new_stump(*fields):
    return stump_class()(*fields)


# Kernel PCA


@right("center_kernel")
def by_the_centering_matrix(K):
    J = np.eye(len(K)) - 1 / len(K)
    return J @ K @ J


@wrong("center_kernel", "the centered matrix")
def columns_only(K):
    return K - K.mean(axis=0)


@wrong("center_kernel", "the centered matrix")
def grand_mean_subtracted(K):
    return K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) - K.mean()


@wrong("center_kernel", "the centered matrix")
def row_means_broadcast_as_column_means(K):
    return K - K.mean(axis=0) - K.mean(axis=1) + K.mean()


def components(K, k, power=-0.5):
    U, nu, _ = np.linalg.svd(K)
    scale = [value**power if value > 1e-9 * nu[0] else 0.0 for value in nu[:k]]
    return -(U[:, :k] * scale).T, nu[:k] / len(K)


@right("kernel_components")
def by_svd_with_other_signs(K, k):
    return components(by_the_centering_matrix(K), k)


@wrong("kernel_components", "lengths of the components")
def unit_eigenvectors(K, k):
    return components(by_the_centering_matrix(K), k, power=0)


@wrong("kernel_components", "lengths of the components")
def divided_by_the_eigenvalue(K, k):
    return components(by_the_centering_matrix(K), k, power=-1)


@wrong("kernel_components", "the variances")
def kernel_not_centered(K, k):
    return components(K, k)


@wrong("kernel_components", "rows of zero variance")
def no_tolerance(K, k):
    U, nu, _ = np.linalg.svd(by_the_centering_matrix(K))
    return (U[:, :k] / np.sqrt(nu[:k])).T, nu[:k] / len(K)


@right("kernel_pca")
def by_scikit_learn(K, K_new, k):
    return -KernelPCA(k, kernel="precomputed").fit(K).transform(K_new)


@right("kernel_pca")
def column_means_only(K, K_new, k):
    return (K_new - K.mean(axis=0)) @ by_svd_with_other_signs(K, k)[0].T


@wrong("kernel_pca", "center each new point")
def new_point_not_centered(K, K_new, k):
    return K_new @ by_svd_with_other_signs(K, k)[0].T


@wrong("kernel_pca", "by the mean of the sample")
def new_points_centered_by_their_own_mean(K, K_new, k):
    return (K_new - K_new.mean(axis=0)) @ by_svd_with_other_signs(K, k)[0].T


@wrong("kernel_pca", "the scores: expected")
def eigenvectors_not_scaled(K, K_new, k):
    return (K_new - K.mean(axis=0)) @ unit_eigenvectors(K, k)[0].T


# Least squares


@right("min_norm_solution")
def by_lstsq(X, y):
    return np.linalg.lstsq(X, y)[0]


def truncated(X, y, keep):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    kept = keep(sigma)
    return Vt[kept].T @ (U[:, kept].T @ y / sigma[kept])


@wrong("min_norm_solution", "the shortest solution")
def every_nonzero_singular_value(X, y):
    return truncated(X, y, lambda sigma: sigma > 0)


@wrong("min_norm_solution", "the shortest solution")
def absolute_tolerance(X, y):
    return truncated(X, y, lambda sigma: sigma > 1e-10)


@wrong("min_norm_solution", r"expected \[1., 2.\], got \[5., 0.\]")
def drops_the_dependent_columns(X, y):
    rank, w = np.linalg.matrix_rank(X), np.zeros(X.shape[1])
    w[:rank] = np.linalg.lstsq(X[:, :rank], y)[0]
    return w


# Boosting


def search(X, y, D, signs=(-1, 1), constants=True):
    """The last best stump, with thresholds at the data's own values."""
    stumps = [
        new_stump(j, theta, sign)
        for j in range(X.shape[1])
        for theta, sign in itertools.product(np.unique(X[:, j])[: None if constants else -1], signs)
    ]
    return min(reversed(stumps), key=lambda stump: D @ (stump.predict(X) != y))


@right("best_stump")
def last_of_the_best(X, y, D):
    return search(X, y, D)


@wrong("best_stump", "weighted error of your stump")
def one_sign_only(X, y, D):
    return search(X, y, D, signs=[1])


@wrong("best_stump", "weighted error of your stump")
def weights_ignored(X, y, D):
    return search(X, y, np.ones(len(y)))


@wrong("best_stump", "weighted error of your stump")
def no_constants(X, y, D):
    return search(X, y, D, constants=False)


@wrong("best_stump", "weighted error of your stump")
def splits_between_equal_values(X, y, D):
    found = []
    for j, x in enumerate(X.T):
        order = np.argsort(x, kind="stable")
        plus = D[y > 0].sum() - np.cumsum((D * y)[order])
        found += [(e, j, theta, 1) for e, theta in zip(plus, x[order], strict=True)]
        found += [(1 - e, j, theta, -1) for e, theta in zip(plus, x[order], strict=True)]
    return new_stump(*min(found)[1:])


@wrong("best_stump", "weighted error of your stump")
def threshold_meant_as_strict(X, y, D):
    stump = search(X, y, D)
    x = X[:, stump.feature]
    return replace(stump, threshold=x[x > stump.threshold].min(initial=np.inf))


@wrong("best_stump", "return a Stump")
def returns_a_tuple(X, y, D):
    stump = search(X, y, D)
    return stump.feature, stump.threshold, stump.sign


def boost(X, y, rounds, *, find=search, half=0.5, normalize=True, perfect=10.0, stop=True):
    D, stumps = np.full(len(y), 1 / len(y)), []
    for _ in range(rounds):
        stump = find(X, y, D)
        missed = stump.predict(X) != y
        error = D[missed].sum()
        if error == 0:
            return [replace(stump, alpha=perfect)]
        if stop and error > 0.5 - 1e-12:
            break
        alpha = half * np.log(1 / error - 1)
        stumps.append(replace(stump, alpha=alpha, error=error))
        D = D * np.exp(np.where(missed, alpha, -alpha))
        D = D / D.sum() if normalize else D
    return stumps


@right("adaboost")
def with_plain_weights(X, y, rounds):
    return boost(X, y, rounds)


@right("adaboost")
def with_a_tiny_error_for_a_perfect_stump(X, y, rounds):
    return boost(X, y, rounds, perfect=np.log(1e16) / 2)


@wrong("adaboost", "list of 6 `Stump` objects")
def returns_pairs(X, y, rounds):
    return [(stump, stump.alpha) for stump in boost(X, y, rounds)]


@wrong("adaboost", "`alpha` is off")
def logarithm_to_base_two(X, y, rounds):
    return boost(X, y, rounds, half=0.5 / np.log(2))


@wrong("adaboost", "`alpha` is off")
def vote_of_the_wrong_sign(X, y, rounds):
    return boost(X, y, rounds, half=-0.5)


@wrong("adaboost", "is not the best")
def stumps_of_one_sign(X, y, rounds):
    return boost(X, y, rounds, find=one_sign_only, stop=False)


@wrong("adaboost", "`alpha` is off")
def vote_without_the_half(X, y, rounds):
    return boost(X, y, rounds, half=1)


@wrong("adaboost", "the `error` of stump 2")
def weights_not_normalized(X, y, rounds):
    return boost(X, y, rounds, normalize=False)


@wrong("adaboost", "finite positive vote")
def infinite_vote(X, y, rounds):
    return boost(X, y, rounds, perfect=np.inf)


@wrong("adaboost", "must end")
def goes_on_at_chance(X, y, rounds):
    return boost(X, y, rounds, stop=False)


# PCA


def signed(vectors):
    return np.array([v if v.max() >= -v.min() else -v for v in vectors])


@right("pca")
def by_svd(X, k):
    _, sigma, Vt = np.linalg.svd(X - X.mean(axis=0))
    return signed(Vt[:k]), sigma[:k] ** 2 / len(X)


@right("pca")
def by_the_unsymmetric_solver(X, k):
    values, V = np.linalg.eig(np.cov(X.T, bias=True))
    top = np.argsort(-values.real)[:k]
    return signed(V.T[top].real), values[top].real


@wrong("pca", "the variances")
def singular_values_not_squared(X, k):
    return by_svd(X, k)[0], np.linalg.svd(X - X.mean(axis=0))[1][:k]


@wrong("pca", "is X centered")
def not_centered(X, k):
    _, sigma, Vt = np.linalg.svd(X)
    return signed(Vt[:k]), sigma[:k] ** 2 / len(X)


@wrong("pca", "order decreasing")
def smallest_first(X, k):
    values, V = np.linalg.eigh(np.cov(X.T, bias=True))
    return signed(V.T[:k]), values[:k]


@wrong("pca", "divisor m")
def divisor_m_minus_one(X, k):
    library = PCA(k).fit(X)
    return signed(library.components_), library.explained_variance_


@wrong("pca", r"shape \(k, d\)")
def axes_as_columns(X, k):
    vectors, values = by_svd(X, k)
    return vectors.T, values


@wrong("pca", "must be positive")
def signs_not_fixed(X, k):
    vectors, values = by_svd(X, k)
    return -vectors, values


@right("reconstruct")
def axis_by_axis(X, mean, vectors):
    return [mean + sum(u * (u @ (x - mean)) for u in vectors) for x in X]


@wrong("reconstruct", "the reconstructions")
def mean_not_added_back(X, mean, vectors):
    return (X - mean) @ vectors.T @ vectors


@wrong("reconstruct", "the reconstructions")
def mean_not_subtracted(X, mean, vectors):
    return mean + X @ vectors.T @ vectors


@wrong("reconstruct", "the reconstructions")
def centered_by_their_own_mean(X, mean, vectors):
    return mean + (X - X.mean(axis=0)) @ vectors.T @ vectors
