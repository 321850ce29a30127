PYTHON ?= python3
WORKERS ?= 4
FLUX_BIN ?= $(FLUXWARD_FLUX_BIN)
BIN := .venv/bin

.PHONY: venv demo test test-fast test-flux e2e lint bench manifests

venv: .venv/.installed

.venv/.installed: pyproject.toml requirements.lock requirements-dev.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c requirements.lock -c requirements-dev.lock -e '.[sandbox,dev]'
	touch $@

demo: venv
	$(BIN)/fluxward demo

# Cluster tests spend most of their time waiting, so there are more workers than cores.
test: venv
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

test-fast: venv
	$(BIN)/pytest --numprocesses 3 --dist worksteal --no-cluster -m 'not slow' -rfE $(ARGS)

# FLUX_BIN is a folder of controllers. Any that is absent is an error, except an operator named in WITHOUT.
test-flux: venv
	FLUXWARD_FLUX_BIN="$(FLUX_BIN)" $(BIN)/pytest --real-flux $(addprefix --without=,$(WITHOUT)) \
		--numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

# Only the command line can say yes, and not a variable that happens to be in the environment.
YES :=
e2e: venv
	$(BIN)/python -m tests.e2e --kubeconfig="$(KUBECONFIG)" --image="$(IMAGE)" \
		--previous-image="$(PREVIOUS_IMAGE)" $(if $(filter 1,$(YES)),--yes) $(ARGS)

lint: venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

manifests: venv
	$(BIN)/python -m scripts.update_manifests

bench: venv
	$(BIN)/python -m benchmarks $(ARGS)
