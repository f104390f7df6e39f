PYTHON ?= python3
BIN := .venv/bin
NATIVE := $(wildcard src/hardcase/_sandbox/native/*)
STRICT_C := -std=gnu11 -O2 -Wall -Wextra -Wshadow -Werror

.PHONY: test lint lint-native

test: .venv/test.stamp
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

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
