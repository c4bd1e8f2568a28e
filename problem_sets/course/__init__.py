"""A course from `course.toml`: its homeworks, its site, and its source for nbgrader."""
