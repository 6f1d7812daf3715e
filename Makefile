# The first Python on PATH whose version pyproject.toml allows.
PYTHON ?= $(shell for each in python3 python3.13 python3.12 python3.11; do \
	$$each -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null && echo $$each && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --editable

# uv compiles no bytecode. If Python may not keep any either, each new process compiles all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint install

demo: $(VENV)/installed-product
	$(BIN)/subevent demo

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/installed

# Without a GPU, PyTorch's own index has a build that lacks 4 GB of CUDA libraries. Not every network reaches it.
$(VENV)/installed-product: pyproject.toml | $(BIN)/uv
	$(INSTALL) . --torch-backend auto 2>/dev/null || $(INSTALL) .
	touch $@

$(VENV)/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) ".[dev]"
	touch $@ $(VENV)/installed-product

$(BIN)/uv:
	$(or $(PYTHON),$(error subevent needs Python 3.11, 3.12 or 3.13; name one with PYTHON=)) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check uv
