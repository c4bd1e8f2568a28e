name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  PROBLEM_SETS_OFFLINE: "1"

jobs:
  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install the pinned versions
        if: github.event_name != 'schedule'
        run: python -m pip install -r requirements.txt -e .
      - name: Install the latest versions
        if: github.event_name == 'schedule'
        run: python -m pip install -e ".[test,lint,nbgrader]"
      - name: Download the course files
        run: problem-sets data
        env:
          PROBLEM_SETS_OFFLINE: "0"
      - name: Require the browser tests where the runner has Chrome on PATH
        if: runner.os == 'Linux'
        run: echo "PROBLEM_SETS_REQUIRE_BROWSER=1" >> "$GITHUB_ENV"
      - run: problem-sets build
      - run: python -m pytest -n auto

  lowest:
    name: The lowest versions that pyproject.toml allows
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      PROBLEM_SETS_REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: uv pip install --system --resolution lowest-direct -e ".[test,nbgrader]"
      - name: Download the course files
        run: problem-sets data
        env:
          PROBLEM_SETS_OFFLINE: "0"
      - run: python -m pytest -n auto

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: make lint
