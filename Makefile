# Each target sets up what it needs, in a local virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EXTRAS := agent,langchain,mcp,ocr,openai-agents,postgres,pydantic-ai
QUICK := not browser and not services and not host_env and not slow

.PHONY: demo test lint serve

demo: $(VENV)/.core
	$(BIN)/file-search search "Acme pricing" examples

serve: $(VENV)/.core
	$(BIN)/file-search serve

test: $(VENV)/.test
	$(BIN)/pytest -n auto -m "$(QUICK)"

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/.pip:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	@touch $@

$(VENV)/.core: pyproject.toml | $(VENV)/.pip
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# One stamp for each dependency group of pyproject.toml.
$(addprefix $(VENV)/.,test lint e2e docs bench): $(VENV)/.%: pyproject.toml | $(VENV)/.pip
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]" --group $*
	@touch $@

include $(wildcard make/*.mk)
