PYTHON ?= python3
BIN = .venv/bin

.PHONY: check test lint

check: .venv/installed
	$(BIN)/python -m pytest

test: .venv/installed
	$(BIN)/python -m pytest theorems tests -qq -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
