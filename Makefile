PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint check docs sample wheel accuracy bench clean

demo: .venv/installed  ## set up, and rank the sample
	@$(BIN)/rank keener --stat yards data/games.csv

test: .venv/installed-dev  ## set up, and run the tests
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev  ## ruff, mypy and the import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

docs: .venv/installed-dev  ## write docs/reference.md and rankcli/__init__.pyi from the commands
	$(BIN)/python tests/reference.py
	$(BIN)/python tests/stub.py

sample:  ## write the simulated samples in data/
	$(PYTHON) data/make_sample.py

wheel: .venv/installed-dev
	$(BIN)/python -m build --wheel

accuracy: .venv/installed  ## the tables in docs/forecasting.md; DATA holds the folders data and contests
	$(BIN)/python tests/benchmarks/accuracy.py $(or $(DATA),../shared)

bench: .venv/installed  ## the tables in docs/performance.md; ARGS=--help lists the choices
	$(BIN)/python tests/benchmarks/speed.py $(ARGS)

clean:
	rm -rf .venv .bench dist .hypothesis .mypy_cache .pytest_cache .ruff_cache .import_linter_cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
