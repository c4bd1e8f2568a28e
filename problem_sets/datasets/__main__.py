"""`python -m problem_sets.datasets [NAME ...]`: what a workbook has for `problem-sets data`."""

import sys

from problem_sets.datasets.fetch import fetch
from problem_sets.errors import ProblemSetsError

if __name__ == "__main__":
    try:
        fetch(sys.argv[1:])
    except (ProblemSetsError, OSError) as error:
        sys.exit(f"Error: {error}")
