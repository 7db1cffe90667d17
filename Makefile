PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint soak

demo: .venv/.plays
	$(BIN)/pbm demo

test: .venv/.tests
	$(BIN)/pytest

lint: .venv/.tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Too long for every run: 200 whole games, each audited.
soak: .venv/.plays
	$(BIN)/pbm simulate --scenario moscow/korea --games 200 --audit

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbm needs Python 3.11 or newer; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.plays: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.plays
