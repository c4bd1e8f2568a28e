"""The checks of set 03, coding and prediction."""

import functools
import math
from itertools import pairwise, product

import numpy as np
import pywt

from problem_sets.marking import Checks, Function, assert_close, digest

check = Checks()


# Problem 1: wavelets and complexity penalties


def _haar(values: np.ndarray) -> np.ndarray:
    """The coefficients of the function with these values on equal cells."""
    return np.concatenate(pywt.wavedec(values.astype(float), "haar")) / math.sqrt(len(values))


@functools.cache
def _flipping(s: int) -> np.ndarray:
    """The coefficients, up to scale 13, of a function that flips s times between 1 and -1."""
    x = (np.arange(2**14) + 0.5) / 2**14
    return _haar((-1) ** np.searchsorted((np.arange(s) + 1 / 3) / s, x))


@functools.cache
def _worst_of_all_signs(s: int, l: int) -> float:
    """The largest error over the functions with s jumps that are 1 or -1 on each half cell."""
    half_cells = 2 ** (l + 2)
    signs = 1 - 2 * (np.arange(2**half_cells)[:, None] >> np.arange(half_cells) & 1)
    signs = signs[np.count_nonzero(np.diff(signs), axis=1) <= s]
    left_out = pywt.dwt(signs.astype(float), "haar")[1]
    return float(np.max(np.sum(left_out**2, axis=1)) / half_cells)


def _assert_bits(word: str) -> None:
    assert not word.strip("01"), f"The code must hold only 0 and 1, but it is {word[:40]!r}."


def _assert_prefix_free(f: Function, coded: list[tuple[str, tuple]], advice: str) -> None:
    """`coded` pairs each word with the arguments of f that gave it."""
    # In sorted order, a word that begins another one begins its successor.
    for (word, arguments), (longer, rival) in pairwise(sorted(coded, key=lambda pair: pair[0])):
        if longer.startswith(word):
            f(*arguments)  # The message shows the inputs of the latest call.
            other = next(b for a, b in zip(arguments, rival, strict=True) if a is not b)
            relation = "equals" if word == longer else "is the beginning of"
            shown = str(np.asarray(other).tolist())
            shown = shown if len(shown) < 80 else f"[...{shown[-20:]}"
            raise AssertionError(f"The code of this input {relation} that of {shown}. {advice}")


@check.marks(returns=float)
def count_bound(f: Function) -> None:
    for l in (0, 3, 10):
        counts = {s: np.sum(np.abs(_flipping(s)[: 2 ** (l + 1)]) > 1e-12) for s in (1, 2, 5, 23)}
        for s, count in counts.items():
            bound = f(s, l)
            missed = "scale 0, and the constant function" if s == 1 else "every jump"
            assert bound >= count, (
                f"{bound:g} is no upper bound: one such function has {count} non-zero "
                f"coefficients. Did you count {missed}?"
            )
            assert bound <= s * counts[1], f"{bound:g} is an upper bound, but not yet a good one."


@check.marks(returns=float)
def worst_error(f: Function) -> None:
    for s, l, M in ((3, 2, 1), (1, 0, 1.0), (0, 1, 2.0), (3, 1, 5.0), (7, 2, 0.3)):
        got, worst = f(s, l, M), M**2 * _worst_of_all_signs(s, l)
        assert got >= worst * (1 - 1e-9), (
            f"{got:g} is too small: a search found a function with the squared error {worst:g}."
        )
        assert got <= worst * (1 + 1e-9), (
            f"{got:g} is an upper bound here, but no function attains it. "
            "How wide is a cell, and how far can f be from its mean there, on average?"
        )


