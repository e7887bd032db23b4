PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
INSTALLED := .venv/installed
AXE := .venv/node_modules/axe-core/axe.min.js
CATALOGUE := grading/locale/zh_Hans/LC_MESSAGES/django

.PHONY: setup demo test lint messages

setup: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/python manage.py serve --demo

# The browser tests need Chromium, and the accessibility test needs npm for axe-core. Without them they are skipped.
test: setup $(if $(shell command -v npm),$(AXE))
	$(BIN)/python -m pytest

$(AXE): | setup
	npm install --prefix .venv --no-save --no-package-lock --no-audit --no-fund axe-core@4.14.1

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. Run it, translate what is new in grading/locale/, and run it again.
messages: setup
	$(BIN)/python manage.py makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap --ignore build --ignore tests
	msgfmt --check --output-file $(CATALOGUE).mo $(CATALOGUE).po
