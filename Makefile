# Each target does the set-up that it needs, in .venv. PYTHON must be 3.15 or later. `test` and `lint` also need Node 26.
PYTHON ?= python3
BIN := .venv/bin
NPM := npm --no-audit --no-fund
# Installing builds the dashboard, so a change to its source installs again.
SOURCES := pyproject.toml constraints.txt $(shell find web/src -type f -not -name schema.d.ts)
WEB_TOOLS := web/node_modules/.package-lock.json
AUDIT_TOOLS := tests/api/audit/node_modules/.package-lock.json

.PHONY: demo test lint reference

demo: .venv/installed
	$(BIN)/kinpath demo

test: .venv/installed-dev $(WEB_TOOLS) $(AUDIT_TOOLS)
	$(BIN)/kinpath compile
	PATH="$(CURDIR)/$(BIN):$$PATH" OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev $(WEB_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) --prefix web run lint
	$(NPM) --prefix web run check

reference: .venv/installed
	$(BIN)/python -m kinpath.api.schema > docs/schema.graphql
	$(BIN)/python docs/reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/installed

%/node_modules/.package-lock.json: %/package-lock.json
	$(NPM) --prefix $* ci
