PYTHON ?= python3
BIN := .venv/bin
NATIVE := $(wildcard src/hardcase/_sandbox/native/*)
STRICT_C := -std=gnu11 -O2 -Wall -Wextra -Wshadow -Werror

PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

.PHONY: test test-slow lint lint-native

test: .venv/test.stamp
	$(PYTEST) -m "not slow" $(TESTS)

test-slow: .venv/test.stamp
	$(PYTEST) -m slow

lint: .venv/dev.stamp lint-native
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-native:
	$(CC) $(STRICT_C) -o /dev/null $(filter %.c,$(NATIVE))

.venv/%.stamp: pyproject.toml $(NATIVE)
	$(PYTHON) judge.py --install-extras $*
	@touch $@
