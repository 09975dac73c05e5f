PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACK ?= pack

.PHONY: pack test test-consumers lint benchmark

pack: $(VENV)/.installed
	$(BIN)/python scripts/make_pack.py "$(PACK)" $(if $(SEED),--seed $(SEED))

test: $(VENV)/.installed-dev
	$(BIN)/pytest

test-consumers: $(VENV)/.installed-dev
	$(BIN)/pytest -m consumers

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
