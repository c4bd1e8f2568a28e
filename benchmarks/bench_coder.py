"""The arithmetic coder takes linear time: a symbol costs no more in a long message."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Result, median_seconds
from problem_sets.definitions import load_definitions

SHORT, LONG = 10**5, 10**6


def run() -> Iterator[Result]:
    nb = load_definitions("03")
    body = np.random.default_rng(0).choice([2, 3, 4, 5], LONG, p=np.divide(nb.SAMPLE_P[1:], 0.95))
    sources = {
        "random symbols": (nb.SAMPLE_P, body.tolist()),
        # The interval stays astride 1/2, so the encoder must hold back every bit for a carry.
        "one long run": ([0.25, 0.5, 0.25], [2] * LONG),
    }
    for source, (p, symbols) in sources.items():
        messages = [[*symbols[: length - 1], 1] for length in (SHORT, LONG)]
        codes = [nb.arithmeticEncode(p, message) for message in messages]
        if [nb.arithmeticDecode(p, code) for code in codes] != messages:
            raise AssertionError("the coder does not return the messages that it is timed on")

        for function, inputs in ((nb.arithmeticEncode, messages), (nb.arithmeticDecode, codes)):
            short, long = median_seconds(*(partial(function, p, x) for x in inputs), repeats=3)
            yield Result(
                f"{function.__name__} on {source}, "
                f"time per symbol at {LONG:,} symbols over that at {SHORT:,}",
                (long / LONG) / (short / SHORT),
                f"{1e6 * long / LONG:.2f} and {1e6 * short / SHORT:.2f} microseconds a symbol",
                at_most=1.5,
            )
