# Every target makes .venv first if need be. SETS picks notebooks or problems: make SETS=01:3,7
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: all test lab data refresh pdf course lint bench pins

all: $(READY)
	@$(BIN)/problem-sets build $(SETS)

data refresh pdf: $(READY)
	@$(BIN)/problem-sets $@ $(SETS)

# With PDF=1 it also prints the pages.
course: $(READY)
	@$(BIN)/problem-sets course $(if $(PDF),--pdf)

test: $(READY)
	$(BIN)/python -m pytest -n auto

lab: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/nbqa mypy notebooks

bench: $(READY)
	$(BIN)/python -m benchmarks

# Needs uv, which can pin for every platform and Python version at once.
pins:
	uv pip compile pyproject.toml --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate --quiet -o requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	@echo "Installing the pinned packages into .venv. This takes a few minutes, once."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@