@check.marks()
def quantize(f: Function) -> None:
    rng = np.random.default_rng(0)
    cases = [(np.array([0.7, -0.2, 0.0, -0.9]), 0.25), (rng.normal(size=16), 0.003)]
    for a, eps in [*cases, (np.array([7.9, -2.2]), 3.0)]:
        beta = f(a, eps)
        assert beta.shape == a.shape, f"Expected shape {a.shape}, got shape {beta.shape}."
        assert np.all(beta == np.floor(beta)), "Return the integers beta, not eps * beta."
        for m, move in product(range(len(a)), (-1, 1)):
            assert abs(a[m] - eps * beta[m]) <= abs(a[m] - eps * (beta[m] + move)) + 1e-12, (
                f"With {beta[m] + move:g} in place of {beta[m]:g} at index {m}, "
                "the function would be closer to f."
            )


@check.marks(returns=float)
def error_bound(f: Function) -> None:
    # s, l, M, eps, and the squared error of one function with these parameters
    cases = [(0, l, 2.0, eps, (eps / 2) ** 2) for l, eps in ((0, 0.1), (4, 3.0))]
    cases.append((5, 0, 1.0, 3.0, 1.0))
    cases.append((1, 0, 1.0, 1.0, 1.0))  # a jump from 1 to -1 at 3/4
    cases += [
        (s, l, M, 1e-9, M**2 * _worst_of_all_signs(s, l)) for s, l, M in ((3, 2, 5), (1, 0, 0.5))
    ]
    for s, l, eps in ((1, 12, 0.03), (5, 13, 0.01), (23, 13, 0.02)):
        a = _flipping(s)
        multiples = eps * np.arange(-1 / eps, 1 / eps + 1).round()
        costs = (np.min((multiples - value) ** 2) for value in a[np.abs(a) > 1e-12])
        cases.append((s, l, 1.0, eps, math.fsum(costs)))
    for s, l, M, eps, error in cases:
        bound = f(s, l, M, eps)
        assert bound >= error * (1 - 1e-9), (
            f"{bound:.4g} is no upper bound: one such function has the squared error {error:.4g}."
        )
    for l, allowed in ((29, 1e-5), (49, 1e-10)):
        bound = f(3, l, 1.0, 2 ** (-(l + 1) / 2))
        assert bound <= allowed, (
            f"The bound is still {bound:.3g}, so it does not fall fast enough. "
            "Which coefficients does quantization really change?"
        )


@check.marks(returns=str)
def encode_coefficients(f: Function) -> None:
    families = [
        (np.array(list(product(range(-B, B + 1), repeat=length))), B)
        for length, B in ((2, 2), (4, 1), (2, 5))
    ]
    singles = [value * np.eye(16, dtype=int) for value in (-3, -2, -1, 1, 2, 3)]
    families.append((np.vstack([np.zeros(16, dtype=int), *singles]), 3))
    # Longer, and with larger values, than the example in the statement
    families.append((np.outer(np.arange(-320, 321, 32), np.arange(8192) == 8191), 320))
    for vectors, B in families:
        coded = []
        for beta in vectors:
            _assert_bits(word := f(beta, B))
            coded.append((word, (beta, B)))
        advice = "Can a decoder tell every position and value, and where the word ends?"
        _assert_prefix_free(f, coded, advice)
    rng = np.random.default_rng(0)
    for r in (0, 1, 30):
        beta = np.zeros(4096, dtype=int)
        beta[rng.choice(4096, r, replace=False)] = rng.choice([-64, -37, 1, 64], r)
        _assert_bits(word := f(beta, 64))
        assert len(word) <= 40 * (r + 1), (
            f"The word has {len(word)} bits, but only {r} of the 4096 integers are not zero."
        )


