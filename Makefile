PYTHON ?= python3
BIN := .venv/bin
LAYERS := models studies store broker producer workers aggregator reports

.PHONY: lint

# mypy and import-linter need the package as it is installed, so they read a tree of links.
lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lint && mkdir -p build/lint/geoeval
	ln -s $(addprefix ../../../,$(filter-out %/__pycache__,$(wildcard app/*)) $(LAYERS)) build/lint/geoeval
	MYPYPATH=build/lint $(BIN)/mypy -p geoeval
	PYTHONPATH=build/lint $(BIN)/lint-imports --no-cache
