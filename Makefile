PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check speed weights results

run: $(VENV)/.app
	$(BIN)/streamlit run app.py

test: $(VENV)/.dev
	$(BIN)/python -m pytest

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

speed: $(VENV)/.dev
	$(BIN)/python -m benchmarks.speed

# These two download the datasets, train for a few hours, and resume if stopped.
weights: $(VENV)/.app
	$(BIN)/lncloc benchmark weights --test --jobs 0 -o weights

results: $(VENV)/.app
	$(BIN)/lncloc benchmark run --test --jobs 0 -o benchmarks/results
	$(BIN)/lncloc benchmark explanations -o benchmarks/results
	$(BIN)/lncloc benchmark motifs -o benchmarks/results
	$(BIN)/python -m benchmarks.tables

# The first prediction compiles the numba kernels, so that the app's first page does not wait for them.
$(VENV)/.app: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/lncloc predict lncloc_core/sequences/examples.fa > /dev/null
	touch $@

$(VENV)/.dev: $(VENV)/.app
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@