@check.marks()
def penalized_estimate(f: Function) -> None:
    rng = np.random.default_rng(0)
    cases = [(np.array([1.3, 0.9]), 0.5, 3, 0.1), (np.array([9.0, -27.0]), 0.5, 3, 0.1)]
    cases += [(np.array([-1.0, 7.0]), 0.5, 3, 8.0)]  # Cut to B, a value no longer earns rho.
    cases += [(rng.normal(size=4), 0.6, 2, rng.uniform(0, 0.6)) for _ in range(40)]
    cases += [(np.array([1.0, 3, 2, 6, 5, 4, 0, 7]), 0.3, 5, 0.0)]
    cases += [(np.repeat([0.9, -0.4], [700, 1348]) + rng.normal(size=2048), 0.02, 46, 0.003)]
    for y, eps, B, rho in cases:
        q = f(y, eps, B, rho)
        assert q.shape == y.shape, f"Expected {len(y)} coefficients, got shape {q.shape}."
        allowed = eps * np.arange(-B, B + 1)
        assert np.isclose(q[:, None], allowed).any(axis=1).all(), (
            "The coefficients must be eps times integers from -B to B."
        )
        z = _haar(y)
        for other in allowed:  # Would this value be better in some place?
            saved = (z - q) ** 2 - (z - other) ** 2 + rho * (1.0 * ~np.isclose(q, 0) - (other != 0))
            m = saved.argmax()
            assert saved[m] <= 1e-9, (
                f"With {other:.4g} in place of {q[m]:.4g} at index {m}, "
                f"the objective would be lower by {saved[m]:.3g}."
            )


# Problem 2: exponential weights


@check.marks(returns=float)
def largest_gap(f: Function) -> None:
    base, unlogged = "The logarithms are natural ones.", "The two sides are logarithms of weights."
    for N, want, in_bits, ratio in (
        (3, "aa672d37", "f1da49cc", "a97491cd"),
        (10, "d4cecc31", "337e5261", "a8994a90"),
        (57, "d7458644", "99ef73ed", "75fb4919"),
    ):
        found = digest(gap := f(N), digits=2)
        advice = {in_bits: base, ratio: unlogged}.get(found, "Which game gives the most away?")
        assert found == want, f"{gap:.4g} is not the largest gap. {advice}"


@check.marks()
def exponential_weights(f: Function) -> None:
    losses = np.array([[1.0, 0], [1, 0], [0, 1]])
    slips = {
        "The update is reversed: a loss must lower a weight.": np.array([[4, 1], [8, 1], [16, 1]]),
        "Row t must use only the losses before round t.": np.array([[2, 1], [1, 1], [2, 1]]),
        "The prior is ignored.": np.array([[1, 1], [1, 2], [1, 4]]),
    }
    slips = {slip: weights / weights.sum(axis=1, keepdims=True) for slip, weights in slips.items()}
    slips["Each row must be normalized."] = np.array([[0.8, 0.2], [0.4, 0.2], [0.2, 0.2]])
    q = f(losses, np.array([0.8, 0.2]), math.log(2))
    assert_close(
        q, np.array([[0.8, 0.2], [2 / 3, 1 / 3], [0.5, 0.5]]), "the distributions", slips=slips
    )

    losses = np.array([[0.5, 0, 1], [0, 0, 0.5], [1, 1, 0], [1, 0, 1]])
    q = f(losses, np.array([0.5, 0, 0.5]), math.log(4))
    want = np.array([[0.5, 0, 0.5], [2 / 3, 0, 1 / 3], [0.8, 0, 0.2], [0.5, 0, 0.5]])
    assert_close(q, want, "the distributions when a prior weight is zero")

    q = f(np.repeat([[0.0, 1], [1, 0]], [1000, 1001], axis=0), np.array([0.8, 0.2]), 2.0)
    assert np.allclose(q[1000::1000], [[1.0, 0.0], [0.8, 0.2]], rtol=1e-6, atol=1e-9), (
        "After 2000 rounds both experts have lost 1000, so the forecaster must go from [1, 0] in "
        f"row 1000 back to its prior in row 2000. Yours has {q[1000::1000].round(4).tolist()}. "
        "Did a weight underflow or overflow?"
    )

    q = f(np.tile([0.0, 1], (1000, 1)), np.array([0.0, 1]), 1.0)
    assert np.allclose(q, [0, 1]), (
        "An expert with prior zero must keep weight zero, however well it does, but the last row "
        f"is {q[-1].round(4).tolist()}. Include the prior in the logarithms, exactly as it is."
    )


