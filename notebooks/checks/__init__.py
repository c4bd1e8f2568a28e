"""The cases that mark the exercises, a module for each set. They hold no solution."""
