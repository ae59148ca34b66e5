PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The scripts among benchmarks/*.py; the other files are what they import.
BENCHMARKS = $(shell grep -l '^if __name__' benchmarks/*.py)

.PHONY: run test lint types bench

run: $(VENV)/installed
	$(BIN)/python server.py

test: $(VENV)/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: $(VENV)/installed-lint types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

bench: $(VENV)/installed-bench
	for script in $(BENCHMARKS); do $(BIN)/python $$script || exit 1; done

# These two don't follow setuptools' package-dir, so they get the package as links in one folder.
types: $(VENV)/installed-lint
	@scratch=$$(mktemp -d) && mkdir $$scratch/knnlab && \
	ln -s "$(CURDIR)"/src/knnlab/* "$(CURDIR)"/agents "$(CURDIR)"/model "$(CURDIR)"/experiments $$scratch/knnlab && \
	cd $$scratch && "$(abspath $(BIN))/mypy" --config-file "$(CURDIR)/pyproject.toml" \
		--cache-dir "$(CURDIR)/.mypy_cache" -p knnlab && \
	"$(abspath $(BIN))/lint-imports" --no-cache --no-logo "$(CURDIR)/pyproject.toml"; \
	status=$$?; rm -r $$scratch; exit $$status

$(VENV)/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	touch $@
