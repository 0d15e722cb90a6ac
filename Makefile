# Each target sets up what it needs. ARGS goes to the command: make demo ARGS="--game casino-holdem".
# On Debian 12 its own Python, which the package runs on. Its library differs from later builds of 3.11.
PYTHON ?= $(if $(filter %/python3.11,$(realpath /usr/bin/python3)),/usr/bin/python3,python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
# More than the cores, since some tests wait for a server or a clock.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 2, 8))')
QUICK := dealer_assist/games dealer_assist/poker tests/table tests/games tests/files tests/wording tests/cli \
	tests/journal/test_format.py tests/released/test_journals.py \
	--deselect tests/table/test_any_sequence.py --deselect tests/table/test_money_model.py \
	--deselect tests/games/test_house_games.py
# Debian keeps nats-server and ldconfig there.
export PATH := $(PATH):/usr/sbin:/sbin
# Or each process that a test starts would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint messages bench mutants deb prove-deb

# Without Qt's libraries the demo still plays in the terminal, so a missing package does not stop it.
demo: .venv/has-product
	@sh .ci/system-packages table || true
	$(BIN)/dealer-assist demo $(ARGS)

test: lint
	@sh .ci/system-packages tests
	$(BIN)/pytest --numprocesses $(WORKERS) --dist worksteal $(ARGS)

# The rules, the engine and the stored format: no browser, broker or compiler.
quick: .venv/has-tools
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal $(QUICK) $(ARGS)

# A test that takes 15 s has met an endless loop, for which mutmut would wait four minutes.
mutants: .venv/has-tools
	$(INSTALL) '.[mutants]'
	rm -rf mutants
	PYTHONPATH=$(CURDIR)/.ci PYTEST_PLUGINS=likely_killers PYTEST_TIMEOUT=15 $(BIN)/mutmut run
	$(BIN)/python .ci/mutation_score.py

lint: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Brings a language's catalogues up to date, and lists what is left to do: make messages ARGS="fr kiosk".
messages: .venv/has-product
	$(BIN)/python -m dealer_assist.wording.extraction $(or $(ARGS),fr)

bench: .venv/has-tools
	@sh .ci/system-packages tests
	$(BIN)/python -m benchmarks $(ARGS)

deb: | $(BIN)/pip
	packaging/build-deb

# Installs the package into a minimal Debian under build/, boots that, and deals a round. It needs root.
prove-deb: | $(BIN)/pip
	@sh .ci/system-packages proof
	package=$$(packaging/build-deb) && $(if $(filter 0,$(shell id -u)),,sudo) packaging/prove $$package

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12 ..." if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh .ci/system-packages venv
	$(PYTHON) -m venv .venv

.venv/has-product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[odds]'
	@touch $@

.venv/has-tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[odds,dev]'
	@touch $@ .venv/has-product
