PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: check test lint

check: $(READY)
	$(BIN)/proofcheck check --quiet
	$(BIN)/proofcheck report

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
