# Both need Chromium, on the PATH or named by CHROMIUM. The tests also need Firefox, or FIREFOX.
.PHONY: test-browser screenshots

test-browser: $(VENV)/.test $(VENV)/.e2e
	$(BIN)/pytest -n auto --dist loadfile -m browser tests/web

screenshots: $(VENV)/.test $(VENV)/.e2e
	$(BIN)/python -m tests.web.screenshots docs/images
