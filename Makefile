PYTHON ?= python3
BIN = .venv/bin

.PHONY: verify test lint bench

verify: .venv/installed
	$(BIN)/gemexact verify

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m compileall -q gemexact
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/sums.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