@check.marks(returns=(np.ndarray, np.ndarray))
def tight_round(f: Function) -> None:
    prior, losses = (np.ravel(part).astype(float) for part in f())
    assert len(prior) == len(losses), "The prior and the losses need one entry for each expert."
    assert np.all(prior >= 0) and abs(prior.sum() - 1) < 1e-9, (
        "The first vector, the prior, must be non-negative and sum to 1."
    )
    assert np.all((losses >= 0) & (losses <= 1)), "The losses must lie in [0, 1]."
    excess = math.log(prior @ np.exp(-0.1 * losses)) + 0.1 * prior @ losses
    assert excess > 0.1**2 / 8.1, (
        f"In this round, ln W_1 exceeds -eta times the mean loss by only {excess:z.6f}, and "
        f"eta^2 / 8.1 is {0.1**2 / 8.1:.6f}. The forecaster's loss must be less predictable."
    )


@check.marks(returns=float)
def learning_rate(f: Function) -> None:
    for T in (50, 3, 10_000):
        eta = f(T)
        assert eta > 0, "The learning rate must be positive."
        for surprise, fault in ((0, "too large"), (700, "too small")):  # ln(1 / pi)
            proved, claimed = surprise / eta + eta * T / 8, (1 + surprise) * T / math.sqrt(8 * T)
            assert proved <= 1.001 * claimed, (
                f"{eta:.4g} is {fault}. For an expert with ln(1/pi) = {surprise}, the two bounds "
                f"on ln W_T then allow a total regret of {proved:.5g}, but the claim {claimed:.5g}."
            )


# Problem 3: arithmetic coding

FLOATS = "Did you run out of precision, as floats do?"


@functools.cache
def _families() -> list[tuple[list[float], list[list[int]]]]:
    """Distributions, each with messages that are easy to confuse, from short to long."""
    short = [[*body, 1] for length in range(3) for body in product((2, 3, 4, 5), repeat=length)]
    short += [[x, 5, 5, 5, 5, 1] for x in (2, 3, 4)]  # just below the interval of [x + 1, 1]
    usual = [0.05, 0.4, 0.3, 0.15, 0.1]
    families = [(usual, short), ([0.02, 0.9, 0.01, 0.03, 0.04], short)]
    families.append(([1 / 8, 1 / 8, 1 / 8, 1 / 8, 1 / 2], short[:5]))
    mixed = np.random.default_rng(0).integers(2, 6, 60).tolist()
    # Symbol 3 has the middle piece, so a run of it keeps the interval astride 1/2.
    sixteenths = [2 / 16, 3 / 16, 6 / 16, 4 / 16, 1 / 16]
    rare = [1 / 512, 508 / 512, 1 / 512, 1 / 512, 1 / 512]
    for p, stem in (
        (usual, [5] * 8),
        (usual, mixed[:30]),
        (sixteenths, mixed),
        (sixteenths, [3] * 80),
        (sixteenths, [5] * 280),  # P is below the smallest float.
        (rare, [2] * 300 + [4] + [2] * 210),
    ):
        families.append((p, [stem + ending for ending in short[:3]]))
    return families


def _encode(f: Function, p: list[float], message: list[int], ideal: float) -> str:
    """The code of a message. If P is too small for a float, an error is put down to that."""
    try:
        return f(p, message)
    except (ArithmeticError, ValueError) as error:
        assert ideal < 1024, (
            f"It raises {error!r} on a message with P = 2^-{ideal:.0f}. Floats have neither the "
            "range nor the precision for that, and math.log2 turns a fraction into a float."
        )
        raise


