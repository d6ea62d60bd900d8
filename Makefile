PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test quick lint

run: .venv/.run
	$(BIN)/python app.py --open

test: .venv/.dev
	$(BIN)/python -m pytest

quick: .venv/.dev
	$(BIN)/python -m pytest -m "not slow"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Each stamp file marks an install, which is repeated when the dependencies change.
.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[page,train]'
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[page,train,editor,dev]'
	touch $@ .venv/.run

$(BIN)/python:
	$(PYTHON) -m venv .venv
