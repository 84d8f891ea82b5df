PYTHON ?= python3
BIN := .venv/bin
export DENO_NO_UPDATE_CHECK := 1

.PHONY: site manual lint format test test-all test-browsers benchmark browser

site: .venv/built
	$(BIN)/python build.py --strict

manual: site
	$(BIN)/python build.py --strict --source docs --out dist/manual

test: .venv/tested
	$(MAKE) -j 2 site lint browser
	$(BIN)/pytest -n 2 --dist worksteal

test-all: test
	$(BIN)/pytest -n 2 --dist worksteal -m slow

test-browsers: .venv/tested
	$(BIN)/pytest -m slow tests/e2e/browsers

benchmark: browser site
	$(BIN)/python -m benchmarks

lint: .venv/tested .venv/layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	.venv/layers/bin/lint-imports --no-cache
	$(BIN)/python -m tests.support.lint_scripts

format: .venv/tested
	$(BIN)/ruff format
	$(BIN)/python -m tests.support.lint_scripts --fix

browser: .venv/tested
	$(BIN)/python -m benchmarks.chromium

.venv/built: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/tested: .venv/built
	$(BIN)/pip install -e '.[test]'
	touch $@

.venv/layers: .venv/built
	$(PYTHON) -m venv $@
	$(BIN)/pip --python $@/bin/python install --group layers
	touch $@
