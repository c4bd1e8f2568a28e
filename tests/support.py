"""What several test modules share."""

from pathlib import Path

from problem_sets.notebook import notebook_paths

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = notebook_paths(ROOT)
NUMBERS = [path.name[:2] for path in NOTEBOOKS]
