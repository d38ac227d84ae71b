# Each target sets up what it needs, in a local virtual environment. CONTRIBUTING.md lists them.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary
# Compiling every module takes most of an install's time, and Python compiles those that it loads.
ifndef PYTHONDONTWRITEBYTECODE
PIP_INSTALL += --no-compile
endif
EXTRAS := agent,client,langchain,mcp,openai-agents,postgres,pydantic-ai,tables
SELF_CONTAINED := not browser and not services and not host_env
QUICK := $(SELF_CONTAINED) and not slow

# The tests start many processes, which would each compile the project again.
unexport PYTHONDONTWRITEBYTECODE

# The targets share one environment, and pytest already uses every core.
.NOTPARALLEL:
.PHONY: demo serve test test-slow test-rest test-all lint docs docs-update dist

demo: $(VENV)/.core
	$(BIN)/file-search search "Acme pricing" examples

serve: $(VENV)/.core
	$(BIN)/file-search serve

test: $(VENV)/.test
	$(BIN)/pytest -n auto -m "$(QUICK)"

test-slow: $(VENV)/.test $(VENV)/.e2e
	$(BIN)/pytest -n auto -m "$(SELF_CONTAINED) and slow"

test-rest: test-slow test-browser test-services test-hosts test-desktop test-floors

test-all: test test-rest test-langflow

# mypy reads the types of the optional dependencies, which come with the tests.
lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy plugin/dify
	$(BIN)/mypy plugin/mcpb plugin/open-webui/tool.py
	$(BIN)/lint-imports

docs: $(VENV)/.core $(VENV)/.docs
	$(BIN)/python -m scripts.manual site

docs-update: $(VENV)/.core
	$(BIN)/python -m scripts.manual update

dist: $(VENV)/.test
	$(BIN)/hatchling build

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.core: pyproject.toml | $(VENV)/.created
	$(PIP_INSTALL) --editable .
	@touch $@

# Dependency groups came with pip 25.1.
$(VENV)/.pip: | $(VENV)/.created
	$(PIP_INSTALL) "pip>=25.1"
	@touch $@

$(VENV)/.test: pyproject.toml | $(VENV)/.pip
	$(PIP_INSTALL) --editable ".[$(EXTRAS)]" --group test
	@touch $@ $(VENV)/.core

# One stamp for each other dependency group of pyproject.toml.
$(addprefix $(VENV)/.,lint e2e docs bench): $(VENV)/.%: pyproject.toml | $(VENV)/.pip $(VENV)/.core
	$(PIP_INSTALL) --group $*
	@touch $@

include $(wildcard make/*.mk)
