"""The arithmetic coder takes linear time: a symbol costs no more in a long message."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Result, median_seconds
from problem_sets.definitions import load_definitions

SHORT, LONG = 10**5, 10**6


def run() -> Iterator[Result]:
    nb = load_definitions("03")
    p, rng = nb.SAMPLE_P, np.random.default_rng(0)
    messages = [nb.random_message(p, length - 1, rng) for length in (SHORT, LONG)]
    codes = [nb.arithmeticEncode(p, message) for message in messages]
    if [nb.arithmeticDecode(p, code) for code in codes] != messages:
        raise AssertionError("the coder does not return the messages that it is timed on")

    for function, inputs in ((nb.arithmeticEncode, messages), (nb.arithmeticDecode, codes)):
        short, long = median_seconds(*(partial(function, p, x) for x in inputs), repeats=5)
        yield Result(
            f"{function.__name__}, time per symbol at {LONG:,} symbols over that at {SHORT:,}",
            (long / LONG) / (short / SHORT),
            f"{1e6 * long / LONG:.2f} and {1e6 * short / SHORT:.2f} microseconds a symbol",
            at_most=1.5,
        )
