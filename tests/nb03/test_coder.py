"""The arithmetic coder of notebook 03."""

import math
from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate, pairwise, product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from problem_sets.definitions import load_definitions

nb = load_definitions("03")
encode, decode = nb.arithmeticEncode, nb.arithmeticDecode
P = [0.05, 0.4, 0.3, 0.15, 0.1]


@st.composite
def sources(draw, longest_run=300):
    """A distribution with entries down to 1e-12 or zero, and a message made of runs."""
    weight = st.floats(-12, 0).map(lambda exponent: 10**exponent)
    weights = np.array([draw(weight), *draw(st.lists(weight | st.just(0.0), max_size=6))])
    p = (weights / weights.sum()).astype(draw(st.sampled_from([np.float64, np.float32])))
    possible = (np.flatnonzero(p[1:]) + 2).tolist()
    run = st.tuples(st.sampled_from(possible or [0]), st.integers(1, longest_run))
    runs = draw(st.lists(run, max_size=6 if possible else 0))
    return p, [x for x, length in runs for _ in range(length)] + [1]


@given(sources(), st.text("01", max_size=200))
def test_round_trip_whatever_follows(source, tail):
    p, message = source
    code = encode(p, message)
    assert decode(p, code) == decode(p, code + tail) == message
    assert encode(p, message[:-1]) == code


@given(sources())
def test_length_is_within_two_bits_of_the_information(source):
    p, message = source
    total = math.fsum(p.tolist())
    ideal = math.fsum(math.log2(total / float(p[x - 1])) for x in message)
    assert ideal - 1e-9 <= len(encode(p, message)) < ideal + 2 + 1e-9


@given(sources(longest_run=3))
def test_every_proper_beginning_of_a_code_is_refused(source):
    p, message = source
    code = encode(p, message)
    for end in range(len(code)):
        with pytest.raises(ValueError, match="cut short"):
            decode(p, code[:end])


@given(st.text("01", max_size=300))
def test_arbitrary_bits_are_decoded_or_refused(bits):
    try:
        message = decode(P, bits)
    except ValueError as error:
        assert "cut short" in str(error) or "not the code" in str(error)
    else:
        assert message.index(1) == len(message) - 1
        assert len(encode(P, message)) <= len(bits)


@given(st.lists(st.integers(2, 4), max_size=200))
def test_powers_of_two_give_the_huffman_code(body):
    words = {1: "000", 2: "001", 3: "01", 4: "1"}
    assert encode([1 / 8, 1 / 8, 1 / 4, 1 / 2], body) == "".join(words[x] for x in [*body, 1])


def test_short_messages_get_the_exact_codes_and_none_begins_another():
    messages = [[*body, 1] for n in range(5) for body in product(range(2, 6), repeat=n)]
    codes = [encode(P, message) for message in messages]
    assert codes == [nb.exact_encode(P, message) for message in messages]
    assert not any(b.startswith(a) for a, b in pairwise(sorted(codes)))


def test_known_interval():
    tenths = [Fraction(k, 10) for k in (1, 4, 5)]
    assert nb.exact_interval(tenths, [3, 2, 1]) == (Fraction(11, 20), Fraction(1, 50))
    assert encode(tenths, [3, 2]) == "1000111"  # [71/128, 72/128) lies in [0.55, 0.57).


def test_a_carry_crosses_many_words():
    p = [0.25, 0.5, 0.25]  # After 500 middle symbols the interval is 1/2 +- 2^-501.
    assert encode(p, [2] * 500 + [1]) == "0" + "1" * 500 + "0"
    code = encode(p, [2] * 500 + [3, 1])
    assert code == "1" + "0" * 500 + "100"
    assert decode(p, code) == [2] * 500 + [3, 1]


@pytest.mark.parametrize("symbol", [2, 3, 5])
def test_long_runs(symbol):
    message = [symbol] * 30_000 + [1]
    assert decode(P, encode(P, message)) == message


def test_extreme_distributions():
    assert encode([1.0], []) == "" and decode([1.0], "") == [1]
    p = [5e-324, 1.0, 1e-300]
    assert decode(p, encode(p, [3, 2, 3])) == [3, 2, 3, 1]


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64, np.float64])
def test_arrays_work_and_are_not_modified(dtype):
    p, symbols = np.array(P), np.array([3, 2, 4], dtype=dtype)
    assert encode(p, symbols) == encode(tuple(P), (3, 2, 4, 1))
    assert p.tolist() == P and symbols.tolist() == [3, 2, 4]


def test_a_list_does_not_receive_the_terminator():
    symbols = [2, 3]
    encode(P, symbols)
    assert symbols == [2, 3]


@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([], "empty"),
        ([0.5, 0.6], "sum to 1"),
        ([1.5, -0.5], "negative"),
        ([0.5, np.nan], "NaN"),
        ([[0.5, 0.5]], "one-dimensional"),
        ([0, 1], "terminator"),
        ("half", "real numbers"),
    ],
)
def test_invalid_distribution(p, cause):
    with pytest.raises(ValueError, match=cause):
        encode(p, [1])
    with pytest.raises(ValueError, match=cause):
        decode(p, "0")


