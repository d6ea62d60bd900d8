PYTHON ?= python3
BIN = .venv/bin
WORKERS ?= 2
# A worker takes a whole file at a time, in the order that tests/conftest.py gives them.
PYTEST = $(BIN)/python -m pytest -n $(WORKERS) --dist loadfile --no-loadscope-reorder

.PHONY: run test quick lint

run: .venv/.run
	$(BIN)/python app.py --open

test: .venv/.dev
	$(PYTEST)

# The two folders are all slow, and even to import them takes seconds.
quick: .venv/.dev
	$(PYTEST) -m "not slow" --ignore tests/training --ignore tests/web/browser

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
