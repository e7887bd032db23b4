PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: setup demo test lint messages

setup: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/python manage.py serve --demo

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. Run it, translate what is new in grading/locale/, and run it again.
messages: setup
	$(BIN)/python manage.py makemessages --locale zh_Hans --no-location --no-obsolete --ignore build --ignore tests
	msgfmt --check --output-file grading/locale/zh_Hans/LC_MESSAGES/django.mo grading/locale/zh_Hans/LC_MESSAGES/django.po