@pytest.mark.parametrize(
    ("symbols", "cause"),
    [
        ([0], "unknown"),
        ([-1], "unknown"),
        ([3, 4], "4 at position 1 is unknown"),
        ([2.5], "unknown"),
        ([np.nan], "unknown"),
        ([2], "probability zero"),
        ([3, 1, 3], "must come last"),
        ([1, 1], "must come last"),
        ([[3, 1]], "one-dimensional"),
        ("31", "sequence of integers"),
        (None, "sequence of integers"),
    ],
)
def test_invalid_message(symbols, cause):
    with pytest.raises(ValueError, match=cause):
        encode([0.5, 0, 0.5], symbols)


@pytest.mark.parametrize("bits", ["012", "0 1", "0_1", "-1", "00000x", b"01", [0, 1], None])
def test_bits_must_be_binary(bits):
    with pytest.raises(ValueError, match="binary"):
        decode(P, bits)


def test_bits_beyond_the_last_piece():
    with pytest.raises(ValueError, match="not the code of any message"):
        decode(P, "1" * 500)


def test_the_limit_counts_the_terminator_in_both_directions():
    code = encode(P, [2, 3], max_symbols=3)
    assert encode(P, [2, 3, 1], max_symbols=3) == code
    assert decode(P, code, max_symbols=3) == [2, 3, 1]
    for limit in (2, 0, 3.5):
        with pytest.raises(ValueError, match="max_symbols"):
            encode(P, [2, 3], max_symbols=limit)
        with pytest.raises(ValueError, match="max_symbols"):
            decode(P, code, max_symbols=limit)


def test_the_default_limit_stops_an_endless_message():
    with pytest.raises(ValueError, match="max_symbols"):
        decode([1e-12, 1 - 1e-12], "01")
    with pytest.raises(ValueError, match="max_symbols"):
        encode(P, np.full(nb.MAX_SYMBOLS, 2))


def test_a_huge_message_is_refused_without_being_copied():
    for symbols in (np.broadcast_to(2, 10**13), range(2, 10**13)):
        with pytest.raises(ValueError, match="max_symbols"):
            encode(P, symbols)


@pytest.mark.parametrize(
    ("p", "bits"),
    [
        ([1e-12, 1 - 1e-12], "01"),
        ([1e-12, 1 - 1e-12], "1" * 50 + "0"),
        ([1e-12, 1e-12, 1 - 4e-12, 1e-12, 1e-12], "10" * 40),
        ([1e-8, 1 - 1e-8], "01" * 40),
    ],
)
def test_an_enormous_run_is_refused_without_decoding_it(p, bits, monkeypatch):
    decoded = []
    monkeypatch.setattr(nb, "bisect_right", lambda *at: decoded.append(0) or bisect_right(*at))
    with pytest.raises(ValueError, match="max_symbols"):
        decode(p, bits)
    assert 0 < len(decoded) <= 1024


@given(st.floats(-12, -2), st.integers(1, 2100), st.integers(0, 3), st.sampled_from([2, 3, 4]))
@example(-12, 1024, 0, 2)  # The look-ahead falls one short of the limit.
def test_the_shortcut_never_refuses_a_message_that_just_fits(exponent, run, others, common):
    p = np.full(4, 10**exponent)
    p[common - 1] = 1 - 3 * p[0]
    message = [common] * run + [2 + (common == 2)] * others + [1]
    code = encode(p, message)
    assert decode(p, code, max_symbols=len(message)) == message
    with pytest.raises(ValueError, match="max_symbols"):
        decode(p, code, max_symbols=len(message) - 1)


@pytest.mark.parametrize("counts", [[1, 30, 2], [2, 1, 30], [1, 1, 5, 1], [1, 1]])
def test_certain_repeats_against_stepping_through_them(counts):
    starts, x = [0, *accumulate(counts)], counts.index(max(counts[1:]), 1) + 1
    for width, doubt in product((4000, 4099), (1, 64)):
        promised = []
        for offset in range(width - doubt + 1):
            promised.append(nb.certain_repeats(x, starts, offset, doubt, width))
            low, span = 0, width
            for _ in range(promised[-1]):
                unit = span // starts[-1]
                low, span = low + unit * starts[x - 1], unit * counts[x - 1]
            assert low <= offset and offset + doubt <= low + span
        assert max(promised) >= starts[-1] // (starts[-1] - counts[x - 1]) * 0.5


@given(st.lists(st.integers(1, 50), min_size=2, max_size=4))
def test_huffman_rate_is_the_best_that_kraft_allows(weights):
    p = np.array(weights) / sum(weights)
    lengths = np.array(list(product(range(1, 4), repeat=len(p))))
    best = (lengths[(2.0**-lengths).sum(axis=1) <= 1] @ p).min()
    assert nb.huffman_rate(p.tolist()) == pytest.approx(best)
