PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed

.PHONY: test lint demo docs example bench

test: $(INSTALLED)
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(INSTALLED)
	PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/demo.sh

docs: $(INSTALLED)
	$(BIN)/python -m tests.manual.commands
	$(BIN)/python -m tests.mcp.reference
	$(BIN)/python -m tests.manual.board_picture
	$(BIN)/python -m pytest -q tests/released/test_interface.py --record

example: $(INSTALLED)
	PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/example/make.sh

# For example: make bench BENCH="--tasks tasks.jsonl --sizes 1000 10000 100000"
bench: $(INSTALLED)
	npm install --prefix .test-tools/peers --no-audit --no-fund --silent backlog.md@1.52.0 cc-safety-net@2.4.5
	$(BIN)/python -m tests.benchmarks.speed $(BENCH)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
