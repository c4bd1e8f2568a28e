"""Answers to the exercises of notebook 03."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, count

import numpy as np
from scipy.special import softmax

from tests.answers import right, wrong


def haar(y):
    averages, details = np.asarray(y, dtype=float), []
    while len(averages) > 1:
        left, right_half = averages[::2], averages[1::2]
        details.insert(0, (left - right_half) / 2 / math.sqrt(len(left)))
        averages = (left + right_half) / 2
    return np.concatenate([averages, *details])


def nearest(z, eps, B):
    return eps * np.clip(np.round(z / eps), -B, B)


@right("penalized_estimate")
def search_each_coefficient(y, eps, B, price):
    allowed = [eps * beta for beta in range(-B, B + 1)]
    return [min(allowed, key=lambda q: (z - q) ** 2 + price * (q != 0)) for z in haar(y)]


@wrong("penalized_estimate", says="score")
def price_used_as_threshold(y, eps, B, price):
    return np.where(np.abs(haar(y)) > price, nearest(haar(y), eps, B), 0)


@wrong("penalized_estimate", says="score")
def rounding_error_left_out_of_the_decision(y, eps, B, price):
    return np.where(haar(y) ** 2 > price, nearest(haar(y), eps, B), 0)


@wrong("penalized_estimate", says="not eps times integers")
def not_quantized(y, eps, B, price):
    return np.where(haar(y) ** 2 > price, haar(y), 0)


@wrong("penalized_estimate", says="from -B to B")
def not_clipped(y, eps, B, price):
    q = eps * np.round(haar(y) / eps)
    return np.where((haar(y) - q) ** 2 + price < haar(y) ** 2, q, 0)


@wrong("penalized_estimate", says="score")
def soft_thresholding(y, eps, B, price):
    z = haar(y)
    return nearest(np.sign(z) * np.maximum(np.abs(z) - math.sqrt(price), 0), eps, B)


@wrong("penalized_estimate", says="score")
def scaling_coefficient_not_charged(y, eps, B, price):
    return [nearest(haar(y)[0], eps, B), *search_each_coefficient(y, eps, B, price)[1:]]


@right("exponential_weights")
def logarithms_round_by_round(losses, prior, eta):
    logs, rows = np.log(prior), []
    for loss in losses:
        rows.append(softmax(logs))
        logs = logs - eta * loss
    return rows


@wrong("exponential_weights", says="row 0")
def peeks_at_the_current_round(losses, prior, eta):
    return softmax(np.log(prior) - eta * losses.cumsum(axis=0), axis=1)


@wrong("exponential_weights", says="row 0")
def ignores_the_prior(losses, prior, eta):
    return softmax(-eta * (losses.cumsum(axis=0) - losses), axis=1)


@wrong("exponential_weights", says="the distributions")
def rewards_losses(losses, prior, eta):
    return softmax(np.log(prior) + eta * (losses.cumsum(axis=0) - losses), axis=1)


@wrong("exponential_weights", says="underflow")
def direct_formula(losses, prior, eta):
    weights = prior * np.exp(-eta * (losses.cumsum(axis=0) - losses))
    return weights / weights.sum(axis=1, keepdims=True)


@wrong("exponential_weights", says="underflow")
def normalizes_but_keeps_no_logarithms(losses, prior, eta):
    rows = [prior]
    for loss in losses[:-1]:
        weights = rows[-1] * np.exp(-eta * loss)
        rows.append(weights / weights.sum())
    return np.array(rows)


def closed(symbols):
    return symbols if symbols[-1:] == [1] else [*symbols, 1]


def interval(p, symbols, number):
    starts, low, width = [0, *accumulate(map(number, p))], number(0), number(1)
    for x in symbols:
        low, width = low + width * starts[x - 1], width * number(p[x - 1])
    return Fraction(low), Fraction(width)


def midpoint_code(low, width, spare=1):
    digits = (math.ceil(1 / width) - 1).bit_length() + spare
    return format(math.floor((low + width / 2) * 2**digits), f"0{digits}b")


def follow(p, point, number):
    starts, message = [0, *accumulate(map(number, p))], []
    while message[-1:] != [1] and len(message) < 2000:
        x = max(i for i in range(1, len(p) + 1) if starts[i - 1] <= point)
        message.append(x)
        point = (point - starts[x - 1]) / number(p[x - 1])
    return message


def spelled(bits):
    return Fraction(int(bits, 2), 2 ** len(bits))


@right("arithmeticEncode")
def fraction_encode(p, symbols):
    return midpoint_code(*interval(p, closed(symbols), Fraction))


@right("arithmeticDecode", arithmeticEncode=fraction_encode)
def fraction_decode(p, bits):
    return follow(p, spelled(bits), Fraction)


@right("arithmeticEncode")
def symbols_in_reverse_order(p, symbols):
    return midpoint_code(*interval(p[::-1], [len(p) + 1 - x for x in closed(symbols)], Fraction))


class Register:
    """The interval of Witten, Neal and Cleary's coder, which rescales one bit at a time."""

    def __init__(self, p, size):
        self.starts = [0, *accumulate(max(1, round(x * 2 ** (size // 2 - 1))) for x in p)]
        self.low, self.high, self.quarter = 0, 2**size, 2 ** (size - 2)

    def piece(self, x):
        span = self.high - self.low
        return [self.low + span * start // self.starts[-1] for start in self.starts[x - 1 : x + 1]]

    def narrow(self, x):
        """Yield, for each doubling, how many quarters were subtracted before it."""
        self.low, self.high = self.piece(x)
        while fits := [
            k
            for k in (0, 2, 1)
            if k * self.quarter <= self.low < self.high <= (k + 2) * self.quarter
        ]:
            shift = fits[0] * self.quarter
            self.low, self.high = 2 * (self.low - shift), 2 * (self.high - shift)
            yield fits[0]


def register_encode(p, symbols, size, keep_pending=True):
    register, bits, pending = Register(p, size), "", 0
    shifts = [k for x in closed(symbols) for k in register.narrow(x)]
    for k in [*shifts, 1, 0 if register.low < register.quarter else 2]:
        if k == 1:
            pending += keep_pending
        else:
            bits += "0" + "1" * pending if k == 0 else "1" + "0" * pending
            pending = 0
    return bits


def register_decode(p, bits, size):
    register, rest, message = Register(p, size), iter(bits[size:]), []
    value = int(bits[:size].ljust(size, "0"), 2)
    while message[-1:] != [1]:
        message.append(next(x for x in count(1) if value < register.piece(x)[1]))
        for k in register.narrow(message[-1]):
            value = 2 * (value - k * register.quarter) + int(next(rest, "0"))
    return np.array(message)


@right("arithmeticEncode")
def encode_in_32_bits(p, symbols):
    return register_encode(p, symbols, 32)


@right("arithmeticDecode", arithmeticEncode=encode_in_32_bits)
def decode_in_32_bits(p, bits):
    return register_decode(p, bits, 32)


@right("arithmeticEncode")
def encode_in_64_bits(p, symbols):
    return register_encode(p, symbols, 64)


@right("arithmeticDecode", arithmeticEncode=encode_in_64_bits)
def decode_in_64_bits(p, bits):
    return register_decode(p, bits, 64)


@right("arithmeticEncode")
def lower_end_rounded_up(p, symbols):
    low, width = interval(p, closed(symbols), lambda x: Fraction(str(x)))
    digits = (math.ceil(1 / width) - 1).bit_length() + 1
    return format(math.ceil(low * 2**digits), f"0{digits}b")


@wrong("arithmeticEncode", says="run out of precision")
def float_encode(p, symbols):
    return midpoint_code(*interval(p, closed(symbols), float))


@wrong("arithmeticEncode", says="run out of precision")
def decimal_encode(p, symbols):
    return midpoint_code(*interval(p, closed(symbols), Decimal))


@wrong("arithmeticEncode", says="every continuation")
def shortest_point_of_the_interval(p, symbols):
    low, width = interval(p, closed(symbols), Fraction)
    digits = next(k for k in count(1) if math.ceil(low * 2**k) < (low + width) * 2**k)
    return format(math.ceil(low * 2**digits), f"0{digits}b")


@wrong("arithmeticEncode", says="begins, or equals")
def one_bit_too_few(p, symbols):
    return midpoint_code(*interval(p, closed(symbols), Fraction), spare=0)


@wrong("arithmeticEncode", says="begins, or equals")
def pending_bits_dropped(p, symbols):
    return register_encode(p, symbols, 32, keep_pending=False)


@wrong("arithmeticEncode", says="is only")
def one_codeword_for_each_symbol(p, symbols):
    return "".join(fraction_encode(p, [1]) if x == 1 else f"1{x - 2:02b}" for x in closed(symbols))


@wrong("arithmeticEncode", says="terminator")
def terminator_not_appended(p, symbols):
    return midpoint_code(*interval(p, symbols, Fraction))


@wrong("arithmeticDecode", says="does not come back", arithmeticEncode=fraction_encode)
def float_decode(p, bits):
    return follow(p, float(spelled(bits)), float)


@wrong("arithmeticDecode", says="does not come back", arithmeticEncode=float_encode)
def float_both_ways(p, bits):
    return float_decode(p, bits)


@wrong("arithmeticDecode", says="terminator is missing", arithmeticEncode=fraction_encode)
def terminator_dropped(p, bits):
    return fraction_decode(p, bits)[:-1]


@wrong("arithmeticDecode", says="bits that follow", arithmeticEncode=shortest_point_of_the_interval)
def relies_on_padding_with_zeros(p, bits):
    return fraction_decode(p, bits)
