"""Run every `bench_NAME.py`, or the named ones. The exit status is 1 if a target is missed."""

import importlib
import sys
from pathlib import Path


def main(names: list[str]) -> int:
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    missed = 0
    for name in names or known:
        for result in importlib.import_module(f"benchmarks.bench_{name}").run():
            bounds = {"at least": result.at_least, "at most": result.at_most}
            target = ", ".join(f"{word} {x:g}" for word, x in bounds.items() if x is not None)
            verdict = f" [{target}: {'met' if result.met else 'MISSED'}]" if target else ""
            print(f"{result.what}: {result.value:.3g}{verdict}  ({result.detail})", flush=True)
            missed += not result.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
