PYTHON ?= python3
BIN := .venv/bin
# These run in a process of their own, since torch crashes beside LightGBM on macOS.
WITH_TORCH := tests/eper/model

.PHONY: demo test

demo: .venv/installed
	$(BIN)/kgrec demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --ignore $(WITH_TORCH)
	$(BIN)/pytest $(WITH_TORCH)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev,eper]" torch==2.13.0
	touch $@ .venv/installed
