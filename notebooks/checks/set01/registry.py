"""The one collection of checks that the modules of this set fill."""

from problem_sets.marking import Checks

check = Checks()
