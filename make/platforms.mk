# n8n and Open WebUI, run for real. Each installs gigabytes, so CI runs neither. Both need Chromium.
# With SCREENSHOTS=docs/images, they also take the manual's pictures.
N8N_VERSION := 2.40.7
OPEN_WEBUI_VERSION := 0.12.4
NODE := $(CURDIR)/.cache/node
NPM := PATH="$(NODE)/bin:$$PATH" npm --prefix .cache/n8n --no-audit --no-fund --no-update-notifier

.PHONY: open-webui-tool test-n8n test-open-webui

open-webui-tool: $(VENV)/.core
	mkdir -p dist
	$(BIN)/python plugin/open-webui/build.py > dist/open_webui_tool.py

test-n8n: $(VENV)/.test $(VENV)/.e2e .cache/n8n/.$(N8N_VERSION)
	$(BIN)/pytest tests/platforms/test_n8n.py

test-open-webui: $(VENV)/.test $(VENV)/.e2e .venv-open-webui/.$(OPEN_WEBUI_VERSION)
	$(BIN)/pytest tests/platforms/test_open_webui.py

$(NODE)/bin/node:
	micromamba create --quiet --yes -p $(NODE) -c conda-forge nodejs=24

# Install scripts download binaries and report usage. Only SQLite needs one, and it compiles fastest unoptimised.
.cache/n8n/.$(N8N_VERSION): | $(NODE)/bin/node
	mkdir -p $(@D)
	$(NPM) install --ignore-scripts --legacy-peer-deps n8n@$(N8N_VERSION)
	CFLAGS="-O0 -w" CXXFLAGS="-O0 -w -I$(NODE)/include" $(NPM) explore sqlite3 -- node-gyp rebuild --nodedir $(NODE)
	@touch $@

# PyTorch serves only its local embeddings, and would bring several gigabytes of CUDA.
.venv-open-webui/.$(OPEN_WEBUI_VERSION): | .venv-uv/bin/uv
	$(UV) --quiet venv --allow-existing --python $(PYTHON) $(@D)
	printf '%s\n' accelerate sentence-transformers torch > $(@D)/excluded.txt
	$(UV_INSTALL) --python $(@D) --excludes $(@D)/excluded.txt open-webui==$(OPEN_WEBUI_VERSION)
	@touch $@
