PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	rm -rf demo
	$(BIN)/mapkit example burma demo/burma
	$(BIN)/mapkit example boston demo/boston
	$(BIN)/mapkit build demo --fresh
	$(BIN)/mapkit validate demo
	@for map in burma boston; do \
	    built=demo/$$map/$$map; \
	    $(BIN)/mapkit diff $$built.printed.map.json $$built.map.json && \
	    $(BIN)/mapkit reprint demo/$$map/recipe.yaml -o $$built.reprint.png --stickers $$built.stickers.pdf --hex-size 16 && \
	    $(BIN)/mapkit diff $$built.printed.map.json $$built.map.json --image $$built.png --after-image $$built.reprint.png --format html -o $$built.errata.html && \
	    $(BIN)/mapkit render $$built.map.json -o $$built.corrected.png && \
	    $(BIN)/mapkit render $$built.map.json --image $$built.png -o $$built.over-scan.png || exit 1; \
	done
	@echo; echo "The pictures are here:"; ls demo/*/*.corrected.png demo/*/*.over-scan.png demo/*/*.reprint.png demo/*/*.stickers.pdf demo/*/*.errata.html

test: .venv/installed-dev examples/node_modules/.package-lock.json
	tests/install-programs
	$(BIN)/pytest -n auto
	npm test --prefix examples

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

examples/node_modules/.package-lock.json: examples/package-lock.json
	tests/install-programs
	npm ci --prefix examples
