PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Some tests mostly wait, so there are more workers than cores. Tests start many processes, which cached bytecode speeds up.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 12))')
PYTEST = PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses $(WORKERS)
TYPESCRIPT := clients/typescript
NODE_MODULES := $(TYPESCRIPT)/node_modules/.package-lock.json

.PHONY: demo test test-heavy test-bounds fuzz test-browser lint generate generate-typescript surface bench bench-advice bench-scale bench-server ladder probes tune guard record check-install

demo: .venv/runtime
	$(BIN)/python -m tools.demo

# Each file goes to one worker, so that its servers start once.
test: .venv/dev
	$(PYTEST) --dist loadfile

test-heavy: .venv/dev
	$(PYTEST) --dist worksteal -m heavy

# The kernel has no bounds checks of its own. This compiles a second one that has. The compiler's tests are left out.
test-bounds: .venv/dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) --dist worksteal -m '' tests/kernel --ignore tests/kernel/test_cache.py --ignore tests/kernel/test_link.py

# These two need Node 20 or later.
test-browser: .venv/dev $(NODE_MODULES)
	$(BIN)/python -m tools.generate_typescript --check
	tools/install_browser.sh
	FRACAS="$(abspath $(BIN))/fracas" npm test --prefix $(TYPESCRIPT)

generate-typescript: .venv/dev $(NODE_MODULES)
	$(BIN)/python -m tools.generate_typescript

fuzz: .venv/dev
	$(BIN)/python -m tools.fuzz --seconds 60 --seed $${SEED:-1}
	$(BIN)/python -m tools.fuzz --seconds 20 --seed $${SEED:-1} --server

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos
	$(BIN)/buf breaking protos --against protos/released.binpb
	$(BIN)/buf format --diff --exit-code protos
	$(BIN)/python -m tools.generate --check

generate: .venv/dev
	$(BIN)/python -m tools.generate

surface: .venv/dev
	$(BIN)/python -m tools.surface

bench: .venv/dev
	$(BIN)/python -m benchmarks.bench
	$(BIN)/python -m benchmarks.maps
	$(BIN)/python -m benchmarks.calls
	$(BIN)/python -m benchmarks.start_up

bench-advice: .venv/dev
	$(BIN)/python -m benchmarks.advice

bench-scale: .venv/dev
	$(BIN)/python -m benchmarks.studies
	$(BIN)/python -m benchmarks.jobs
	$(BIN)/python -m benchmarks.cluster

bench-server: .venv/dev
	$(BIN)/python -m benchmarks.neighbours
	$(BIN)/python -m benchmarks.serving

ladder: .venv/runtime
	$(BIN)/python -m benchmarks.ladder

probes: .venv/runtime
	$(BIN)/python -m benchmarks.probes $${SEED:+--seed $$SEED} $${INDOORS:+--indoors}

tune: .venv/runtime
	$(BIN)/python -m tools.tune_weights

guard: .venv/runtime
	$(BIN)/python -m benchmarks.guard

record: .venv/runtime
	$(BIN)/python -m benchmarks.guard --record

check-install: .venv/runtime
	$(BIN)/python -m tools.check_install

$(NODE_MODULES): $(TYPESCRIPT)/package-lock.json
	npm ci --ignore-scripts --prefix $(TYPESCRIPT)

.venv/runtime: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Fracas needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/dev: .venv/runtime
	$(PIP) --editable '.[dev]'
	@touch $@
