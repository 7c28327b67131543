PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: benchmark benchmark-claims demo test quick lint install snapshots constraints

demo: $(INSTALLED)
	@$(BIN)/cockpit demo

benchmark: $(INSTALLED)
	$(PYTHON) -m venv .peers/toolong && .peers/toolong/bin/pip install --quiet toolong
	test -d .peers/lazygit || micromamba create -q -y -p "$(CURDIR)/.peers/lazygit" -c conda-forge lazygit
	$(BIN)/python benchmarks/whole.py --toolong .peers/toolong/bin/tl --lazygit .peers/lazygit/bin/lazygit

benchmark-claims: $(INSTALLED)
	$(PYTHON) -m venv .peers/proof-of-done && .peers/proof-of-done/bin/pip install --quiet proof-of-done==0.1.1
	$(PYTHON) -m venv .peers/checkwash && .peers/checkwash/bin/pip install --quiet checkwash==0.9.0
	$(BIN)/python benchmarks/claims/rates.py --peers .peers $(if $(CORPUS),--corpus "$(CORPUS)")

test: $(INSTALLED)
	$(BIN)/python -m compileall -q cockpit models themes widgets
	$(BIN)/pytest -q -n auto

quick: $(INSTALLED)
	$(BIN)/pytest -q -n auto -m quick

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

snapshots: $(INSTALLED)
	$(BIN)/pytest -q tests/screen/test_snapshots.py tests/screen/test_key_sheet.py --snapshot-update

constraints:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	@if command -v uv >/dev/null 2>&1; then \
		uv venv --quiet --allow-existing .venv && \
		uv pip install --quiet --python $(BIN)/python -c constraints.txt -e '.[dev]'; \
	else \
		echo 'Setting up .venv; this takes a minute, once.' && \
		$(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'; \
	fi
	@touch $@
