# make run     set up, then open the dashboard on a made-up history (or on SOURCE=path-or-URL)
# make test    set up, then run the tests
# make check   ruff, import-linter and pyright
# make docs    run the manual's examples, and write their outputs into its pages
# make wheel   build the wheel and try it outside the checkout

PYTHON ?= python3
BIN := .venv/bin
export SOURCE

.PHONY: run test check docs wheel

run: .venv/.run
	@if [ -n "$$SOURCE" ]; then \
		$(BIN)/commitkg ui $(if $(PORT),--port $(PORT)) -- "$$SOURCE"; \
	else \
		$(BIN)/commitkg sample .sample/lantern >/dev/null && \
		$(BIN)/commitkg ui $(if $(PORT),--port $(PORT)) --graph .sample/graph .sample/lantern; \
	fi

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright --pythonpath $(BIN)/python ingest graph ui data

docs: .venv/.dev
	REFRESH_DOCS=1 $(BIN)/pytest --quiet tests/test_docs.py

wheel: .venv/.dev
	PYTHON=$(CURDIR)/$(BIN)/python bash .ci/wheel

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("commitkg needs Python 3.11 or later: make PYTHON=/path/to/python")'
	@echo "Setting up .venv. This takes a few minutes, once."
	$(PYTHON) -m venv .venv
