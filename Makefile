PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACK ?= pack

.PHONY: pack test test-slow test-consumers test-long lint benchmark

pack: $(VENV)/.installed
	$(BIN)/python scripts/make_pack.py "$(PACK)" $(if $(SEED),--seed $(SEED))

# The tests start many processes, which need not each compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest
# The long tests of a file share their packs, so each file keeps to one core.
BY_FILE := --numprocesses auto --dist loadfile

test: $(VENV)/.installed-dev
	$(PYTEST) --numprocesses auto --dist worksteal

test-slow: $(VENV)/.installed-dev
	$(PYTEST) $(BY_FILE) -m slow

test-consumers: $(VENV)/.installed-dev
	$(PYTEST) $(BY_FILE) -m consumers

test-long: $(VENV)/.installed-dev
	$(PYTEST) $(BY_FILE) -m "slow or consumers" --durations 20

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.installed-dev
	$(BIN)/python scripts/benchmark.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
