# The bundle for desktop assistants, and the tests of installing with uv.
MCPB_VERSION := 2.1.2

.PHONY: bundle test-desktop

bundle: | .venv-uv/bin/uv
	$(UV) --quiet build --wheel --clear --python .venv-uv --out-dir build/bundle
	.venv-uv/bin/python plugin/mcpb/build.py build/bundle/*.whl dist

test-desktop: $(VENV)/.test .cache/mcpb/.$(MCPB_VERSION) | .venv-uv/bin/uv
	$(BIN)/pytest tests/release/test_desktop.py

.cache/mcpb/.$(MCPB_VERSION):
	mkdir -p $(@D)
	npm --prefix $(@D) --no-audit --no-fund --no-update-notifier install --ignore-scripts @anthropic-ai/mcpb@$(MCPB_VERSION)
	@touch $@
