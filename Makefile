# Every target sets up .venv from uv.lock first. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
AXE_VERSION := 4.14.1
AXE := .venv/node_modules/axe-core/$(AXE_VERSION)
UV_VERSION = $(shell sed -n '/^name = "uv"$$/{n;s/version = //p;}' uv.lock)

# Notebooks run side by side, so extra BLAS threads would only compete.
export OPENBLAS_NUM_THREADS := 1

# These two keep no pictures, so an explorer need draw only its first frame.
test refresh: export HATMATRIX_TEXT_ONLY := 1

.DEFAULT_GOAL := book
.PHONY: teach mark book pdf test test-site test-pdf lint lab bench refresh sheets lock clean

# Only notebooks whose code has changed are run. But --all reads every page
# afresh, or Sphinx would forget the warnings of those that it had seen before.
book: $(READY)
	$(BIN)/jupyter-book build . --all -W --keep-going -n

# make pdf NB=chapters/11-lasso.ipynb typesets that chapter alone.
pdf: $(if $(NB),$(READY),book)
	PYTHONPATH=tools $(BIN)/python -m pdf $(NB)

test: $(READY)
	$(BIN)/pytest -n auto

test-site: book $(AXE)
	$(BIN)/pytest -n 2 --dist load -m site tests/site

test-pdf: pdf
	$(BIN)/pytest -n 2 -m pdf tests/pdf

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: $(READY)
	$(BIN)/jupyter lab chapters/index.ipynb --ServerApp.root_dir=.

# make teach SEED=... CLASS=class.csv, or a specimen set without them.
# make mark KEYS=keys-3.json FORECASTS=folder, or marking sheets without that.
# The values go by the environment, so that no character in them is special.
teach mark: export GIVEN_SEED := $(value SEED)
teach mark: export GIVEN_CLASS := $(value CLASS)
teach mark: export GIVEN_KEYS := $(value KEYS)
teach mark: export GIVEN_FORECASTS := $(value FORECASTS)
teach mark: $(READY)
	@PYTHONPATH=tools $(BIN)/python -m teach $@ --seed="$$GIVEN_SEED" \
		--class-list="$$GIVEN_CLASS" --keys="$$GIVEN_KEYS" --forecasts="$$GIVEN_FORECASTS"

# make bench ARGS="'lasso CV' stepwise" reruns those rows. See ARGS=--help.
bench: $(READY) .venv/rivals/celer/.ready .venv/rivals/adelie/.ready
	TQDM_DISABLE=1 PYTHONPATH=tools $(BIN)/python -m bench $(ARGS)

# These rivals stay out of uv.lock, where they would hold NumPy back.
.venv/rivals/%/.ready: tools/bench/pins/%.txt | $(READY)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip sync --quiet --python $(@D) $<
	touch $@

# make refresh NB=chapters/02-projection.ipynb, or all notebooks without NB.
refresh: $(READY)
	$(BIN)/python tools/refresh.py $(NB)

# make sheets NB=chapters/11-lasso.ipynb draws every frame into _build/sheets.
sheets: $(READY)
	$(BIN)/python tools/contact_sheets.py $(NB)

lock: $(BIN)/uv
	$(BIN)/uv lock
	$(BIN)/uv export --quiet --no-default-groups --group lab --no-hashes \
		--no-annotate --no-header --output-file .binder/requirements.txt

# A teacher's keys are not something to lose by tidying.
clean:
	rm -rf $(filter-out _build/teach,$(wildcard _build/* _build/.[!.]*))

# The accessibility checker. PyPI's copies of it are older than npm's.
$(AXE): | $(READY)
	npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@$(AXE_VERSION)
	touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Set PYTHON to Python 3.11 or newer.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==$(UV_VERSION)

$(READY): pyproject.toml uv.lock | $(BIN)/uv
	$(BIN)/uv sync --locked --compile-bytecode --python $(BIN)/python
	touch $@
