PYTHON ?= python3
BIN = .venv/bin

.PHONY: verify test lint docs wheel bench

verify: .venv/installed
	$(BIN)/gemexact verify

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/mkdocs build --strict

# Builds the wheel, and tries it in a new environment away from the sources.
wheel: .venv/installed
	rm -rf build/lib dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .
	trial=$$(mktemp -d) && trap 'rm -rf "$$trial"' EXIT && $(PYTHON) -m venv "$$trial" \
	  && "$$trial/bin/pip" install --quiet dist/*.whl && cd "$$trial" \
	  && bin/gemexact --version && bin/gemexact verify > verdicts.txt

bench: .venv/installed-dev
	$(BIN)/python -m compileall -q gemexact
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/sums.py
	$(BIN)/python benchmarks/integrals.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
