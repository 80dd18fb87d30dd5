# make          build .venv with every extra
# make demo     watch a simulated robot being scored; DEMO=--dashboard shows it in a browser too
# make test     lint, check types and run the tests
# make bench    run every benchmark
# make models   train the shipped models again from CLIPS and simulated URDFS

PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
CLIPS ?= ../shared/corpus/clips.csv
URDFS ?= ../shared/samples/robots/pepper.urdf ../shared/samples/robots/naoV50.urdf

BIN := .venv/bin
PIP := $(BIN)/python -m pip
BUILD_INPUTS := pyproject.toml setup.py CMakeLists.txt package.xml $(wildcard cmake/* config/* launch/*.py msg/*.msg)

.PHONY: all demo test lint bench models

all: .venv/.all

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(PIP) install --quiet --upgrade pip

# The demo needs no PyTorch, so it has a lighter install of its own.
.venv/.ros: $(BUILD_INPUTS) | $(BIN)/python
	$(PIP) install --editable '.[ros]'
	touch $@

# PyPI's torch for Linux brings gigabytes of CUDA. Take PyTorch's CPU build, if its index can be reached.
.venv/.all: $(BUILD_INPUTS) | $(BIN)/python
	-PIP_RETRIES=0 $(PIP) install --quiet torch --index-url https://download.pytorch.org/whl/cpu
	$(PIP) install --editable '.[ros,thesis,train,simulate,recogniser,animation,video,cluster,dev]'
	touch .venv/.ros $@

demo: .venv/.ros
	$(BIN)/evaluator demo $(DEMO)

# One thread a worker: those of numpy and PyTorch would spin on the other worker's core.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# mypy and import-linter take a module's name from its path, so they see the package as installed, with offline/ inside.
lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/evaluator_ros
	ln -s $(abspath $(filter-out %/msg,$(wildcard evaluator_ros/*)) offline models) build/typed/evaluator_ros
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache evaluator_ros
	cd build/typed && ../../$(BIN)/lint-imports --no-cache --no-logo ../../pyproject.toml

bench: .venv/.all
	set -e; for script in benchmarks/[a-z]*.py; do echo "== $$script"; $(BIN)/python $$script; done

models: .venv/.all
	$(BIN)/python -m evaluator_ros.offline.shipped $(CLIPS) --urdf $(URDFS)