@check.marks(returns=str)
def exact_encode(f: Function) -> None:
    for p, messages in _families():
        coded = []
        for message in messages:
            ideal = -math.fsum(math.log2(p[x - 1]) for x in message)
            _assert_bits(bits := _encode(f, p, message, ideal))
            assert len(bits) <= ideal + 3, (
                f"The code has {len(bits)} bits, but log2(1/P) is only {ideal:.2f}."
            )
            coded.append((bits, (p, message)))
        if len(messages[0]) > 10:
            _assert_prefix_free(f, coded, FLOATS)
        elif not any(bits.startswith("00") for bits, _ in coded):
            _assert_prefix_free(f, coded, "Did you drop leading zeros?")
        else:
            _assert_prefix_free(f, coded, "Does every continuation of a code stay in its interval?")


def assert_round_trips(encode: Function, decode: Function) -> None:
    """Assert that `decode` undoes `encode`, whatever bits follow a code."""
    for p, messages in _families():
        for message in messages if len(messages[0]) == 1 else messages[-1:]:
            bits = encode(list(p), list(message))
            assert isinstance(bits, str), "Your encoder must return a string: mend that first."
            for extra in ("", "1" * 70, "0" * 70):
                got = list(decode(p, bits + extra))
                if got == message:
                    continue
                if extra:
                    fault = "Bits that follow the code change the message"
                elif got == message[:-1]:
                    fault = "The terminator is missing from the result"
                else:
                    fault = "The message does not come back from your own encoder's code"
                advice = FLOATS if len(bits + extra) > 53 else ""
                raise AssertionError(
                    f"{fault}: expected a list of length {len(message)} that ends in "
                    f"{message[-8:]}, got one of length {len(got)} that ends in "
                    f"{np.asarray(got[-8:]).tolist()}. {advice}".strip()
                )


@check.marks(returns=list)
def exact_decode(f: Function, exact_encode: Function) -> None:
    assert_round_trips(exact_encode, f)


# Problem 4: sufficient statistics


@check.marks()
def sample_given_maximum(f: Function) -> None:
    rng = np.random.default_rng(0)
    for t, n in ((np.array([0.5, 3.0]), 4), (np.array([2.0, 0.1, 7.0]), 1)):
        x = f(t, n, rng)
        assert x.shape == (len(t), n), f"Expected shape {(len(t), n)}, got shape {x.shape}."
        assert_close(x.max(axis=1), t, "the maxima of the rows, which are given")
    first, again, other = (f(t, 4, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other), (
        "Draw all random numbers from rng: its seed must determine the result."
    )
    # If the maxima are those of real samples, the new samples have the law of real ones.
    for n, bins in ((2, 6), (3, 3)):
        t = 5 * rng.random((6000, n)).max(axis=1)
        x = f(t, n, rng)
        assert_close(x.max(axis=1), t, "the maxima of the rows, which are given")
        counts, _ = np.histogramdd(x, bins, [(0, 5)] * n)
        expected, cells = len(t) / counts.size, counts.size
        assert np.sum((counts - expected) ** 2) / expected < cells + 10 * math.sqrt(2 * cells), (
            "These t are maxima of samples that are uniform on (0, 5), so your samples should fill "
            "that cube evenly, and they do not. Is each coordinate equally likely to be the "
            "largest, and are the others uniform and independent, within a row and between rows?"
        )


@check.marks(returns=float)
def limit_estimate(f: Function) -> None:
    nodes, weights = np.polynomial.legendre.leggauss(8)
    for n, theta in ((4, 1.0), (1, 3.0), (9, 0.2)):
        u = (nodes + 1) / 2  # T / theta has the density n u^(n - 1).
        average = (weights / 2 * n * u ** (n - 1)) @ [f(float(theta * x), n) for x in u]
        returns_t = math.isclose(average, theta * n / (n + 1))
        advice = " Is every value of a new sample uniform below t?" if returns_t else ""
        assert math.isclose(average, theta, rel_tol=1e-6), (
            "Twice the mean is unbiased, and so its limit must be. But for "
            f"theta = {theta:g}, your estimate has the expectation {average:.4g}.{advice}"
        )
