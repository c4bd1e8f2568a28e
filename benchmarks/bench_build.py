"""A whole build, against scikit-learn's 100 AdaBoost rounds and SciPy's cheetah table together."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import bench_boosting, bench_cheetah
from benchmarks.timing import Result, median_seconds
from problem_sets.datasets.catalog import all_datasets
from problem_sets.datasets.search import find_files
from problem_sets.publish.files import write_whole
from problem_sets.publish.init import copy_collection
from problem_sets.publish.together import cores

_BUILD = "from problem_sets.cli import main; raise SystemExit(main(['build']))"


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, with the data that the peers see, so that the user's build/ is left alone.
        copy_collection(Path(scratch))
        for kind in all_datasets():
            for path in find_files(kind) or []:
                write_whole(Path(scratch, "data", kind.name, path.name), path.read_bytes())

        def build() -> None:
            command = [sys.executable, "-c", _BUILD]
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)

        peers = bench_boosting.peer(), bench_cheetah.peer()
        ours, boosting, cheetah = median_seconds(build, *peers, repeats=1)
    yield Result(
        "Whole build, time over the two peers'",
        ours / (boosting + cheetah),
        f"{ours:.1f} s on {cores()} cores; scikit-learn {boosting:.1f} s, SciPy {cheetah:.1f} s",
        at_most=2,
    )
