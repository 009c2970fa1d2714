# Each target makes the environment that it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
EXTRAS := ja ko neural neural-dev
# Two workers fill two cores, where idle BLAS threads would only spin.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile

.PHONY: $(EXTRAS) run test test-all lint benchmark

run: .venv/app-installed
	$(BIN)/python . $(OPTIONS)

test: .venv/dev-installed
	$(PYTEST) -m "not slow" $(OPTIONS)

# The browser tests, the simulations and the real models too.
test-all: test
	$(PYTEST) -m slow $(OPTIONS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev-installed
	$(BIN)/python -m benchmarks $(OPTIONS)

$(EXTRAS): .venv/app-installed
	$(BIN)/python -m pip install --quiet -r requirements-$@.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Scoreglass needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@ .venv/app-installed
