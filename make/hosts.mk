# Langflow's pins, Dify's and the newest releases cannot share an environment, so each has its own.
UV := .venv-uv/bin/uv
UV_INSTALL := $(UV) --quiet pip install
# So that uv trusts a company's own certificate authority.
export UV_SYSTEM_CERTS := true
# Dify's SDK needs Python 3.12 or later. Without one on the PATH, micromamba installs it.
DIFY_PYTHON ?= $(shell for p in python3.12 python3.13 python3.14 .venv-python312/bin/python; do \
	$$p -c '' 2>/dev/null && command -v $$p && break; done)

.PHONY: test-hosts test-langflow dify-package

# uv installs no bytecode, and without any Langflow takes minutes to start.
test-hosts test-langflow: export PYTHONDONTWRITEBYTECODE :=

# Beside the adapters, only what meets Langflow's older pins: LangChain, pypdf and Pillow.
test-hosts: .venv-lfx/.installed .venv-dify/.installed
	.venv-lfx/bin/pytest -n auto --dist loadfile -m "host_env or ($(QUICK))" \
		-k "not openai_agents and not pydantic_ai" \
		tests/hosts/langflow tests/hosts/dify tests/hosts/test_frameworks.py \
		tests/extract/test_pdf.py tests/extract/pdf/test_view_page.py

test-langflow: .venv-langflow/.installed
	$(UV) --quiet build --wheel --clear --python .venv-langflow --out-dir build/langflow
	$(UV_INSTALL) --python .venv-langflow --reinstall-package file-search-tool build/langflow/*.whl
	.venv-langflow/bin/pytest tests/hosts/langflow_server

dify-package: $(VENV)/.core
	$(BIN)/python plugin/dify/build.py

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/python -m pip install --quiet uv

# DuckDB is held where Langflow's server holds it.
.venv-lfx/.installed: pyproject.toml | $(UV)
	$(UV) --quiet venv --allow-existing --python $(PYTHON) $(@D)
	$(UV_INSTALL) --python $(@D) --editable ".[langflow,tables]" "duckdb<2" --group test
	@touch $@

.venv-langflow/.installed: pyproject.toml | $(UV)
	$(UV) --quiet venv --allow-existing --python $(PYTHON) $(@D)
	$(UV_INSTALL) --python $(@D) "langflow-base>=1.13" duckdb playwright --group test
	@touch $@

# Only what the package declares, so that a dependency it lacks fails here as it would in Dify.
.venv-dify/.installed: plugin/dify/build.py .venv-lfx/.installed
	$(if $(DIFY_PYTHON),,micromamba create --quiet --yes -p $(CURDIR)/.venv-python312 -c conda-forge python=3.12)
	$(UV) --quiet venv --clear --python $(or $(DIFY_PYTHON),.venv-python312/bin/python) $(@D)
	.venv-lfx/bin/python -m zipfile -e "$$(.venv-lfx/bin/python $< $(@D))" $(@D)/package
	$(UV_INSTALL) --python $(@D) -r $(@D)/package/requirements.txt
	@touch $@
